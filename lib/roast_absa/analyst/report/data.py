"""What a report is made from: a table of reviews with the columns in use, and a table of their opinions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from roast_absa import sheets
from roast_absa.analyst.report import columns
from roast_absa.analyst.results import OFFSET_COLUMNS, Result
from roast_absa.errors import RoastError, check_name
from roast_absa.reviews import Span
from roast_absa.wording import counted, listed

Read = TypeVar("Read")

#: In place of a column's name, leaves ratings or dates out.
NONE = "none"


@dataclass
class Details:
    """The rating, date and group of each review, the columns that they are from, and notes on the reading."""

    table: pd.DataFrame
    #: The input's name for each of "rating", "date" and "group" that is in use.
    used: dict[str, str] = field(default_factory=dict)
    scale: int = 5
    notes: list[str] = field(default_factory=list)


def details(
    rows: Sequence[sheets.Row],
    rating: str | None = None,
    date: str | None = None,
    by: str | None = None,
    date_order: str | None = None,
) -> Details:
    """Read the named columns, or else those with a usual name. Only a named one must be readable."""
    if date_order is not None:
        check_name("date order", date_order, columns.DATE_ORDERS)
    found = Details(pd.DataFrame(index=range(len(rows))))
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    read = partial(_read, found, rows, names)
    if ratings := read("rating", rating, columns.RATING_NAMES, columns.ratings):
        found.table["rating"], found.scale = ratings
        found.notes.append(f"Ratings: column {found.used['rating']!r}, out of {found.scale}.")
        found.notes += _missing(found, rows, "rating")
    if (
        dates := read("date", date, columns.DATE_NAMES, partial(columns.dates, order=date_order))
    ) is not None:
        found.table["date"] = dates
        found.notes.append(
            f"Dates: column {found.used['date']!r}, {dates.min().date()} to {dates.max().date()}."
        )
        found.notes += _missing(found, rows, "date")
    if by is not None:
        found.used["group"] = _named(names, by)
        found.table["group"] = groups = columns.groups(_cells(rows, found.used["group"]))
        found.notes.append(f"Groups: column {found.used['group']!r}, {counted(groups.nunique(), 'group')}.")
    return found


def _read(
    found: Details,
    rows: Sequence[sheets.Row],
    names: list[str],
    role: str,
    asked: str | None,
    usual: Sequence[str],
    parse: Callable[[list[str]], Read],
) -> Read | None:
    if asked == NONE and not sheets.find_column(names, NONE):
        return None
    choices = columns.candidates(names, usual) if asked is None else [_named(names, asked)]
    readable, problems = {}, []
    for name in choices:
        try:
            readable[name] = parse(_cells(rows, name))
        except columns.Unreadable as error:
            problems.append(f"Cannot read {role}s from column {name!r}: {error}")
    if len(readable) == 1:
        found.used[role], values = readable.popitem()
        return values
    if asked is not None:
        raise RoastError(problems[0])
    if readable:
        problems = [
            f"The columns {listed(map(repr, readable))} could each hold them. Name one with --{role}."
        ]
    problem = problems[0] if problems else f"No column has a usual name for them. Name one with --{role}."
    found.notes.append(f"{role.capitalize()}s: left out. {problem}")
    return None


def _named(names: list[str], asked: str) -> str:
    name = sheets.find_column(names, asked) or asked
    check_name("column", name, names)
    return name


def _cells(rows: Sequence[sheets.Row], name: str) -> list[str]:
    return [sheets.cell_text(row.cells.get(name)) for row in rows]


def _missing(found: Details, rows: Sequence[sheets.Row], role: str) -> list[str]:
    without = [rows[at] for at in found.table.index[found.table[role].isna()]]
    cells = _cells(without, found.used[role])
    unread = [(row.line, cell[:40]) for row, cell in zip(without, cells, strict=True) if cell.strip()]
    example = (
        f", of which {len(unread):,} could not be read (line {unread[0][0]}: {unread[0][1]!r})"
        if unread
        else ""
    )
    return [f"Reviews without a {role}: {len(without):,}{example}."] if without else []


def tables(results: Iterable[Result], found: Details) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The reviews, and the opinions of those that were read. A missing phrase is "", at offsets -1."""
    reviews: list[tuple[Any, ...]] = []
    opinions: list[tuple[Any, ...]] = []
    for at, result in enumerate(results):
        # A review that is perhaps in another language counts only if the model found something in it.
        is_doubtful = result.flag.startswith("perhaps ")
        is_read = bool(result.quads) if is_doubtful else not result.flag or result.flag.startswith("partly ")
        reviews.append((result.id, result.text, result.flag, is_read))
        for quad in result.quads if is_read else ():
            target, opinion = (span.text.strip() if span else "" for span in (quad.target, quad.opinion))
            offsets = (*_extent(quad.target), *_extent(quad.opinion))
            opinions.append((at, target, opinion, quad.category or "", quad.polarity, quad.score, *offsets))
    types: dict[str, Any] = {"review": int}
    types |= dict.fromkeys(("target", "opinion", "category", "polarity"), "str")
    types |= {"score": float} | dict.fromkeys(OFFSET_COLUMNS, int)
    return (
        pd.DataFrame(reviews, columns=["id", "text", "flag", "is_read"])
        .astype({"is_read": bool})
        .join(found.table),
        pd.DataFrame(opinions, columns=list(types)).astype(types),
    )


def _extent(span: Span | None) -> tuple[int, int]:
    return (span.spans[0][0], span.spans[-1][1]) if span and span.spans else (-1, -1)
