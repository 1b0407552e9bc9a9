"""DMASTE's text files: `text####[([first word, last word], [first, last], 'POS')]####product category`.

They look like ASTE files, but two indices are a range, and -1 is an implicit target. The files under
`ia-dataset/` put the word `[ia]` before each text instead, and point to that.
"""

import re
import reprlib
from functools import partial
from pathlib import Path

from roast_absa.formats import lines, spelling
from roast_absa.formats.contents import Quads, strictly
from roast_absa.reviews import Quad, Review, Span

_PRODUCT_CATEGORY = re.compile(r"(?<=\)\])####\w[^\[\]#]*$")
_IMPLICIT = "[ia] "


def read(path: Path | str, *, quads: Quads = strictly) -> list[Review]:
    """Every review with its triplets, as quads with offsets and no category. Ids count from "1"."""
    return list(lines.parsed(path, partial(_review, quads)))


def detect(path: Path) -> bool:
    """Whether a line ends in a product category, or has either mark of an implicit target."""
    return any(
        lines.has_labels(line)
        and (_PRODUCT_CATEGORY.search(line) or "([-1], [" in line or line.startswith(_IMPLICIT))
        for line in lines.head(path)
    )


def _review(quads: Quads, id: str, line: str) -> Review:
    text, rows = lines.split_labels(_PRODUCT_CATEGORY.sub("", line))
    marks = [(0, 0)] if text.startswith(_IMPLICIT) else []
    text = text.removeprefix(_IMPLICIT)
    offsets = marks + spelling.word_offsets(text)
    return Review(id, text, quads(lambda row: _quad(row, text, offsets), rows))


def _quad(row: object, text: str, offsets: list[spelling.Offsets]) -> Quad:
    match row:
        case [[*target], [*opinion], polarity]:
            target_span, opinion_span = (_span(text, offsets, ends) for ends in (target, opinion))
            return Quad(target_span, None, opinion_span, spelling.polarity(polarity))
    raise ValueError(f"expected ([target range], [opinion range], polarity), found {reprlib.repr(row)}.")


def _span(text: str, offsets: list[spelling.Offsets], ends: list[object]) -> Span | None:
    if ends == [-1]:
        return None
    fragments = spelling.span_of_words(text, offsets, ends).spans
    if len(ends) > 2 or fragments[0] > fragments[-1]:
        raise ValueError(f"{reprlib.repr(ends)} is not a first and a last word.")
    return Span.at(text, (fragments[0][0], fragments[-1][1])) if fragments[-1][1] else None
