"""What only the paper profile uses: the best epoch on dev, and RoBERTa's and XLM-R's tokenisers."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from encoder_cases import REVIEWS, review

from roast_absa import methods
from roast_absa.methods import training
from roast_absa.methods.recipes import recipe
from roast_absa.methods.registry import BUILT_IN
from roast_absa.reviews import Span
from roast_absa.scoring import score

ENGLISH = [
    review(
        "Great  café, but the wi-fi died 😞",
        ("café", "a", "Great", "positive"),
        ("wi-fi", "b", "died", "negative"),
    ),
    review("<s> The (touchscreen) is dim.", ("touchscreen", "b", "dim", "negative")),
]
INDIC = [
    review("फ़ोन की बैटरी बहुत अच्छी है।", ("बैटरी", "a", "बहुत अच्छी", "positive")),
    review("ఈ సినిమా కథ బాగాలేదు.", ("కథ", "b", "బాగాలేదు", "negative")),
]


def small(name, backbone, **changes):
    paper = recipe(name, "paper", BUILT_IN[name].tasks[0])
    options = paper.options | {"table_width": 8, "bilinear_forms": 2, "frozen_embeddings": True, "masking": 0}
    return methods.create(replace(paper, backbone=backbone, options=options, **changes))


@pytest.mark.parametrize("name", ["bmrc", "bdtf", "tas-bert-bio"])
def test_the_epoch_that_is_best_on_new_dev_reviews_is_kept(name, tiny_backbone, monkeypatch):
    method, weights, judged = small(name, tiny_backbone("bert"), epochs=3, warmup=0), [], []

    def scripted(gold, predicted, task):
        judged.append([x.text for x in predicted])
        weights.append({key: x.clone() for key, x in method.network.state_dict().items()})
        return SimpleNamespace(f1=[10, 30, 20][len(judged) - 1])

    monkeypatch.setattr(training, "score", scripted)
    method.fit(REVIEWS[:3], dev=REVIEWS[2:])
    assert judged == [[REVIEWS[3].text]] * 3
    assert (method.training.dev_f1, method.training.chosen_epoch) == ([10, 30, 20], 2)
    same = [
        all(torch.equal(x, own[key]) for key, x in method.network.state_dict().items()) for own in weights
    ]
    assert same == [False, True, False]


@pytest.mark.parametrize(("kind", "reviews"), [("roberta", ENGLISH), ("xlm-roberta", INDIC)])
def test_span_pair_learns_exact_phrases_and_reads_past_the_last_position(
    kind, reviews, tiny_backbone, tmp_path
):
    rates = {"learning_rate": 2e-3, "head_learning_rate": 3e-3}
    method = small("span-pair", tiny_backbone(kind), epochs=50, **rates).fit(reviews)
    assert method.training.inexpressible == 0
    method.save(tmp_path / "model")
    loaded = methods.load(tmp_path / "model")
    loaded.state["window"] = 512  # The longest that training chooses.
    *found, _ = loaded.predict([*reviews, review(f"{reviews[0].text} " * 70)])
    assert score(reviews, found).f1 == 100
    assert all(q.target == Span.at(x.text, *q.target.spans) for x in found for q in x.quads)


@pytest.mark.parametrize("name", ["bmrc", "bdtf", "tas-bert-to"])
def test_the_encoder_baselines_take_roberta(name, tiny_backbone):
    method = small(name, tiny_backbone("roberta"), epochs=1).fit(ENGLISH[:1], dev=ENGLISH[1:])
    assert method.training.inexpressible == 0 and len(method.training.dev_f1) == 1
    assert method.positions == 512
