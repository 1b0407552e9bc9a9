"""A number that the paper prints beside our measurement of it, and tables made of such pairs."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter

import pandas as pd

from roast_absa.corpus import domains
from roast_absa.display.table import Table
from roast_absa.files import BUNDLE


@dataclass(frozen=True)
class Cell:
    """One row of `tables/cells.csv`. Values are text as printed, and empty where there is none.

    `note` says why a value was not measured, or why it differs from the published one.
    """

    table: str
    row: str
    column: str
    published: str = ""
    measured: str = ""
    note: str = ""


def side_by_side(
    name: str,
    caption: str,
    cells: Sequence[Cell],
    labels: Mapping[str, str] | None = None,
    label: str = "",
) -> Table:
    """A published and a measured line for each row, then the notes. `labels` names row and column ids."""
    names = {**domains.LABELS, **(labels or {})}
    columns = list(dict.fromkeys(cell.column for cell in cells))
    lines = []
    for row in dict.fromkeys(cell.row for cell in cells):
        for source in ("published", "measured"):
            values = {cell.column: getattr(cell, source) for cell in cells if cell.row == row}
            if any(values.values()) or (source == "measured" and any(cell.measured for cell in cells)):
                lines.append([names.get(row, row), source, *(values.get(column, "") for column in columns)])
    header = ["Domain", "Source", *(names.get(column, column) for column in columns)]
    return Table(
        name, caption, pd.DataFrame(lines, columns=header), notes(cells, labels), label, grouped=True
    )


def notes(cells: Sequence[Cell], labels: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """Each distinct note once, after the cells that it is about."""
    names = {**domains.LABELS, **(labels or {})}
    distinct = dict.fromkeys(cell.note for cell in cells if cell.note)
    return tuple(": ".join(filter(None, [_places(note, cells, names), note])) for note in distinct)


def _places(note: str, cells: Sequence[Cell], names: Mapping[str, str]) -> str:
    """Whole rows or columns are named as such, and the whole table not at all."""

    def named(ids: Iterable[str]) -> str:
        return ", ".join(names.get(id, id) for id in dict.fromkeys(ids))

    noted = [cell for cell in cells if cell.note == note]
    others = [cell for cell in cells if cell.note != note]
    if not others:
        return ""
    for axis in (attrgetter("row"), attrgetter("column")):
        if set(map(axis, noted)).isdisjoint(map(axis, others)):
            return named(map(axis, noted))
    rows_by_columns = defaultdict(list)
    for row in dict.fromkeys(cell.row for cell in noted):
        rows_by_columns[named(cell.column for cell in noted if cell.row == row)].append(row)
    return "; ".join(f"{named(rows)} ({columns})" for columns, rows in rows_by_columns.items())


def published_cells(table: str | None = None) -> list[Cell]:
    """The cells of one table, or of all, in the paper's order and with nothing measured yet."""
    return [cell for cell in _read().values() if table in (None, cell.table)]


def published_value(table: str, row: str, column: str) -> str:
    """What the paper prints in a cell (a number, or OOM); empty if it has no such cell."""
    cell = _read().get((table, row, column))
    return cell.published if cell else ""


@cache
def _read() -> dict[tuple[str, str, str], Cell]:
    with (BUNDLE / "data" / "published.csv").open(encoding="utf-8", newline="") as rows:
        return {(row["table"], row["row"], row["column"]): Cell(**row) for row in csv.DictReader(rows)}
