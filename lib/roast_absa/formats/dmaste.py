"""DMASTE's text files: `text####[([first word, last word], [first, last], 'POS')]####product category`.

They look like ASTE files, but two indices are a range, and -1 is an implicit target.
"""

import re
import reprlib
from pathlib import Path

from roast_absa.formats import labels, lines, literals, words
from roast_absa.reviews import Quad, Review, Span

_PRODUCT_CATEGORY = re.compile(r"(?<=\])####[^\[\]]*$")


def read(path: Path | str) -> list[Review]:
    """Every review with its triplets, as quads with offsets and no category. Ids count from "1"."""
    return list(lines.parsed(path, _review))


def _review(id: str, line: str) -> Review:
    text, rows = literals.split(_PRODUCT_CATEGORY.sub("", line))
    offsets = words.offsets(text)
    return Review(id, text, tuple(_quad(row, text, offsets) for row in rows))


def _quad(row: object, text: str, offsets: list[words.Offsets]) -> Quad:
    match row:
        case [[*target], [*opinion], polarity]:
            target_span, opinion_span = (_span(text, offsets, ends) for ends in (target, opinion))
            return Quad(target_span, None, opinion_span, labels.polarity(polarity))
    raise ValueError(f"expected ([target range], [opinion range], polarity), found {reprlib.repr(row)}.")


def _span(text: str, offsets: list[words.Offsets], ends: list[object]) -> Span | None:
    if ends == [-1]:
        return None
    fragments = words.span(text, offsets, ends).spans
    if len(ends) > 2 or fragments[0] > fragments[-1]:
        raise ValueError(f"{reprlib.repr(ends)} is not a first and a last word.")
    return Span.at(text, (fragments[0][0], fragments[-1][1]))
