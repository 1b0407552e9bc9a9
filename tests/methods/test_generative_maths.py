"""The economical forms against the plain ones: transformers' own forward pass and search."""

from dataclasses import replace

import pytest
import torch
from torch.nn import functional
from transformers import AutoTokenizer, MT5Config, MT5ForConditionalGeneration

from roast_absa import methods
from roast_absa.methods.backbones import T5_SMALL, pretrained
from roast_absa.methods.batches import padded
from roast_absa.methods.devices import device
from roast_absa.methods.dropout import pooled_dropout
from roast_absa.methods.generative.gen_scl_nat import TRAITS, contrastive_loss, traits
from roast_absa.methods.generative.search import beam_search, for_inference, greedy
from roast_absa.methods.recipes import recipe
from roast_absa.reviews import Quad, Review, Span

SOUP = Quad(Span("soup"), "food", Span("cold"), "negative")
REVIEWS = [
    Review("1", "The soup was cold, but we will be back.", (SOUP, Quad(None, "place", None, "positive"))),
    Review("2", "cold soup", (SOUP,)),
    Review("3", "We sat by the window for an hour and talked. " * 2 + "The soup was cold.", (SOUP,)),
    Review("4", "Closed on Monday."),
]


def untrained(name, backbone="google-t5/t5-small"):
    method = methods.create(replace(recipe(name, "quick"), backbone=backbone))
    method.state = method.survey(REVIEWS)
    method.network = method.build().to(device()).eval()
    return method


@pytest.fixture(scope="module")
def paraphrase():
    return untrained("paraphrase")


@pytest.fixture(scope="module")
def tiny_mt5(tmp_path_factory):
    """A folder with mT5's architecture: gated activations, unscaled logits and an output layer of its own."""
    folder = tmp_path_factory.mktemp("mt5")
    torch.manual_seed(0)
    config = MT5Config(vocab_size=32100, d_model=16, d_kv=4, d_ff=24, num_layers=2, num_heads=2)
    model = MT5ForConditionalGeneration(config)
    model.lm_head.weight = torch.nn.Parameter(torch.randn(32100, 16) / 4)
    model.save_pretrained(folder)
    pretrained(AutoTokenizer, T5_SMALL).save_pretrained(folder)
    return str(folder)


def gradients(method, losses):
    method.network.zero_grad()
    total = 0
    for loss in losses:
        loss.backward()
        total += loss.item()
    return total, {name: parameter.grad for name, parameter in method.network.named_parameters()}


def assert_same(ours, plain):
    assert ours[0] == pytest.approx(plain[0], rel=1e-4)
    for name, expected in plain[1].items():
        assert (ours[1][name] - expected).norm() <= 1e-3 * expected.norm() + 1e-7, name


def plain_pass(method, pairs):
    ids, mask = padded([pair.source for pair in pairs], 0)
    labels, _ = padded([pair.target for pair in pairs], -100)
    return method.backbone(input_ids=ids, attention_mask=mask, labels=labels), mask


def plain_contrastive(views, labels, temperature):
    unit, total = functional.normalize(views, dim=1), 0
    for anchor in range(len(views)):
        others = [other for other in range(len(views)) if other != anchor]
        log_probabilities = (unit[others] @ unit[anchor] / temperature).log_softmax(0)
        total -= log_probabilities[[labels[other] == labels[anchor] for other in others]].mean()
    return total / len(views) * temperature / 0.07


def split_in(monkeypatch, method, size):
    monkeypatch.setattr(
        method, "parts", lambda batch: [batch[i : i + size] for i in range(0, len(batch), size)]
    )


@pytest.mark.parametrize("size", [4, 3])
def test_loss_and_gradients_are_those_of_transformers(paraphrase, monkeypatch, size):
    pairs = paraphrase.examples(REVIEWS)
    split_in(monkeypatch, paraphrase, size)
    plain = gradients(paraphrase, [plain_pass(paraphrase, pairs)[0].loss])
    assert_same(gradients(paraphrase, paraphrase.losses(pairs)), plain)


def test_long_reviews_go_in_separate_parts(paraphrase):
    pairs = paraphrase.examples([Review("long", "soup " * 4000, (SOUP,))] * 16)
    parts = paraphrase.parts(pairs)
    assert len(parts) > 1
    assert sum(map(len, parts)) == 16


