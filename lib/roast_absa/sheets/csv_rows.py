"""The rows of a CSV or TSV file, whichever separator it was saved with."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Literal

from roast_absa.errors import InputError
from roast_absa.formats import lines
from roast_absa.sheets import layout
from roast_absa.sheets.layout import Record

_SEPARATORS = ",;\t|"
#: Stands for the separator of a file with one column, whose commas are part of the text.
_NO_SEPARATOR = "\x1f"


@dataclass(frozen=True)
class Dialect:
    """How a file separates and quotes its cells."""

    separator: str
    space_follows: bool = False
    quoted: bool = True


def text_lines(path: Path) -> Iterator[str]:
    """Every line of a UTF-8 file, with its line end as saved."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(lines.MAX_LINE_BYTES + 1), ""), 1):
                if len(line) > lines.MAX_LINE_BYTES:
                    raise InputError(path, number, f"the line is over {lines.MAX_LINE_BYTES // 2**20} MiB.")
                yield line
    except UnicodeDecodeError:
        deque(lines.numbered(path, "utf-8"), 0)  # Raises an error that names the line.
        raise


def records(path: Path, dialect: Dialect, *, strict: bool = True) -> Iterator[Record]:
    """Each row. Excel's first line `sep=;` counts as an empty one."""
    csv.field_size_limit(max(csv.field_size_limit(), lines.MAX_LINE_BYTES))
    source = text_lines(path)
    first = next(source, "")
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE
    reader = csv.reader(
        chain(["" if re.fullmatch(r'"?sep=."?\s*', first) else first], source),
        delimiter=dialect.separator,
        skipinitialspace=dialect.space_follows,
        quoting=quoting,
        strict=strict,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            path,
            line,
            f"a quotation mark in this row is not closed where its cell ends ({error}). "
            'Put the whole cell in quotes, and write "" for a quotation mark inside it.',
        ) from None


def dialect_of(path: Path, column: str | None) -> Dialect:
    """The dialect under which the header names the text column and the most rows are as wide as it."""
    fits = {separator: _fit(path, separator, column) for separator in _NO_SEPARATOR + _SEPARATORS}
    dialect = Dialect(max(fits, key=fits.__getitem__))
    rows = layout.head(records(path, dialect, strict=False))
    names = layout.header(rows, column)[1] if rows else []
    if len(names) > 1 and all(name.startswith(" ") for name in names[1:]):
        return replace(dialect, space_follows=True)
    return replace(dialect, quoted=False) if dialect.separator == "\t" and _is_raw_tsv(path) else dialect


def _fit(path: Path, separator: str, column: str | None) -> tuple[bool, float]:
    try:
        rows = layout.head(records(path, Dialect(separator, space_follows=True), strict=False))
    except InputError:
        return False, -1  # Reading the file reports the fault, if it is one under the right separator too.
    line, names = layout.header(rows, column) if rows else (0, [])
    widths = [len(cells) for start, cells in rows if start >= line]
    is_table = widths and widths[0] > 1 and not _is_punctuation(path, separator)
    agreement = widths.count(widths[0]) / len(widths) if is_table else 0
    return layout.names_text(names, column), agreement


def _is_punctuation(path: Path, separator: str) -> bool:
    """Whether the file opens with a sentence in which the separator is only ever followed by a space."""
    first = next(text_lines(path), "").strip()
    return layout.is_sentence(first) and first.count(separator) == first.count(separator + " ") > 0


def _is_raw_tsv(path: Path) -> bool:
    """Whether quotation marks are just text, as in database dumps: they do not pair up, but tabs agree."""
    try:
        deque(records(path, Dialect("\t")), 0)
    except InputError:
        return len({line.count("\t") for line in text_lines(path) if line.strip()}) == 1
    return False
