import json
import re
from dataclasses import replace
from math import ceil
from pathlib import Path

import pytest

from roast_absa import RoastError, formats, methods
from roast_absa.analyst import load, train, training_plan
from roast_absa.corpus import sample
from roast_absa.general import labels
from roast_absa.methods import backbones, recipes
from roast_absa.reviews import identity

BICYCLES = sample.FOLDER / "bicycles.jsonl"
TINY = "google/bert_uncased_L-2_H-128_A-2"


@pytest.fixture(scope="module")
def bicycles():
    return formats.read(BICYCLES)


def triplets(review):
    return replace(review, quads=tuple(quad.project("aste") for quad in review.quads))


def test_forty_reviews_train_a_model_with_their_own_categories(roast, bicycles):
    done = roast("train", BICYCLES, "--out", "bikes", "--epochs", 12)
    assert "32 reviews, 8 held out" in done.stdout
    assert float(re.search(r"Held-out F1 \(roast\): ([\d.]+)", done.stdout)[1]) > 15
    assert "on 8 reviews" in Path("bikes/README.md").read_text("utf-8")
    Path("in.txt").write_text("The brakes squeal badly.\n")
    roast("predict", "in.txt", "--out", "out.jsonl", "--model", "bikes")
    found = {quad["category"] for quad in json.loads(Path("out.jsonl").read_text())["quads"]}
    assert "brakes#noise" in found
    assert set(load("bikes").domains["bicycles"]) == {q.category for r in bicycles for q in r.quads}


def test_triplets_in_a_brat_folder_train_for_aste(roast, bicycles):
    formats.write(map(triplets, bicycles[:10]), "labels", "brat")
    done = roast("train", "labels", "--out", "model", "--epochs", 1, "--backbone", TINY)
    assert "Held-out F1 (aste)" in done.stdout
    assert load("model").method.settings.backbone == TINY


def test_no_copy_of_a_held_out_review_is_trained_on(bicycles):
    copies = [replace(review, id=f"copy-{review.id}", text=review.text + " ") for review in bicycles[:10]]
    trained = train([*bicycles[:10], *copies], backbone=TINY, epochs=1)
    assert (len(trained.dev), len({identity(review.text) for review in trained.dev})) == (4, 2)
    assert trained.extractor.method.training.reviews == 16


def test_domains_guessed_for_drafts_do_not_divide_new_categories(bicycles):
    corrected = [replace(r, domain=("hotels", "coursera")[at % 2]) for at, r in enumerate(bicycles[:10])]
    assert list(train(corrected, backbone=TINY, epochs=1).extractor.domains) == [""]
    assert not training_plan.guessed_domains([*sample.load("hotels"), *sample.load("phones_eng"), *bicycles])


def test_dev_reviews_that_are_also_in_train_are_not_scored(bicycles):
    said = []
    trained = train(bicycles[:6], dev=bicycles[4:8], backbone=TINY, epochs=1, say=said.append)
    assert trained.dev == bicycles[6:8]
    assert "also training reviews: 2." in said[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.jsonl --out .", "something other than a saved model"),
        ("a.jsonl --out a.jsonl", "something other than a saved model"),
        ("a.jsonl --out a.jsonl/model", "Cannot save a model"),
        ("a.jsonl --out m --dev a.jsonl", "none is held out"),
        ("one.jsonl --out m", "Too few different reviews"),
        ("blank.jsonl --out m", "no label"),
        ("mixed.jsonl --out m", "Review bicycles-01 has an opinion without a category"),
        ("triplets.jsonl --out m --method tas-bert-to", "needs categories"),
        ("a.jsonl --out m --init nowhere", "nowhere is not a saved model"),
        ("a.jsonl --out m --init shipped --method gas", "gas cannot start from it"),
        (f"a.jsonl --out m --init shipped --backbone {TINY}", "brings its own backbone"),
    ],
)
def test_a_mistake_is_reported_before_training(roast, bicycles, monkeypatch, arguments, message):
    monkeypatch.setattr(methods, "create", lambda settings: pytest.fail("Training began."))
    formats.write(bicycles, "a.jsonl")
    formats.write(bicycles[:1] * 5, "one.jsonl")
    formats.write([replace(review, quads=(), tuples=()) for review in bicycles], "blank.jsonl")
    formats.write([*map(triplets, bicycles[:1]), *bicycles[1:]], "mixed.jsonl")
    formats.write(map(triplets, bicycles), "triplets.jsonl")
    done = roast("train", *arguments.split())
    assert done.exit_code == 1
    assert message in done.stderr


@pytest.mark.parametrize("reviews", [1, 32, 160, 900])
def test_few_reviews_still_get_hundreds_of_steps(reviews):
    settings = training_plan.scaled(recipes.recipe("span-pair", "laptop"), reviews)
    assert (
        training_plan.MIN_STEPS
        <= settings.epochs * ceil(reviews / settings.batch_size)
        < 1.2 * training_plan.MIN_STEPS
    )


def test_many_reviews_get_the_recipe():
    recipe = recipes.recipe("span-pair", "laptop")
    assert training_plan.scaled(recipe, 5000) == recipe


def test_a_backbone_that_was_asked_for_keeps_all_its_layers(bicycles):
    settings, parent = training_plan.plan(bicycles, "span-pair", TINY, None, None)
    assert (settings.backbone, settings.options.get("layers"), parent) == (TINY, None, None)


def test_a_model_knows_the_language_that_it_was_trained_on():
    spanish = labels.read(labels.LANGUAGES / "es.txt")
    extractor = train(spanish[:30], backbone=TINY, epochs=1).extractor
    texts = [
        "La habitación estaba muy sucia y nadie vino.",
        "The room was very dirty and nobody came to clean it.",
    ]
    assert [result.flag for result in extractor(texts)] == ["", "untrained language: English"]


def test_the_start_follows_the_option_and_the_script(bicycles):
    assert training_plan.plan(bicycles, "span-pair", None, "shipped", None)[1] == methods.GENERAL
    assert training_plan.plan(sample.load("hotels"), "span-pair", None, None, None)[1] == methods.SHIPPED
    assert training_plan.plan(bicycles, "span-pair", None, "none", None)[1] is None
    hindi = sample.load("phones_hindi")
    settings, parent = training_plan.plan(hindi, "span-pair", None, "none", None)
    assert settings.backbone in backbones.MULTILINGUAL.values()
    assert parent is None
    with pytest.raises(RoastError, match="a model for Latin script"):
        training_plan.plan(hindi, "span-pair", None, methods.GENERAL, None)


@pytest.mark.parametrize("code", ["es", "pt", "fr", "de", "it", "hi", "hi-Latn", "zh", "ja"])
def test_other_languages_start_from_the_multilingual_model(code):
    reviews = labels.read(labels.LANGUAGES / f"{code}.txt")
    assert training_plan.plan(reviews, "span-pair", None, None, None)[1] == methods.MULTILINGUAL
