import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import Span
from roast_absa.corpus import dmaste, release
from roast_absa.errors import InputError
from roast_absa.files import BUNDLE
from roast_absa.general import labels, material, variations
from roast_absa.reviews import identity

WRITTEN = [review for file in labels.read_folder(labels.WRITTEN).values() for review in file]
needs_corpora = pytest.mark.skipif(
    not (
        release.has("hotels", "train") and (release.root() / dmaste.relative_path("home", "train")).is_file()
    ),
    reason="needs ROAST and DMASTE",
)


def test_the_guide_lists_the_categories_that_the_labels_use():
    guide = (BUNDLE / "docs/reference/general-labels.md").read_text("utf-8")
    assert all(f"| `{name}` |" in guide for name in labels.CATEGORIES)
    assert {quad.category for review in WRITTEN for quad in review.quads} == set(labels.CATEGORIES)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("Good tea.", "then ###"),
        ("Good tea. ### tea | Good | positive", "expected target"),
        ("Good tea. ### tea | Good | drink | positive", "not a general category"),
        ("Good tea. ### milk | Good | taste | positive", "not in the review"),
    ],
)
def test_a_bad_line_is_refused(tmp_path, line, problem):
    (tmp_path / "a.txt").write_text(f"Fine. ###\n{line}\n")
    with pytest.raises(InputError, match=rf"a\.txt:2: .*{problem}"):
        labels.read(tmp_path / "a.txt")


@given(st.lists(st.sampled_from(WRITTEN), min_size=1, max_size=5), st.integers())
def test_variations_keep_each_phrase_at_its_offsets(reviews, seed):
    joined = variations.joined(reviews)
    crop = variations.crop(joined, random.Random(seed))
    assert [q.key() for q in joined.quads] == [q.key() for review in reviews for q in review.quads]
    for review in (joined, crop, variations.hasty(crop)):
        assert all(span == Span.at(review.text, *span.spans) for span in review.phrases())


def test_a_target_that_is_cropped_away_becomes_implicit(tmp_path):
    (tmp_path / "a.txt").write_text("I got a fan. It is loud. ### fan | loud | comfort | negative\n")
    (review,) = labels.read(tmp_path / "a.txt")
    crops = [variations.crop(review, random.Random(seed)) for seed in range(20)]
    assert {crop.text: [q.key()[0] for q in crop.quads] for crop in crops} == {
        "I got a fan. ": [],
        "It is loud.": [None],
        review.text: ["fan"],
    }


@needs_corpora
@pytest.mark.parametrize("gather", [material.english, material.multilingual])
def test_training_sees_neither_the_behaviour_suite_nor_the_reviews_held_out(gather):
    reviews, held = gather()
    cases = [case for file in labels.read_folder(labels.BEHAVIOUR).values() for case in file]
    assert len(cases) >= 200
    assert not {identity(r.text) for r in reviews} & {identity(r.text) for r in cases}
    assert not {r.id for r in reviews} & {r.id for r in held}


@needs_corpora
def test_real_labels_are_stored_without_their_text(tmp_path):
    reviews = labels.real()
    labels.write_real(reviews, tmp_path / "real.jsonl")
    assert len(reviews) == 2100
    assert (tmp_path / "real.jsonl").read_bytes() == labels.REAL.read_bytes()
