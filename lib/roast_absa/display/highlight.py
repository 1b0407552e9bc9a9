"""A review as HTML, with its targets and opinions marked in the text and numbered by quad."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from markupsafe import Markup

from roast_absa.display import pages
from roast_absa.reviews import Review


class Look(NamedTuple):
    """How a polarity is shown. Sign and underline say the same as the colours."""

    sign: str
    underline: str
    ink: str
    tint: str


LOOKS = {
    "positive": Look("+", "solid", "#0b5cad", "#d9eafc"),
    "negative": Look("−", "wavy", "#b33c00", "#fde2d0"),
    "neutral": Look("=", "dotted", "#555b63", "#e8eaed"),
    "conflict": Look("±", "double", "#74409c", "#eddff7"),
}


class Piece(NamedTuple):
    """A stretch of a review that lies wholly inside or outside each span."""

    text: str
    #: Positions in `review.quads` of the quads whose target, and whose opinion, covers it.
    targets: tuple[int, ...] = ()
    opinions: tuple[int, ...] = ()
    #: The quads that have a fragment which ends with it.
    ends: tuple[int, ...] = ()


def pieces(review: Review) -> list[Piece]:
    """The whole text, cut wherever a span starts or ends. Offsets outside the text are left out."""
    starts = defaultdict(list)
    cuts = {0, len(review.text)}
    for number, quad in enumerate(review.quads):
        for is_target, span in ((True, quad.target), (False, quad.opinion)):
            for start, end in span.spans if span else ():
                if 0 <= start < end <= len(review.text):
                    starts[start].append((number, is_target, end))
                    cuts.update((start, end))
    found = []
    covering: list[tuple[int, bool, int]] = []
    for start, end in pairwise(sorted(cuts)):
        covering = [fragment for fragment in covering if fragment[2] > start] + starts[start]
        if not covering:
            found.append(Piece(review.text[start:end]))
            continue
        targets = sorted({number for number, is_target, _ in covering if is_target})
        opinions = sorted({number for number, is_target, _ in covering if not is_target})
        ends = sorted({number for number, _, last in covering if last == end})
        found.append(Piece(review.text[start:end], tuple(targets), tuple(opinions), tuple(ends)))
    return found


def html(review: Review, note: str = "") -> Markup:
    """The marked text above a table of its quads. Targets are bold, opinions italic and underlined.

    A `note` is shown below, and takes the place of "No opinions."
    """
    marked = [
        (piece, [review.quads[at] for at in sorted({*piece.targets, *piece.opinions})])
        for piece in pieces(review)
    ]
    return pages.render("display/templates/review.html", review=review, marked=marked, note=note, look=_look)


def _look(*polarities: str) -> Look:
    """The look of a stretch of text that lies in quads of these polarities."""
    return LOOKS.get(polarities[0], LOOKS["neutral"]) if len(set(polarities)) == 1 else LOOKS["conflict"]
