import random
from itertools import pairwise, product

import pytest
import torch
from encoder_cases import REVIEWS, assert_same_step, pad, prepared, review
from torch.nn.functional import cross_entropy

from roast_absa.errors import RoastError
from roast_absa.methods.devices import device
from roast_absa.methods.encoder import before
from roast_absa.methods.tas_bert.examples import BIO, CLS, OUTSIDE, TO, sampled, sentence
from roast_absa.methods.tas_bert.network import Crf

WIDTH = 32


def path_score(crf, scores, tags):
    moves = sum(crf.transitions[step] for step in pairwise(tags))
    return crf.start[tags[0]] + scores[range(len(tags)), tags].sum() + moves + crf.end[tags[-1]]


def plain_crf_loss(crf, scores, tags):
    reached = crf.start + scores[0]
    for position in range(1, len(tags)):
        reached = (reached[:, None] + crf.transitions + scores[position]).logsumexp(0)
    return (reached + crf.end).logsumexp(0) - path_score(crf, scores, tags)


def plain_loss(method, batch):
    """Each pair tokenised by itself and padded to a fixed length, and the forward algorithm as a loop."""
    network = method.network
    inputs = method.tokenizer(
        [example.passage.text for example in batch],
        [f"{example.pair.category} {example.pair.polarity}" for example in batch],
        padding="max_length",
        max_length=WIDTH,
        return_token_type_ids=True,
        return_tensors="pt",
    ).to(device())
    output = network.backbone(**inputs)
    present = torch.tensor([int(example.tags is not None) for example in batch], device=device())
    total = cross_entropy(network.presence(output.pooler_output), present)
    scores = network.tags(output.last_hidden_state)
    tags = [[CLS, *(example.tags or [OUTSIDE] * len(example.passage))] for example in batch]
    if not isinstance(network.decoder, Crf):
        return total + cross_entropy(scores.flatten(0, 1), pad(tags, WIDTH).flatten(), ignore_index=0)
    return total + sum(plain_crf_loss(network.decoder, *x) for x in zip(scores, tags, strict=True)) / len(
        batch
    )


@pytest.mark.parametrize("name", ["tas-bert-bio", "tas-bert-to"])
@pytest.mark.parametrize("decoder", ["crf", "softmax"])
def test_micro_batches_give_the_plain_loss_and_gradients(name, decoder, monkeypatch):
    method, batch = prepared(name, decoder=decoder)
    monkeypatch.setattr(method, "token_budget", lambda: 160)
    assert len(batch) == len(REVIEWS) * 2 * 3
    assert method.epoch_examples(batch, 0) == batch
    assert_same_step(method, batch, plain_loss(method, batch))


def test_the_crf_agrees_with_listing_every_path():
    torch.manual_seed(0)
    crf, lengths = Crf(3).to(device()), [5, 1, 4, 2]
    for parameter in crf.parameters():
        torch.nn.init.normal_(parameter)
    scores, mask = torch.randn(4, 5, 3, device=device()), before(lengths, 5)
    best = crf.decode(scores, mask)
    losses = crf(scores, best, mask)
    for row, length in enumerate(lengths):
        paths = [list(path) for path in product(range(3), repeat=length)]
        totals = torch.stack([path_score(crf, scores[row], path) for path in paths])
        assert best[row, :length].tolist() == paths[totals.argmax()]
        torch.testing.assert_close(losses[row], -totals.log_softmax(0).max())


def test_sampled_epochs_estimate_the_full_loss_without_bias():
    _, examples = prepared("tas-bert-to")
    value = {example[:2]: index for index, example in enumerate(examples)}
    rng = random.Random(0)
    epochs = [sampled(examples, 2, rng) for _ in range(2000)]
    assert {len(epoch) for epoch in epochs} == {4 + 2 * len(REVIEWS)}
    means = [sum(x.weight * value[x[:2]] for x in epoch) / len(epoch) for epoch in epochs]
    assert sum(means) / len(means) == pytest.approx(sum(value.values()) / len(examples), rel=0.005)
    assert {example.weight for example in sampled(examples, 99, rng)} == {1}


def test_sampling_is_seeded_changes_each_epoch_and_weights_the_loss():
    method, examples = prepared("tas-bert-to", negatives=2)
    assert method.epoch_examples(examples, 0) == method.epoch_examples(examples, 0)
    assert method.epoch_examples(examples, 0) != method.epoch_examples(examples, 1)
    (once,), (thrice,) = (method.losses([examples[0]._replace(weight=weight)]) for weight in (1, 3))
    torch.testing.assert_close(3 * once, thrice)


@pytest.mark.parametrize(("scheme", "expected"), [(BIO, "O B I I O B O"), (TO, "O T T T O T O")])
def test_tags_cover_whole_words_and_adjacent_targets_merge(scheme, expected):
    method, _ = prepared("tas-bert-to")
    (passage,) = method.cut([review("The touchscreen glass, case.")], 0)
    tags = scheme.tags(passage, [(2, 2), (3, 3), (5, 5)])
    assert " ".join(scheme.names[tag] for tag in tags) == expected
    assert [passage.span(x).text for x in scheme.targets(passage, tags)] == ["touchscreen glass", "case"]


def test_bio_reads_first_pieces_and_ignores_an_inside_without_a_beginning():
    method, _ = prepared("tas-bert-bio")
    (passage,) = method.cut([review("The touchscreen glass, case.")], 0)
    tags = [BIO.names.index(name) for name in "IBOBOIO"]
    assert [passage.span(x).text for x in BIO.targets(passage, tags)] == ["touchscreen", "glass"]


def test_an_implicit_target_is_lost_only_beside_an_explicit_one_of_its_pair():
    implicit, explicit = (None, "price", "Cheap", "positive"), ("case", "price", "free", "positive")
    assert prepared("tas-bert-to", [review("Cheap, free case", implicit)])[0].training.inexpressible == 0
    both = review("Cheap, free case", implicit, explicit)
    assert prepared("tas-bert-to", [both])[0].training.inexpressible == 1


def test_category_names_become_words():
    assert sentence("FOOD#STYLE_OPTIONS", "negative") == "food style options negative"


def test_unknown_options_are_refused():
    with pytest.raises(RoastError, match="crf, softmax"):
        prepared("tas-bert-to", decoder="beam")
    method, examples = prepared("tas-bert-to", negatives=0)
    with pytest.raises(RoastError, match="at least 1"):
        method.epoch_examples(examples, 0)
