"""ACOS .tsv files: the text, then one field a quad, such as `1,3 DRINKS#STYLE_OPTIONS 2 4,5`."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from roast_absa.formats import lines, spelling
from roast_absa.formats.contents import Contents, Quads, strictly
from roast_absa.reviews import Quad, Review, Span
from roast_absa.wording import remarks

_QUAD = re.compile(r"(-?[0-9]+),(-?[0-9]+) +(\S+) +([012]) +(-?[0-9]+),(-?[0-9]+)")

_POLARITIES = {"0": "negative", "1": "neutral", "2": "positive"}


def read(path: Path | str, *, quads: Quads = strictly) -> list[Review]:
    """Every line as a review, with offsets. Ids count from "1"."""
    return list(lines.parsed(path, partial(_review, quads)))


def contents(path: Path | str) -> Contents:
    """As `read`, without the titles above the table of reviews and the totals below it.

    The ACOS datasets give every review a quad. Where other lines lack one too, a title cannot be told
    from a review without opinions, so every line is kept and the user is told.
    """
    found = read(path)
    labelled = [at for at, review in enumerate(found) if review.quads]
    bare = [review for review in found if not review.quads]
    if not bare:
        return Contents(found)
    texts = [repr(review.text[:40]) for review in bare]
    if not labelled or labelled[-1] - labelled[0] >= len(labelled):
        return Contents(
            found, notes=remarks({"Lines without a quad, read as reviews without opinions": texts})
        )
    reviews = [replace(found[at], id=str(number)) for number, at in enumerate(labelled, 1)]
    return Contents(
        reviews, bare, remarks({"Lines left out as titles or totals, as they have no quad": texts})
    )


def detect(path: Path) -> bool:
    return any(_QUAD.search(line) and not lines.has_labels(line) for line in lines.head(path))


def _review(quads: Quads, id: str, line: str) -> Review:
    text, *fields = line.split("\t")
    if not fields and _QUAD.search(text):
        raise ValueError("the text and its quads must be separated by tabs.")
    offsets = spelling.word_offsets(text)
    rows = filter(None, map(str.strip, fields))
    return Review(id, text, quads(lambda row: _quad(row, text, offsets), rows))


def _quad(field: str, text: str, offsets: list[spelling.Offsets]) -> Quad:
    match = _QUAD.fullmatch(field)
    if match is None:
        raise ValueError(f"expected a quad like '1,3 FOOD#QUALITY 2 4,5', found {field[:60]!r}.")
    target = _span(int(match[1]), int(match[2]), text, offsets)
    return Quad(target, match[3], _span(int(match[5]), int(match[6]), text, offsets), _POLARITIES[match[4]])


def _span(start: int, end: int, text: str, offsets: list[spelling.Offsets]) -> Span | None:
    if start == end == -1:
        return None
    if not 0 <= start <= end <= len(offsets):
        raise ValueError(f"{start},{end} is not a range of words in a text with {len(offsets)} words.")
    return spelling.span_of_words(text, offsets, range(start, end)) if start < end else Span("")
