"""A number that the paper prints beside our measurement of it, and tables made of such pairs."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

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
            if source == "measured" or any(values.values()):
                lines.append([names.get(row, row), source, *(values.get(column, "") for column in columns)])
    header = ["Domain", "Source", *(names.get(column, column) for column in columns)]
    return Table(
        name, caption, pd.DataFrame(lines, columns=header), notes(cells, labels), label, grouped=True
    )


def notes(cells: Iterable[Cell], labels: Mapping[str, str] | None = None) -> tuple[str, ...]:
    """Each distinct note once, after the cells that it is about."""
    names = {**domains.LABELS, **(labels or {})}
    about: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        if cell.note:
            about[cell.note][names.get(cell.row, cell.row)].append(names.get(cell.column, cell.column))
    return tuple(f"{_places(rows)}: {note}" for note, rows in about.items())


def _places(columns_by_row: Mapping[str, list[str]]) -> str:
    rows_by_columns = defaultdict(list)
    for row, columns in columns_by_row.items():
        rows_by_columns[", ".join(columns)].append(row)
    return "; ".join(f"{', '.join(rows)} ({columns})" for columns, rows in rows_by_columns.items())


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
