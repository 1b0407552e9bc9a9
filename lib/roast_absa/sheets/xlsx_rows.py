"""The rows of an Excel workbook, with each cell as text."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import chain
from pathlib import Path
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from roast_absa.errors import InputError
from roast_absa.sheets import layout, names
from roast_absa.sheets.cells import filled, is_prose
from roast_absa.sheets.table import Record, Spool, Table, quoted, repeated

MAX_UNPACKED_BYTES = 2**30
# XML parsers raise subclasses of SyntaxError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, ValueError, TypeError, IndexError)


def read(
    place: str,
    path: Path,
    scratch: IO[bytes],
    sheets: Sequence[str],
    wanted: Sequence[str],
    header: int | None,
) -> list[Table]:
    """The worksheets asked for, or else the only visible one that may hold reviews."""

    def table(sheet: Any) -> Table:
        found = Table(place, Spool(scratch), sheet.title)
        layout.read(found, _records(place, sheet), wanted, header, separated=False)
        return found

    with _worksheets(place, path) as every:
        if sheets:
            tables = [table(every[title]) for title in dict.fromkeys(_find(place, every, s) for s in sheets)]
        else:
            visible = [sheet for sheet in every.values() if sheet.sheet_state == "visible"]
            tables = [table(_only(place, visible, wanted))]
    if others := [title for title in every if title not in [read.worksheet for read in tables]]:
        tables[-1].notes.append(f"Sheets not read: {quoted(others)}. --sheet chooses the sheets.")
    return tables


def _find(place: str, titles: Collection[str], name: str) -> str:
    if (title := names.find_column(titles, name)) is None:
        raise InputError(place, None, f"no sheet {name!r}. The sheets are {quoted([*titles])}.")
    return title


def _only(place: str, sheets: list[Any], wanted: Sequence[str]) -> Any:
    if len(sheets) == 1:
        return sheets[0]
    heads = {sheet: layout.head(_records(place, sheet)) for sheet in sheets}
    cells = {sheet: [filled(row) for _, row in head if filled(row)] for sheet, head in heads.items()}
    found = [sheet for sheet, rows in cells.items() if _may_hold_reviews(rows, wanted)]
    found = found or [sheet for sheet, rows in cells.items() if rows] or sheets[:1]
    if len(found) == 1:
        return found[0]
    titles = [sheet.title for sheet in found]
    problem = (
        f"the sheets {quoted(titles)} may each hold reviews. Name one with --sheet, or read them all with"
    )
    raise InputError(place, None, f"{problem} {repeated('--sheet', titles)}.")


def _may_hold_reviews(rows: list[list[str]], wanted: Sequence[str]) -> bool:
    """Whether a sheet has the columns asked for or, if none were, is more than figures or a cover note."""
    top = [cell for row in rows[: layout.HEADER_ROWS] for cell in row]
    if wanted:
        return any(names.find_column(top, name) for name in wanted)
    return len(rows) > 1 and (any(map(names.is_usual, top)) or any(map(is_prose, chain(*rows[1:]))))


@contextmanager
def _worksheets(place: str, path: Path) -> Iterator[dict[str, Any]]:
    """The worksheets by name. Formulas give the value that was saved with them."""
    with _reporting_damage(place), zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            problem = "is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV."
            raise InputError(place, None, problem)
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(place, None, "the workbook unpacks to over 1 GiB. Save it as CSV.")
    with path.open("rb") as file, warnings.catch_warnings(action="ignore", category=UserWarning):
        with _reporting_damage(place):
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        with closing(book):
            yield {sheet.title: sheet for sheet in book.worksheets}


def _records(place: str, worksheet: Any) -> Iterator[Record]:
    """Each row of a worksheet, up to its last cell that holds a value."""
    worksheet.reset_dimensions()  # Some programs state too small a size, which would drop rows.
    with _reporting_damage(place):
        for number, row in enumerate(worksheet.iter_rows(), 1):
            cells = [_text(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            yield number, cells


def _text(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case str(text):
            return str(unescape(text))
        case bool(truth):
            return str(truth).upper()
        case int(number) if re.fullmatch("00+", cell.number_format or ""):
            return str(number).zfill(len(cell.number_format))
        case datetime() as moment if moment.time() == time():
            return moment.date().isoformat()
    return str(cell.value)


@contextmanager
def _reporting_damage(place: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        problem = f"the workbook is damaged ({error}). Save it again."
        raise InputError(place, None, problem) from None
