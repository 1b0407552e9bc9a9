"""ASTE-V2 text files: `text####[([target word indices], [opinion word indices], 'POS')]`."""

import reprlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path

from roast_absa.formats import lines, spelling
from roast_absa.formats.contents import Quads, strictly
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span


def read(path: Path | str, *, quads: Quads = strictly) -> list[Review]:
    """Every review with its triplets, as quads with offsets and no category. Ids count from "1"."""
    return list(lines.parsed(path, partial(_review, quads)))


def write(reviews: Iterable[Review], path: Path | str) -> None:
    """One line a review, with a space added wherever a phrase starts or ends inside a word.

    Only the quads for which `holds` is true are written, and each triplet once.
    """
    lines.write((_line(locate(review)) for review in reviews), path)


def holds(quad: Quad) -> bool:
    """Whether a located quad can be a triplet: both phrases are in the text, and it is not `conflict`."""
    phrases = (quad.target, quad.opinion)
    return quad.polarity != "conflict" and all(s and s.spans and s.text.strip() for s in phrases)


def tokens(review: Review) -> list[spelling.Offsets]:
    """The words of a located review, cut at both ends of each phrase that is written."""
    phrases = [span for quad in review.quads if holds(quad) for span in (quad.target, quad.opinion) if span]
    cuts = sorted({end for span in phrases for fragment in span.spans for end in fragment})
    return [
        piece
        for start, end in spelling.word_offsets(review.text)
        for piece in pairwise([start, *cuts[bisect_left(cuts, start + 1) : bisect_left(cuts, end)], end])
    ]


def detect(path: Path) -> bool:
    match lines.first_label(path):
        case [[*_], _, _]:
            return True
    return False


def losses(review: Review, position: int) -> Iterator[str]:
    """What `write` leaves out of a review, or changes."""
    yield from lines.losses(review, position)
    review = locate(review)
    if " ".join(review.text[start:end] for start, end in tokens(review)) != review.text:
        yield "Texts respaced so that phrases are whole words"
    seen = set()
    for quad in review.quads:
        triplet = (quad.target, quad.opinion, quad.polarity)
        if quad.target is None or quad.opinion is None:
            yield "Quads left out for an implicit target or opinion"
        elif quad.polarity == "conflict":
            yield "Quads left out for their conflict polarity"
        elif not holds(quad):
            yield "Quads left out for a phrase that is empty or absent from the text"
        elif triplet in seen:
            yield "Quads left out as repeats of a triplet"
        elif quad.category is not None:
            yield "Categories left out"
        seen.add(triplet)


def _review(quads: Quads, id: str, line: str) -> Review:
    text, rows = lines.split_labels(line)
    offsets = spelling.word_offsets(text)
    return Review(id, text, quads(lambda row: _quad(row, text, offsets), rows))


def _quad(row: object, text: str, offsets: list[spelling.Offsets]) -> Quad:
    match row:
        case [[*target], [*opinion], polarity]:
            target_span, opinion_span = (
                spelling.span_of_words(text, offsets, at) for at in (target, opinion)
            )
            return Quad(target_span, None, opinion_span, spelling.polarity(polarity))
    raise ValueError(f"expected ([target indices], [opinion indices], polarity), found {reprlib.repr(row)}.")


def _line(review: Review) -> str:
    pieces = tokens(review)
    starts = [start for start, _ in pieces]

    def indices(span: Span | None) -> tuple[int, ...]:
        fragments = span.spans if span else ()
        return tuple(i for a, b in fragments for i in range(bisect_left(starts, a), bisect_left(starts, b)))

    triplets = dict.fromkeys(
        (indices(quad.target), indices(quad.opinion), quad.polarity[:3].upper())
        for quad in review.quads
        if holds(quad)
    )
    text = " ".join(review.text[start:end] for start, end in pieces)
    return lines.join_labels(
        text, [([*target], [*opinion], polarity) for target, opinion, polarity in triplets]
    )
