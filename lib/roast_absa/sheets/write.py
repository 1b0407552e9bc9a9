"""CSV, TSV, xlsx and Parquet, written a row at a time. No text turns into a formula or a link."""

import csv
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import Any

from roast_absa.errors import RoastError
from roast_absa.sheets.cells import MAX_CELL, cell_text, guarded

TABLES = (".csv", ".tsv", ".xlsx", ".parquet")
MAX_ROWS = 1_048_576

WriteRow = Callable[[Iterable[Any]], object]

_PARQUET_ROWS = 8192
_PLAIN_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,9})(\.([0-9]{0,3}[1-9]|0))?")
_ISO_DATE = re.compile(r"(19[1-9]|2\d\d)\d-\d\d-\d\d( \d\d:\d\d:\d\d)?")


@contextmanager
def writer(path: Path, columns: Iterable[str], types: Mapping[str, Any] | None = None) -> Iterator[WriteRow]:
    """Yield a function that writes a row, in the format of the extension.

    `types` gives the Arrow type, or its name, of each Parquet column that is not text.
    """
    kind = path.suffix.lower()
    if kind == ".xlsx":
        with workbook(path) as book:
            yield add_worksheet(book, "Reviews", columns)
    elif kind == ".parquet":
        with _parquet(path, list(columns), types or {}) as write_row:
            yield write_row
    else:
        with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
            rows = csv.writer(file, delimiter="\t" if kind == ".tsv" else ",")
            rows.writerow(map(guarded, columns))
            yield lambda cells: rows.writerow(map(guarded, cells))


def check_fits(path: Path, rows: int = 0, characters: int = 0) -> None:
    """Raise an error if `path` is a workbook, and a sheet cannot hold so many rows or so long a cell."""
    if path.suffix.lower() == ".xlsx" and (rows >= MAX_ROWS or characters > MAX_CELL):
        limit = f"{MAX_ROWS:,} rows" if rows >= MAX_ROWS else f"{MAX_CELL:,} characters in a cell"
        raise RoastError(f"{path.name} would exceed Excel's {limit}. Write CSV, Parquet or JSONL instead.")


@contextmanager
def workbook(path: Path) -> Iterator[Any]:
    """An `xlsxwriter.Workbook` whose rows go to the disk as they are written, so they must come in order."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    try:
        with (
            tempfile.TemporaryDirectory(prefix="roast-") as scratch,
            xlsxwriter.Workbook(
                str(path), {"constant_memory": True, "use_zip64": True, "tmpdir": scratch}
            ) as book,
        ):
            yield book
    except FileCreateError as error:
        raise OSError(str(error)) from None


def add_worksheet(book: Any, title: str, columns: Iterable[str]) -> WriteRow:
    """Add a sheet with a header that stays in view, and return a function that writes its next row.

    Text that spells a plain number or an ISO date becomes one, so that it can be sorted and summed.
    """
    path = Path(book.filename)
    sheet, numbers, header = book.add_worksheet(title), count(1), list(columns)
    bold, day, moment = map(
        book.add_format, ({"bold": True}, {"num_format": "yyyy-mm-dd"}, {"num_format": "yyyy-mm-dd hh:mm:ss"})
    )

    def write_text(row: int, column: int, text: str, *look: Any) -> None:
        if len(text) > MAX_CELL:
            check_fits(path, characters=len(text))
        if text.startswith("<r>"):  # XlsxWriter would take it for markup, and not escape it.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], *look)
        elif text:
            sheet.write_string(row, column, text, *look)

    def write_row(cells: Iterable[Any]) -> None:
        row = next(numbers)
        check_fits(path, rows=row)
        for column, value in enumerate(map(_excel_value, cells)):
            if isinstance(value, str):
                write_text(row, column, value)
            elif isinstance(value, date):
                sheet.write_datetime(row, column, value, moment if isinstance(value, datetime) else day)
            else:
                sheet.write(row, column, value)

    sheet.freeze_panes(1, 0)
    sheet.set_column(0, max(len(header) - 1, 0), 18)
    for column, name in enumerate(header):
        write_text(0, column, _whole(name), bold)
    return write_row


def _excel_value(value: object) -> str | float | date:
    if isinstance(value, int | float) and abs(value) < 1e15:
        return value
    text = _whole(cell_text(value))
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text)
    if match := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            return (datetime if match[2] else date).fromisoformat(text)
    return text


def _whole(text: str) -> str:
    """JSON can hold half of a character, which no other format can."""
    return text.encode(errors="backslashreplace").decode()


@contextmanager
def _parquet(path: Path, columns: Sequence[str], types: Mapping[str, Any]) -> Iterator[WriteRow]:
    import pyarrow as pa
    from pyarrow import parquet

    schema = pa.schema([(_whole(name), types.get(name, "string")) for name in columns])
    is_text = [name not in types for name in columns]
    rows: list[list[Any]] = []

    def flush() -> None:
        values = ([row[at] for row in rows] for at in range(len(columns)))
        file.write_table(pa.table(list(map(pa.array, values, schema.types)), schema=schema))
        rows.clear()

    def write_row(cells: Iterable[Any]) -> None:
        pairs = zip(cells, is_text, strict=True)
        rows.append([_whole(cell_text(cell)) if text and cell is not None else cell for cell, text in pairs])
        if len(rows) == _PARQUET_ROWS:
            flush()

    with parquet.ParquetWriter(path, schema) as file:
        yield write_row
        flush()
