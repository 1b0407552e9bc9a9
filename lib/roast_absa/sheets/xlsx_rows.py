"""The rows of an Excel workbook, with each cell as text."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from roast_absa.errors import InputError
from roast_absa.sheets.layout import Record

MAX_UNPACKED_BYTES = 2**30
# XML parsers raise subclasses of SyntaxError.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, SyntaxError, ValueError, TypeError, IndexError)


@contextmanager
def worksheets(path: Path) -> Iterator[dict[str, Any]]:
    """The visible worksheets by name. Formulas give the value that was saved with them."""
    with _reporting_damage(path), zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(path, None, "the workbook unpacks to over 1 GiB. Save it as CSV.")
    with _reporting_damage(path), warnings.catch_warnings(action="ignore", category=UserWarning):
        book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    with closing(book):
        yield {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def records(path: Path, worksheet: Any) -> Iterator[Record]:
    """Each row of a worksheet, up to its last cell that holds a value."""
    worksheet.reset_dimensions()  # Some programs state too small a size, which would drop rows.
    with _reporting_damage(path):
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
def _reporting_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        problem = f"not an .xlsx workbook, or damaged or protected by a password ({error}). Save it again."
        raise InputError(path, None, problem) from None
