import json
import pickle
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file

from roast_absa import Quad, Review, RoastError, Span, methods
from roast_absa.corpus import sample
from roast_absa.methods.recipes import recipe
from roast_absa.reviews import TASKS
from roast_absa.scoring import score

TINY = "google/bert_uncased_L-2_H-128_A-2"
FILLER = "We came by train on a Monday. " * 112


def review(text, *quads, domain="hotels"):
    spans = [Quad(t and Span(t), c, o and Span(o), p) for t, c, o, p in quads]
    return Review(text[-20:], text, tuple(spans), domain)


HARD = [
    review(
        "Nice lobby but roomDirty.",
        ("lobby", "hotel", "Nice", "positive"),
        ("room", "rooms", "Dirty", "negative"),
    ),
    review(
        "The suite is cheap luxury.",
        ("suite", "price", "cheap luxury", "positive"),
        ("suite", "rooms", "cheap luxury", "positive"),
    ),
    review(
        "Far too loud. I waited for the lift.",
        (None, "hotel", "too loud", "negative"),
        ("lift", "hotel", None, "negative"),
    ),
    review(
        "Screen and speaker are superb.",
        ("Screen", "display", "superb", "positive"),
        ("speaker", "sound", "superb", "positive"),
        domain="phones",
    ),
    review("We came by train on a Monday."),
]


def create(task="roast", **changes):
    changes = {"backbone": TINY, "options": {"masking": 0}, "learning_rate": 1e-3} | changes
    return methods.create(replace(recipe("span-pair", "laptop", task), **changes))


@pytest.fixture(scope="module")
def trained():
    return create(epochs=150, batch_size=8).fit(HARD)


@pytest.mark.parametrize("task", TASKS)
def test_one_model_learns_the_hard_cases_for_every_task(trained, task):
    assert trained.training.inexpressible == 0
    assert score(HARD, trained.predict(HARD, task), task).f1 == 100


def test_domain_is_picked_unless_given(trained):
    assert [r.domain for r in trained.predict([replace(r, domain=None) for r in HARD])] == [
        r.domain for r in HARD
    ]
    (forced,) = trained.predict([replace(HARD[0], domain="phones")])
    assert forced.quads
    assert {quad.category for quad in forced.quads} <= {"display", "sound"}


def test_saved_model_is_safetensors_and_json_and_predicts_the_same(trained, tmp_path):
    trained.save(tmp_path / "model")
    assert {path.suffix for path in tmp_path.rglob("*.*")} <= {".json", ".safetensors", ".md", ".txt"}
    assert json.loads((tmp_path / "model/model.json").read_text())["format"] == 2
    loaded = methods.load(tmp_path / "model")
    assert loaded.settings == trained.settings
    assert [r.keys() for r in loaded.predict(HARD)] == [r.keys() for r in trained.predict(HARD)]


def test_standalone_model_needs_no_hub_and_notices_another_base(trained, tmp_path):
    trained.save(tmp_path)
    moved = methods.load(tmp_path)
    moved.settings = replace(moved.settings, backbone="/no/such/model")
    moved.save(tmp_path)
    assert score(HARD, methods.load(tmp_path).predict(HARD)).f1 == 100
    create(epochs=1, backbone="/no/such/model").fit(HARD, init=tmp_path).save(tmp_path)
    base = tmp_path / "backbone/model.safetensors"
    save_file({name: 2 * value for name, value in load_file(base).items()}, base)
    moved.settings = replace(moved.settings, backbone=str(base.parent))
    with pytest.raises(RoastError, match="another version of its base"):
        moved.load_weights(tmp_path / "weights.safetensors")


