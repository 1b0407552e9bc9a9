import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import Quad, Review, Span
from roast_absa.corpus.word_labels import trim


def trimmed(phrase, before="", after=""):
    text = before + phrase + after
    span = Span.at(text, (len(before), len(before) + len(phrase)))
    (quad,) = trim(Review("1", text, (Quad(span, None, span, "positive"),))).quads
    return quad.target, quad.opinion


@pytest.mark.parametrize(
    ("phrase", "target", "opinion"),
    [
        ("‘సంగీతం’", "సంగీతం", "సంగీతం"),
        ("చాలా బాగుంది.", "చాలా బాగుంది", "చాలా బాగుంది"),
        ("!", "!", "!"),
        ("very good.Next", "very good", "very good"),
        ("ended.‘The songs", "The songs", "The songs"),
        ("ended.The songs please.Next", "The songs please", "The songs please"),
        ("lovely.Music", "Music", "lovely"),
        ("a fine.Truly fine film", "a fine.Truly fine film", "a fine.Truly fine film"),
        ("director M.Rao", "director M.Rao", "director M.Rao"),
        ("worth 1000.50", "worth 1000.50", "worth 1000.50"),
    ],
)
def test_what_is_attached_to_the_edge_words_is_trimmed(phrase, target, opinion):
    assert [span.text for span in trimmed(phrase, "so ", " yes")] == [target, opinion]


def test_an_implicit_or_unplaced_phrase_stays():
    review = Review("1", "Good.", (Quad(None, None, Span("Good."), "positive"),))
    assert trim(review) == review


@given(st.lists(st.sampled_from(["word", "కథ", ".", " ", "‘", "1"]), min_size=1).map("".join))
def test_a_trimmed_phrase_is_a_part_of_the_labelled_one(phrase):
    text = f"{phrase} {phrase} {phrase}"
    for span in trimmed(phrase, f"{phrase} ", f" {phrase}"):
        ((start, end),) = span.spans
        assert len(phrase) < start < end <= 2 * len(phrase) + 1
        assert span.text == text[start:end]