@pytest.mark.parametrize("size", [4, 3, 1])
def test_gen_scl_nat_contrasts_the_whole_batch(tiny_mt5, monkeypatch, size):
    method = untrained("gen-scl-nat", tiny_mt5)
    pairs = method.examples(REVIEWS)
    output, mask = plain_pass(method, pairs)
    pooled = (output.encoder_last_hidden_state * mask[..., None]).sum(1)
    contrast = sum(
        plain_contrastive(head(pooled.repeat(2, 1)), [traits(x)[name] for x in REVIEWS] * 2, 0.25)
        for name, head in method.network.contrastive.heads.items()
    )
    plain = gradients(method, [output.loss + 0.05 * contrast])
    split_in(monkeypatch, method, size)
    assert_same(gradients(method, method.losses(pairs)), plain)


def test_replayed_parts_meet_the_same_dropout(tiny_mt5, monkeypatch):
    """With dropout on, the gradient must still be the slope of the loss."""
    method = untrained("gen-scl-nat", tiny_mt5)
    method.settings.options["alpha"] = 5.0
    method.network.train()
    split_in(monkeypatch, method, 2)
    pairs, name = method.examples(REVIEWS), "backbone.encoder.final_layer_norm.weight"
    weight = method.network.get_parameter(name)

    def at(shift):
        weight.data[0] += shift
        torch.manual_seed(1)
        with pooled_dropout() if weight.is_cpu else torch.enable_grad():
            result = gradients(method, method.losses(pairs))
        weight.data[0] -= shift
        return result

    assert at(0)[1][name][0].item() == pytest.approx((at(0.01)[0] - at(-0.01)[0]) / 0.02, rel=0.02)


def test_contrastive_loss_by_hand():
    views = torch.tensor([[1.0, 0], [0, 2], [3, 0], [0, 1]])
    expected = torch.log(1 + 2 * torch.exp(torch.tensor(-4.0))) * 0.25 / 0.07
    assert contrastive_loss(views, ["a", "b", "a", "b"], 0.25) == pytest.approx(expected.item(), rel=1e-4)


def test_traits():
    assert [[traits(review)[name] for name in TRAITS] for review in (*REVIEWS[:2], REVIEWS[3])] == [
        ["mixed", "mixed", "mixed"],
        ["negative", "explicit", "explicit"],
        ["none", "none", "none"],
    ]


@pytest.mark.parametrize("beams", [1, 3])
def test_search_finds_what_transformers_finds(paraphrase, beams):
    texts = [
        "Hello.",
        "The soup was cold, the bread was hard and the waiter never came back to us.",
        "I like it.",
    ]
    sources = paraphrase.encode([f"translate English to German: {text}" for text in texts])
    ids, mask = padded(sources, 0)
    plain = paraphrase.backbone.generate(
        input_ids=ids, attention_mask=mask, max_new_tokens=40, num_beams=beams
    )
    with torch.inference_mode():
        t5 = for_inference(paraphrase.backbone, torch.float32)
        ours = greedy(t5, sources, [40] * 3) if beams == 1 else beam_search(t5, sources, [40] * 3, beams)
    assert paraphrase.decode(ours) == paraphrase.decode(plain.tolist())
    assert len({len(row) for row in ours}) == 3


def test_search_stops_each_output_at_its_own_limit(paraphrase):
    sources = paraphrase.encode(
        ["translate English to German: The soup was cold and the bread was hard."] * 2
    )
    with torch.inference_mode():
        t5 = for_inference(paraphrase.backbone, torch.bfloat16)
        for outputs in (greedy(t5, sources, [2, 5]), beam_search(t5, sources, [2, 5], 2)):
            assert [len(row) for row in outputs] == [2, 5]
    assert {parameter.dtype for parameter in paraphrase.backbone.parameters()} == {torch.float32}


def test_mt5_trains_on_a_long_review_and_keeps_its_own_output_layer(tiny_mt5, tmp_path):
    reviews = [*REVIEWS, Review("long", "We waited. " * 200 + "The soup was cold.", (SOUP,))]
    method = methods.create(replace(recipe("gas", "quick"), backbone=tiny_mt5)).fit(reviews)
    method.save(tmp_path / "model")
    loaded = methods.load(tmp_path / "model")
    assert not torch.equal(loaded.backbone.lm_head.weight, loaded.backbone.shared.weight)
    sources = method.encode([review.text for review in REVIEWS])
    with torch.inference_mode():
        assert loaded.generate(sources) == method.generate(sources)


def test_gold_that_the_tokeniser_loses_is_counted(paraphrase):
    hindi = Review("h", "फोन अच्छा है", (Quad(Span("फोन"), "food", Span("अच्छा"), "positive"),))
    paraphrase.examples([hindi, *REVIEWS])
    assert paraphrase.training.inexpressible == 1
