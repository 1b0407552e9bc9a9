from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa.errors import RoastError
from roast_absa.labelling import disagreements, spot_check
from roast_absa.reviews import Quad, Review, Span
from roast_absa.scoring import significance
from roast_absa.scoring.agreement import count, measure
from roast_absa.scoring.f1 import Score

TEXT = "The hot soup was very tasty and the bread was stale."


def quad(target, opinion, category="food", polarity="positive"):
    return Quad(target and Span(target), category, opinion and Span(opinion), polarity)


def review(*quads, id="1", text=TEXT, tuples=()):
    return Review(id, text, quads, tuples=tuples)


def f1(agreement):
    return {name: round(estimate.f1, 1) for name, estimate in agreement.estimates.items()}


SOUP, BREAD = quad("soup", "tasty"), quad("bread", "stale", polarity="negative")
any_quads = st.lists(
    st.builds(
        quad,
        st.sampled_from([None, "soup", "hot soup", "bread"]),
        st.sampled_from([None, "tasty", "very tasty", "stale"]),
        st.sampled_from(["food", "price"]),
        st.sampled_from(["positive", "negative"]),
    ),
    max_size=5,
)


def test_the_four_columns_worked_by_hand():
    first = review(SOUP, SOUP, BREAD, tuples=(("food", "conflict"),))
    second = review(SOUP, quad("bread", "stale"), quad("soup", "hot"), tuples=(("food", "positive"),))
    expected = {"target_opinion": 80, "category_polarity": 66.7, "quads": 40, "tuples": 0}
    assert (
        f1(measure({"a": [first], "b": [second]})) == f1(measure({"b": [second], "a": [first]})) == expected
    )


def test_nothing_in_common_is_zero_and_a_lone_review_is_not_scored():
    agreement = measure({"a": [review(SOUP), review(SOUP, id="2", text="Other")], "b": [review(BREAD)]})
    assert agreement.pairs[0].counts["quads"] == Score(0, 1, 1)
    assert (agreement.estimates["quads"].f1, agreement.lone) == (0, {"a": ["2"]})


def test_an_annotator_who_found_nothing_scores_zero():
    assert f1(measure({"a": [review(SOUP)], "b": [review()]}))["quads"] == 0


def test_labels_that_an_annotator_never_gave_are_not_scored():
    first, second = review(SOUP, tuples=(("food", "positive"),)), review(SOUP)
    assert "tuples" not in measure({"a": [first], "b": [second]}).estimates
    assert measure({"a": [review()], "b": [review()]}).estimates == {}


def test_three_annotators_are_the_mean_of_their_pairs():
    other = review(SOUP, id="2", text="soup tasty")
    agreement = measure({"a": [review(SOUP), other], "b": [other, review(SOUP)], "c": [review(SOUP, BREAD)]})
    assert [pair.reviews for pair in agreement.pairs] == [2, 1, 1]
    mean = agreement.estimates["quads"]
    assert mean.f1 == pytest.approx((100 + 2 * 200 / 3) / 3)
    assert (mean.low, mean.high) == pytest.approx((mean.f1, 100))


def test_the_interval_of_two_annotators_is_the_scorers():
    first = [review(SOUP, BREAD, text=str(number)) for number in range(40)]
    second = [review(*[SOUP, BREAD][: number % 3], text=str(number)) for number in range(40)]
    estimate = measure({"a": first, "b": second}).estimates["quads"]
    assert (estimate.low, estimate.high) == significance.interval(list(map(count, first, second)))
    assert estimate.low < estimate.f1 < estimate.high


def test_copies_of_a_text_pair_by_id_and_else_in_order():
    first = [review(SOUP, id="1"), review(BREAD, id="2")]
    assert f1(measure({"a": first, "b": first[::-1]}))["quads"] == 100
    assert f1(measure({"a": first, "b": first[1:]}))["quads"] == 100
    assert f1(measure({"a": first, "b": [replace(each, id="x" + each.id) for each in first]}))["quads"] == 100


@pytest.mark.parametrize("passes", [{"a": [review()]}, {"a": [review()], "b": [review(text="Other")]}])
def test_nothing_to_compare_is_an_error(passes):
    with pytest.raises(RoastError, match="two annotators"):
        measure(passes)


@pytest.mark.parametrize(
    ("other", "kinds"),
    [
        (quad("hot soup", "very tasty"), [("boundary",)]),
        (quad("bread", "tasty"), [("link",)]),
        (quad(None, "tasty"), [("link",)]),
        (quad("soup", "hot"), [("link",)]),
        (quad("soup", "tasty", "price"), [("category",)]),
        (quad("soup", "very tasty", polarity="neutral"), [("boundary", "polarity")]),
        (quad("soup", "hot", "temperature"), [("missed",), ("missed",)]),
        (BREAD, [("missed",), ("missed",)]),
        (SOUP, []),
    ],
)
def test_kinds_of_disagreement(other, kinds):
    assert [each.kinds for each in disagreements.find(review(SOUP), review(other))] == kinds


def test_offsets_in_a_differently_spaced_copy_are_not_trusted():
    spaced = " " * 30 + TEXT
    other = replace(SOUP, target=Span.at(spaced, (34, 42)))
    assert disagreements.find(review(SOUP), review(other, text=spaced))[0].kinds == ("boundary",)


@given(any_quads, any_quads)
def test_every_unshared_quad_is_in_exactly_one_disagreement(ones, others):
    first, second = review(*ones), review(*others)
    found = disagreements.find(first, second)
    assert sorted(repr(each.first.key()) for each in found if each.first) == sorted(
        map(repr, first.keys() - second.keys())
    )
    assert sorted(repr(each.second.key()) for each in found if each.second) == sorted(
        map(repr, second.keys() - first.keys())
    )
    assert all(each.kinds for each in found)


def numbered(size):
    return [review(SOUP, id=str(number), text=f"{number} {TEXT}") for number in range(size)]


def test_ten_of_every_fifty_are_drawn():
    blocks = spot_check.draw(numbered(112))
    assert [(len(block.reviews), len(set(block.drawn))) for block in blocks] == [(50, 10), (50, 10), (12, 3)]
    assert all(set(block.drawn) <= set(block.reviews) for block in blocks)
    assert blocks[:2] == spot_check.draw(numbered(100)) != spot_check.draw(numbered(100), seed=1)


def test_one_disagreement_reopens_its_block_only():
    blocks = spot_check.draw(numbered(150))
    checked = [each for block in blocks for each in block.drawn][:-1]
    checked[12] = replace(checked[12], quads=(BREAD,))
    verdicts = spot_check.judge(blocks, checked)
    assert [verdict.status for verdict in verdicts] == ["passed", "recheck", "waiting"]
    assert verdicts[1].disputed == [checked[12].id]
