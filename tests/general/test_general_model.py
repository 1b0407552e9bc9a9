"""The shipped models, as `load()` gives them."""

import os
from pathlib import Path

import pytest

from roast_absa import formats, methods
from roast_absa.analyst import load
from roast_absa.corpus import sample
from roast_absa.general import labels
from roast_absa.methods.settings import read_description
from roast_absa.scoring import overlap

PORTUGUESE = "O produto chegou quebrado e ninguém responde às minhas mensagens."
BASQUE = "Gela oso zikina zegoen eta langileek ez ziguten batere lagundu gau osoan zehar."


@pytest.fixture(scope="module")
def extractor():
    return load()


@pytest.mark.parametrize("folder", [methods.GENERAL, methods.MULTILINGUAL])
def test_a_general_model_is_small(folder):
    assert sum(path.stat().st_size for path in folder.iterdir()) < 30e6


def test_each_model_loads_only_when_a_review_needs_it(monkeypatch):
    asked, real = [], methods.load
    monkeypatch.setattr(methods, "load", lambda folder: asked.append(folder) or real(folder))
    extractor = load()
    assert (extractor.domains[""], asked) == (sorted(labels.CATEGORIES), [])
    extractor(["Nice bed.", PORTUGUESE], "hotels")
    assert asked == [methods.SHIPPED]
    extractor(["Excellent", "Amazing!", "The zip broke.", BASQUE, "సంగీతం చాలా బాగుంది"])
    assert asked == [methods.SHIPPED, methods.GENERAL]
    extractor("Ruim")
    assert asked == [methods.SHIPPED, methods.GENERAL, methods.MULTILINGUAL]


def test_it_finds_opinions_in_a_business_that_it_never_saw(extractor):
    gold = formats.read(sample.FOLDER / "bicycles.jsonl")
    found = extractor([review.text for review in gold])
    assert overlap.score(gold, found, "aste").f1 > 60
    assert {quad.category for result in found for quad in result.quads} <= set(labels.CATEGORIES)
    assert {result.domain for result in found} == {None}


def test_a_domain_of_the_corpus_gets_the_released_models_own_answers(extractor):
    assert read_description(methods.SHIPPED)["format"] == 1
    reviews = sample.load("hotels")[:10]
    assert [r.quads for r in extractor(reviews)] == [r.quads for r in methods.load().predict(reviews)]


@pytest.mark.parametrize(("text", "polarity"), [("Service👍", "positive"), ("Service👎🏽", "negative")])
def test_an_emoji_is_a_verdict(extractor, text, polarity):
    assert [quad.polarity for quad in extractor(text).quads] == [polarity]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("El ascensor del garaje es lentísimo.", "ascensor"),
        ("Die Matratze im Gästezimmer war furchtbar unbequem.", "Matratze"),
        ("Śniadanie było zimne i niesmaczne.", "Śniadanie"),
        ("इस होटल का नाश्ता बहुत खराब था।", "नाश्ता"),
        ("这家酒店的早餐太难吃了。", "早餐"),
        ("朝食がまずい。", "朝食"),
    ],
)
def test_a_complaint_is_found_in_another_language(extractor, text, target):
    result = extractor(text)
    assert not result.flag and {quad.polarity for quad in result.quads} == {"negative"}
    assert any(target in quad.target.text for quad in result.quads if quad.target)


def test_a_language_changes_no_neighbours_opinions(extractor):
    short = ["Top", "Amei", "gud app", "The zip broke."]
    alone, among = extractor(short), extractor(short + [PORTUGUESE] * 20)
    assert [result.keys() for result in among[:4]] == [result.keys() for result in alone]
    assert among[-1].quads and not any(result.flag for result in among)


def test_a_language_that_no_model_reads_is_flagged(extractor):
    found = extractor([BASQUE, "Is hotel ka breakfast bahut bekar tha", PORTUGUESE], [None, None, "hotels"])
    assert [(result.flag, result.quads) for result in found] == [
        ("untrained language: Basque", ()),
        ("untrained language: Hindi (Latin)", ()),
        ("untrained language: Portuguese", ()),
    ]


def test_a_review_of_fifty_opinions_keeps_most_of_them(extractor):
    gold = labels.read(labels.BEHAVIOUR / "many_opinions.txt")
    assert overlap.score(gold, extractor(gold), "aste").recall > 70


@pytest.mark.skipif("ROAST_MORE" not in os.environ, reason="needs the real dev reviews")
def test_it_finds_opinions_in_real_reviews_of_an_app(extractor):
    gold = labels.read(Path(os.environ["ROAST_MORE"], "general_dev", "ride_app.txt"))
    assert overlap.score(gold, extractor(gold), "aste").f1 > 60
