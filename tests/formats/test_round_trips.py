"""Whatever is written can be read back, or the loss is reported."""

import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import example, given
from hypothesis import strategies as st

from roast_absa import Quad, Review, Span, formats
from roast_absa.formats import asqp, aste, brat
from roast_absa.formats.brat import scheme
from roast_absa.positions import locate
from roast_absa.reviews import POLARITIES

AWKWARD = [
    *[
        "soup",
        "cold",
        "बैटरी",
        "अच्छी।",
        "సంగీతం\u200c",
        "电池",
        "😀",
        "👩‍👩‍👧",
        "T_NULL",
        "O_NULL",
        "NULL",
        "EMPTY",
    ],
    *[" ", " ", "  ", "\n", "\r\n", "\r", "\t", "\u2028", "\x85", "\f", "\ufeff", "\xa0", "\x00"],
    *["####", "####[]", "'", '"', "\\", "~", "%20", ",", "|", "#", "/", "..", "CON", "A", "a"],
]
strings = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=12).map("".join)
names = st.sampled_from(AWKWARD) | strings
polarities = st.sampled_from(POLARITIES)


@st.composite
def reviews(draw):
    text = draw(strings)
    position = st.integers(0, len(text))
    fragment = st.tuples(position, position).map(lambda pair: tuple(sorted(pair)))
    placed = st.lists(fragment, min_size=1, max_size=3).map(lambda found: Span.at(text, *found))
    absent = st.sampled_from([Span(""), Span("not in the text")])
    # Few values, so that quads repeat and share phrases.
    phrase = st.sampled_from([None, *draw(st.lists(placed | placed | absent, min_size=1, max_size=3))])
    category = st.sampled_from([draw(st.none() | names), draw(names)])
    score = st.sampled_from([None, draw(st.floats(0, 1))])
    return Review(
        draw(names),
        text,
        tuple(draw(st.lists(st.builds(Quad, phrase, category, phrase, polarities, score), max_size=5))),
        draw(st.none() | names),
        tuple(draw(st.lists(st.tuples(names, polarities), max_size=2))),
    )


corpora = st.lists(reviews(), min_size=1, max_size=3)
#: Reviews without any label are exported as still to be labelled, and do not come back.
LABELLED = Review("labelled", "Fine", tuples=(("shop", "neutral"),))


def through(format, corpus):
    with tempfile.TemporaryDirectory() as folder:
        notes = formats.write(corpus, Path(folder, "file"), format)
        return formats.read(Path(folder, "file"), format), notes


@given(corpora)
@example([Review(id, "") for id in ("a", "A", "a", "a-3", "", "../up", "nul", "x" * 400)])
@example([Review("1", "\ufeffa b", (Quad(Span("\ufeffa", ((0, 2),)), None, None, "neutral"),))])
@example(
    [Review("1", "a\r\nb", (Quad(Span("a\r\nb", ((0, 4),)), "", Span("a b", ((0, 1), (3, 4))), "neutral"),))]
)
@example([Review("1", "O_NULL", (Quad(None, "NULL", Span("O_NULL", ((0, 6),)), "neutral", 1e-9),))])
def test_jsonl_to_brat_to_jsonl_loses_nothing(corpus):
    corpus = [*corpus, LABELLED]
    with tempfile.TemporaryDirectory() as name:
        before, folder, after = (Path(name, part) for part in ("before.jsonl", "brat", "after.jsonl"))
        formats.write(corpus, before)
        formats.write(formats.read(before), folder)
        formats.write(formats.read(folder), after)
        assert after.read_bytes() == before.read_bytes()
        assert formats.read(after) == corpus
        assert [note for note in brat.read_folder(folder).notes if "drafts" not in note] == []
        # BRAT's own reader ends a line wherever splitlines does.
        for file in [*folder.glob("*.ann"), *folder.glob("*.conf"), after]:
            content = file.read_bytes().decode()
            assert len(content.splitlines()) == content.count("\n")


@given(st.none() | names)
def test_any_category_is_one_brat_value(category):
    value = scheme.category_value(category)
    assert value.split() == [value]
    assert not set(value) & set(",|")
    assert scheme.category(value) == category


@given(corpora)
def test_asqp_keeps_every_quad_as_strings(corpus):
    def string(span):
        return None if span is None or span.text == "NULL" else Span(asqp.one_line(span.text))

    found, notes = through("asqp", corpus)
    assert notes or found == corpus or any(review.text.startswith("\ufeff") for review in corpus)
    for review, back in zip(corpus, found, strict=True):
        assert back.text.lstrip("\ufeff") == asqp.one_line(review.text).lstrip("\ufeff")
        assert back.quads == tuple(
            Quad(
                string(q.target), None if q.category == "NULL" else q.category, string(q.opinion), q.polarity
            )
            for q in review.quads
        )


@given(corpora)
def test_aste_keeps_the_characters_of_every_triplet_it_holds(corpus):
    def triplets(review):
        held = filter(aste.holds, locate(review).quads)
        return {("".join(q.target.text.split()), "".join(q.opinion.text.split()), q.polarity) for q in held}

    found, _ = through("aste", corpus)
    assert list(map(triplets, found)) == list(map(triplets, corpus))


def test_brat_places_phrases_that_have_no_offsets_and_says_so():
    quads = (
        Quad(Span(" soup"), "food", Span("cold"), "negative"),
        Quad(Span("tea"), "food", None, "neutral"),
    )
    review = Review("7", "The soup, the soup was cold", quads)
    [found], notes = through("brat", [review])
    assert found.quads == (
        replace(quads[0], target=Span("soup", ((14, 18),)), opinion=Span("cold", ((23, 27),))),
        quads[1],
    )
    assert [note.split(": ")[1] for note in notes] == ["2 (in review 7)", "1 (in review 7)"]
    assert "absent from the text" in notes[1]
