"""ASQP text files, as in the ROAST and OATS releases: `text####[[target, category, polarity, opinion]]`."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from roast_absa.errors import RoastError
from roast_absa.formats import lines, spelling
from roast_absa.formats.contents import Quads, strictly
from roast_absa.reviews import Quad, Review, Span

ORDER = ("target", "category", "polarity", "opinion")

_LINE_BREAK = re.compile(r"\r\n|[\r\n]")


def read(path: Path | str, order: Sequence[str] = ORDER, *, quads: Quads = strictly) -> list[Review]:
    """Every review with every quad as the file gives it, without offsets. Ids count from "1"."""
    if sorted(order) != sorted(ORDER):
        raise RoastError(f"The order must name each of {', '.join(ORDER)} once.")

    def parse(id: str, line: str) -> Review:
        text, rows = lines.split_labels(line)
        return Review(id, text, quads(lambda row: _quad(row, order), rows))

    return list(lines.parsed(path, parse))


def read_tuples(path: Path | str) -> list[Review]:
    """A `tuples` file of a release, `text####[[category, polarity]]`, as reviews without quads."""

    def parse(id: str, line: str) -> Review:
        text, rows = lines.split_labels(line)
        pairs = [_strings(row, ("category", "polarity")) for row in rows]
        return Review(
            id, text, tuples=tuple((p["category"], spelling.polarity(p["polarity"])) for p in pairs)
        )

    return list(lines.parsed(path, parse))


def write(reviews: Iterable[Review], path: Path | str) -> None:
    """One line a review. Line breaks in texts and phrases become spaces."""
    lines.write(
        (lines.join_labels(one_line(r.text), [_row(quad) for quad in r.quads]) for r in reviews), path
    )


def one_line(text: str) -> str:
    """The text with a space for each line break."""
    return _LINE_BREAK.sub(" ", text)


def detect(path: Path) -> bool:
    head = lines.head(path)
    return not head or any(map(lines.has_labels, head))


def detect_tuples(path: Path) -> bool:
    label = lines.first_label(path)
    return isinstance(label, list | tuple) and len(label) == 2


def losses(review: Review, position: int) -> Iterator[str]:
    """What `write` leaves out of a review, or changes."""
    yield from lines.losses(review, position)
    if one_line(review.text) != review.text:
        yield "Texts whose line breaks became spaces"
    for span in review.phrases():
        if span.spans:
            yield "Phrases whose offsets are left out"
        if span.text == spelling.NULL:
            yield "Phrases that are the word NULL, and so became implicit"
    yield from ("Categories named NULL, and so left out" for q in review.quads if q.category == spelling.NULL)


def _strings(row: object, names: Sequence[str]) -> dict[str, str]:
    if not (isinstance(row, list | tuple) and len(row) == len(names) and all(type(s) is str for s in row)):
        raise ValueError(f"expected the strings [{', '.join(names)}], found {reprlib.repr(row)}.")
    return dict(zip(names, row, strict=True))


def _quad(row: object, order: Sequence[str]) -> Quad:
    named = _strings(row, order)
    try:
        polarity = spelling.polarity(named["polarity"])
    except ValueError as error:
        raise ValueError(
            f"{error} If quads are not {','.join(order)} here, use `roast convert --order`."
        ) from None
    category = None if named["category"] == spelling.NULL else named["category"]
    return Quad(spelling.phrase(named["target"]), category, spelling.phrase(named["opinion"]), polarity)


def _row(quad: Quad) -> list[str]:
    category = spelling.NULL if quad.category is None else quad.category
    return [_phrase(quad.target), category, quad.polarity, _phrase(quad.opinion)]


def _phrase(span: Span | None) -> str:
    return spelling.NULL if span is None else one_line(span.text)
