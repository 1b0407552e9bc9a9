"""ACOS .tsv files: the text, then one field a quad, such as `1,3 DRINKS#STYLE_OPTIONS 2 4,5`."""

import re
from pathlib import Path

from roast_absa.formats import lines, spelling
from roast_absa.reviews import Quad, Review, Span

_QUAD = re.compile(r"(-?[0-9]+),(-?[0-9]+) +(\S+) +([012]) +(-?[0-9]+),(-?[0-9]+)")

_POLARITIES = {"0": "negative", "1": "neutral", "2": "positive"}


def read(path: Path | str) -> list[Review]:
    """Every line as a review, with offsets. Ids count from "1"."""
    return list(lines.parsed(path, _review))


def detect(path: Path) -> bool:
    return any(_QUAD.search(line) and not lines.has_labels(line) for line in lines.head(path))


def _review(id: str, line: str) -> Review:
    text, *fields = line.split("\t")
    if not fields and _QUAD.search(text):
        raise ValueError("the text and its quads must be separated by tabs.")
    offsets = spelling.word_offsets(text)
    return Review(id, text, tuple(_quad(field.strip(), text, offsets) for field in fields if field.strip()))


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