def test_saving_never_replaces_other_files(trained, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(RoastError, match="something other than a saved model"):
        trained.save(tmp_path)
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_label_in_the_last_line_of_a_long_review_is_learnt():
    data = [review(FILLER + "The shower was filthy.", ("shower", "rooms", "filthy", "negative"))]
    model = create(epochs=50).fit(data)
    (quad,) = model.predict(data)[0].quads
    assert model.training.inexpressible == 0
    assert quad.opinion.spans == ((len(FILLER) + 15, len(FILLER) + 21),)


def test_triplets_train_without_categories():
    triplets = [replace(r, quads=tuple(q.project("aste") for q in r.quads), domain=None) for r in HARD[2:]]
    model = create("aste", epochs=80).fit(triplets)
    assert score(triplets, model.predict(triplets), "aste").f1 == 100
    with pytest.raises(RoastError, match="trained for aste"):
        model.predict(triplets, "roast")


def test_each_style_labels_the_same_text_in_its_own_manner():
    plain = review("The bed was very soft.", ("bed", "comfort", "very soft", "positive"), domain=None)
    terse = review(plain.text, ("bed", None, "soft", "positive"), domain="terse")
    model = create(epochs=80, options={"masking": 0, "styles": ["terse"]}).fit([plain, terse])
    found = model.predict([plain, terse], "aste")
    assert [(r.domain, r.keys("aste")) for r in found] == [(r.domain, r.keys("aste")) for r in (plain, terse)]


def test_emoji_are_told_apart_and_keep_their_offsets():
    data = [
        review(f"tea{face}", ("tea", "taste", face, polarity))
        for face, polarity in (("👍🏽", "positive"), ("👎", "negative"))
    ]
    model = create(epochs=80, options={"masking": 0, "emoji": True}).fit(data)
    assert score(data, model.predict(data)).f1 == 100


def test_a_tolerant_model_does_not_hide_an_opinion_whose_category_is_in_doubt():
    data = [review("Bad tea.", ("tea", f"kind{n}", "Bad", "negative")) for n in range(8)]
    model = create(epochs=60, batch_size=8).fit(data)
    assert not model.predict(data[:1])[0].quads
    model.state["tolerant"] = True
    (quad,) = model.predict(data[:1])[0].quads
    assert quad.key("aste") == ("tea", None, "Bad", "negative")
    assert quad.category.startswith("kind")


def test_a_used_model_can_be_pickled(trained):
    expected = trained.predict(HARD)
    assert pickle.loads(pickle.dumps(trained)).predict(HARD) == expected


def test_gold_it_cannot_express_is_counted():
    text = "Not at all what I call clean."
    broken = Quad(None, "rooms", Span.at(text, (0, 3), (23, 28)), "negative")
    absent = review("Fine.", ("bed", "rooms", "Fine", "positive"))
    model = create(epochs=1).fit([Review("1", text, (broken,), "hotels"), absent, HARD[0]])
    assert (model.training.inexpressible, model.training.gold) == (2, 4)


def test_same_seed_gives_the_same_weights():
    first, second = (create(epochs=2, options={}).fit(HARD).network.state_dict() for _ in range(2))
    assert all(torch.equal(first[name], second[name]) for name in first)


def test_odd_texts_keep_their_place(trained):
    texts = ["", " \n", "\x00", "[SEP] [CLS]", "电池很耐用", "😀" * 600, "a" * 5000, HARD[0].text]
    found = trained.predict([Review(str(i), text) for i, text in enumerate(texts)])
    assert [r.text for r in found] == texts
    assert not found[0].quads
    assert found[-1].keys() == HARD[0].keys()


@pytest.fixture(scope="module")
def shipped():
    return methods.load()


class TestShippedModel:
    def test_picks_the_domain_of_a_lone_sentence(self, shipped):
        sentences = [
            (domain, Review("1", review.text.split(". ")[0]))
            for domain in ("hotels", "phones_eng")
            for review in sample.load(domain)
        ]
        found = shipped.predict([review for _, review in sentences])
        assert sum(r.domain == domain for r, (domain, _) in zip(found, sentences, strict=True)) >= 90

    def test_is_small(self):
        assert sum(path.stat().st_size for path in methods.SHIPPED.iterdir()) <= 25e6

    def test_finds_opinions_in_reviews_it_never_saw(self, shipped):
        gold = sample.load("hotels") + sample.load("phones_eng")
        found = shipped.predict(gold, "aste")
        assert score(gold, found, "aste").f1 > 45
        for review in found:
            for span in filter(None, (s for quad in review.quads for s in (quad.target, quad.opinion))):
                assert span == Span.at(review.text, *span.spans)

    def test_has_no_limit_on_opinions(self, shipped):
        things = (
            "room bed shower pool lobby bar gym staff breakfast view carpet towel lift spa garden sofa desk"
        )
        words = ("dirty", "great", "awful", "lovely", "terrible", "perfect")
        text = " ".join(f"The {thing} was {word}." for thing in things.split() for word in words)
        assert len(shipped.predict([Review("1", text)])[0].quads) > 64

    def test_eight_bit_path_agrees_with_floats(self, shipped):
        reviews = sample.load("hotels")
        exact = methods.load()
        exact.network.ranges = torch.empty(0)
        assert len(shipped.network.ranges)
        assert score(exact.predict(reviews), shipped.predict(reviews)).f1 > 90
