import time
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import Quad, Review, RoastError, Span
from roast_absa.files import replacing
from roast_absa.positions import locate, occurrences
from roast_absa.reviews import unseen


def located(text, *pairs):
    quads = tuple(Quad(Span(target), "c", Span(opinion), "positive") for target, opinion in pairs)
    return locate(Review("1", text, quads)).quads


def test_copies_may_differ_in_spacing_and_case():
    reviews = [Review("1", "Don ' t  GO."), Review("2", "Do go.")]
    assert unseen(reviews, [Review("3", "don't go.")]) == reviews[1:]


def test_a_target_is_placed_at_the_mention_nearest_its_opinion():
    (quad,) = located("I had tea at five. The tea was cold.", ("tea", "cold"))
    assert quad.target.spans == ((23, 26),)


def test_whole_words_come_before_parts_of_words():
    assert occurrences("steak and tea", "tea") == [(10, 13)]
    assert occurrences("roomDirty", "Dirty") == [(4, 9)]
    assert occurrences("कमी कम", "कम") == [(4, 6)]


@given(*(st.text("ab .क्ि", max_size=size) for size in (30, 3, 3)))
def test_locating_keeps_the_tuple_and_points_at_its_text(text, target, opinion):
    (quad,) = located(text, (target, opinion))
    for span, phrase in ((quad.target, target.strip()), (quad.opinion, opinion.strip())):
        assert span.text.strip() == phrase
        assert [text[a:b] for a, b in span.spans] == ([phrase] if phrase and phrase in text else [])


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("old")
    with pytest.raises(RoastError), replacing(path) as new:
        new.write_text("half")
        raise RoastError("stop")
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out.txt", "old")]


WORDS = st.sampled_from(["a", "b", "a a", "a b"])


@given(st.lists(WORDS, min_size=2, max_size=8).map(" ".join), st.tuples(WORDS, WORDS), st.integers(1, 12))
def test_repeats_of_a_quad_take_the_pairs_from_nearest_to_farthest(text, pair, repeats):
    def distance(places):
        (target_start, target_end), (opinion_start, opinion_end) = places
        return max(0, opinion_start - target_end, 1.5 * (target_start - opinion_end))

    ranked = sorted(product(*(occurrences(text, phrase) for phrase in pair)), key=distance)
    if ranked:
        found = [(*quad.target.spans, *quad.opinion.spans) for quad in located(text, *[pair] * repeats)]
        assert found == (ranked + ranked[:1] * repeats)[:repeats]


@pytest.mark.parametrize("target", ["soup", "dish{}"])
def test_hundreds_of_quads_in_one_review_are_placed_quickly(target):
    targets = [target.format(number) for number in range(600)]
    start = time.process_time()
    quads = located(
        " ".join(f"The {each} was cold." for each in targets), *[(each, "cold") for each in targets]
    )
    assert time.process_time() - start < 2
    assert len({quad.target for quad in quads}) == 600
