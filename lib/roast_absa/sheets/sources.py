"""From a file, a folder or standard input to its tables. The content tells the format; a name only helps."""

import gzip
import re
import sys
import tempfile
import zlib
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import IO

from roast_absa.errors import InputError, RoastError
from roast_absa.formats import lines
from roast_absa.sheets import csv_rows, keyed_rows
from roast_absa.sheets.table import STANDARD_STREAM, Layout, Spool, Table

MAX_STREAMED_BYTES = 16 * 2**30

_CSV, _JSON_LINES = (".csv", ".tsv"), (".jsonl", ".ndjson")
_TEXT = (*_CSV, *_JSON_LINES, ".json", ".txt", "")
_JSON_START = re.compile(r'\s*(\{\s*("|$)|\[\s*([{"\]]|$))')
_GZIP, _ZIP, _PARQUET, _OLD_OFFICE = b"\x1f\x8b\x08", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
_FORMATS = "Reviews are read from .csv, .tsv, .xlsx, .parquet, .json, .jsonl and .txt, also packed as .gz."


def name(path: Path) -> str:
    """A source as messages call it."""
    return "standard input" if path == STANDARD_STREAM else str(path)


def tables(
    source: Path, scratch: IO[bytes], wanted: Sequence[str], sheets: Sequence[str], given: Layout
) -> list[Table]:
    """Read a source to its end, setting its rows aside in `scratch`."""
    table = Table(name(source), Spool(scratch))
    ending = Path(source.name.lower().removesuffix(".gz")).suffix
    with ExitStack() as stack:
        path = _unpacked(source, stack)
        mark = _PARQUET if path.is_dir() else _mark(path)
        if mark == _ZIP:
            from roast_absa.sheets import xlsx_rows

            return xlsx_rows.read(table.file, path, scratch, sheets, wanted, given.get("header"))
        if sheets:
            raise InputError(table.file, None, "only an .xlsx file has sheets to choose from.")
        if mark == _PARQUET:
            keyed_rows.read_parquet(table, path)
        elif mark == _OLD_OFFICE:
            problem = "is an old .xls workbook, or has a password. Save it as .xlsx without one, or as CSV."
            raise InputError(table.file, None, problem)
        elif ending in (".xlsx", ".parquet"):
            raise InputError(table.file, None, f"is not an {ending} file, whatever its name says.")
        elif ending in _TEXT:
            _read_text(table, path, ending, wanted, given)
        else:
            raise InputError(table.file, None, f"{ending} files are not read. {_FORMATS}")
    return [table]


def _mark(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4)


def _unpacked(source: Path, stack: ExitStack) -> Path:
    """A path whose plain bytes can be read more than once. Pipes and gzip go through a scratch file."""

    def copied(stream: IO[bytes] | gzip.GzipFile) -> Path:
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="roast-")), "input")
        with copy.open("wb") as file:
            while block := stream.read(2**20):
                file.write(block)
                if file.tell() > MAX_STREAMED_BYTES:
                    raise InputError(name(source), None, "holds over 16 GiB. Split it into several files.")
        return copy

    if source == STANDARD_STREAM:
        path = copied(sys.stdin.buffer)
    elif source.is_dir():
        if not any(source.rglob("*.parquet")):
            raise InputError(source, None, "is a folder without Parquet files. Name the files in it.")
        return source
    elif not source.exists():
        raise InputError(source, None, "no such file.")
    else:
        path = source if source.is_file() else copied(stack.enter_context(source.open("rb")))
    if not _mark(path).startswith(_GZIP):
        return path
    try:
        return copied(stack.enter_context(gzip.open(path)))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(name(source), None, f"the gzip file is damaged or cut short ({error}).") from None


def _read_text(table: Table, path: Path, ending: str, wanted: Sequence[str], given: Layout) -> None:
    encoding = given.get("encoding") or lines.encoding(path)
    if not encoding.lower().startswith(("utf", "ascii")) and not given.get("encoding"):
        table.notes.append(f"The text is not UTF-8, and was read as {encoding}. --encoding names another.")
    with closing(_lines(table.file, path, encoding)) as rest:
        first = next(rest, "")
        source = chain([first], rest)
        if ending in (".json", *_JSON_LINES) or (ending in ("", ".txt") and _JSON_START.match(first)):
            keyed_rows.read_json(table, source, by_line=ending in _JSON_LINES)
        else:
            csv_rows.read(table, source, wanted, given, is_csv=ending in _CSV)


def _lines(place: str, path: Path, encoding: str) -> Generator[str, None, None]:
    """Every line, without a byte order mark. Files that were joined have several."""
    try:
        yield from (line.removeprefix("\ufeff") for line in lines.text_lines(path, encoding))
    except InputError as error:
        raise InputError(place, error.line, error.problem) from None
    except LookupError:
        raise RoastError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
