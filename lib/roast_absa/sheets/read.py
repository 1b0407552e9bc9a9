"""Files of reviews, opened as one sheet of rows."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Unpack

from roast_absa.errors import InputError, RoastError
from roast_absa.sheets import names, sources, text_columns
from roast_absa.sheets.cells import cell_text
from roast_absa.sheets.table import Layout, Row, Sheet, Table, joined

#: One file or several. "-" is standard input.
Sources = Path | str | Iterable[Path | str]


def paths(source: Sources) -> list[Path]:
    return [Path(source)] if isinstance(source, Path | str) else [Path(path) for path in source]


@contextmanager
def open_sheet(
    source: Sources,
    column: str | Sequence[str] | None = None,
    worksheet: str | Sequence[str] | None = None,
    **layout: Unpack[Layout],
) -> Iterator[Sheet]:
    """Read the files once, so that a fault shows before any work is done, and then stream their rows.

    A row with an empty review keeps its place. Several files or worksheets follow one another, and a
    column `file` or `sheet` is added to tell them apart.
    """
    wanted, files = _several(column), paths(source)
    if not files:
        raise RoastError("No file of reviews was named.")
    with tempfile.TemporaryFile() as scratch:
        chosen = []
        for path in files:
            for table in sources.tables(path, scratch, wanted, _several(worksheet), layout):
                table.spool.flush()
                chosen.append((table, _text_columns(table, wanted)))
        if not any(columns for _, columns in chosen):
            raise InputError(", ".join(table.name for table, _ in chosen), None, "holds no reviews.")
        yield _sheet(chosen)


def _several(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _text_columns(table: Table, wanted: Sequence[str]) -> list[str]:
    columns = text_columns.choose(table, wanted) if table.spool.count and table.samples else []
    for column in columns:
        if column in table.faults:
            raise InputError(table.name, *table.faults[column])
    return columns


def _sheet(chosen: list[tuple[Table, list[str]]]) -> Sheet:
    read = [(table, columns) for table, columns in chosen if columns]
    tables = [table for table, _ in read]
    theirs = list(dict.fromkeys(name for table in tables for name in table.samples))
    places: dict[str, list[str | None]] = {
        "file": [table.file for table in tables],
        "sheet": [table.worksheet for table in tables],
    }
    added = {names.free_name(name, "input_", theirs): at for name, at in places.items() if len(set(at)) > 1}

    def rows() -> Iterator[Row]:
        numbers = count(1)
        for position, (table, columns) in enumerate(read):
            id_column = names.id_column(table.samples)
            place = {name: at[position] for name, at in added.items()}
            for (line, cells), number in zip(map(table.unpack, table.spool), numbers, strict=False):
                # A bare number in place of a missing id could be another row's id.
                id = str(number) if id_column is None else cell_text(cells.get(id_column)) or f"row-{number}"
                text, parts = joined(cells, columns)
                yield Row(line, id, text, cells | place if place else cells, parts)

    first, texts = read[0]
    return Sheet(
        columns=[*theirs, *added],
        column=max(reversed(texts), key=lambda name: not names.is_title(name)),
        count=sum(table.spool.count for table in tables),
        rows=rows(),
        text_columns=list(dict.fromkeys(name for _, columns in read for name in columns)),
        account="\n".join(
            table.account(columns) if columns else f"{table.name} holds no reviews."
            for table, columns in chosen
        ),
        name=", ".join(dict.fromkeys(table.file for table in tables)),
        types={
            name: kind
            for name, kind in first.types.items()
            if all(table.types.get(name) == kind for table in tables)
        },
        longest=max(table.longest for table in tables),
    )
