"""The rows of a text file: cells between separators, or one review a line."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from roast_absa.errors import InputError, RoastError
from roast_absa.formats import lines
from roast_absa.sheets import layout, names
from roast_absa.sheets.cells import filled, is_number, is_prose, unguarded
from roast_absa.sheets.table import Layout, Record, Table

_SEPARATORS = "\t;|,"
#: Stands for the separator of a file with one column, whose commas are part of the text.
_NO_SEPARATOR = "\x1f"
_SPELLINGS = {"tab": "\t", r"\t": "\t", "none": _NO_SEPARATOR}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_HEAD_LINES = 1000


@dataclass(frozen=True)
class _Dialect:
    """How a file separates its cells, and how well its first rows bear that out."""

    separator: str = _NO_SEPARATOR
    width: int = 1
    space_follows: bool = False
    has_names: bool = False
    agreement: float = 0


def read(table: Table, source: Iterator[str], wanted: Sequence[str], given: Layout, *, is_csv: bool) -> None:
    """Fill a table from a file's lines. Unless it `is_csv`, it is a table only if it looks like one."""
    csv.field_size_limit(max(csv.field_size_limit(), lines.MAX_LINE_BYTES))
    head = list(islice(source, _HEAD_LINES))
    separator, header = given.get("separator"), given.get("header")
    if hint := _EXCEL_HINT.fullmatch("".join(head[:1])):
        head[0], separator = "\n", separator or hint[1]
    dialect = _dialect(head, wanted, separator)
    if is_csv or header or _is_table(head, dialect, wanted, separator):
        records = _records(table.name, chain(head, source), dialect, given.get("quotes"))
    else:
        records, header = _plain_lines(chain(head, source)), 0
    layout.read(table, records, wanted, header, separated=True)


def _dialect(head: list[str], wanted: Sequence[str], separator: str | None) -> _Dialect:
    """The one that gives column names, or else rows of one width. Without either there is one column."""
    if separator is not None:
        separator = _SPELLINGS.get(separator.lower(), separator)
        if len(separator) != 1 or separator in '"\r\n':
            raise RoastError(f"The separator must be one character, tab or none, not {separator!r}.")
        return _fit(head, separator, wanted)
    fits = [_fit(head, separator, wanted) for separator in _SEPARATORS]
    best = max(fits, key=lambda fit: (fit.has_names, fit.agreement))
    return best if best.has_names or best.agreement >= 0.5 else _Dialect()


def _fit(head: list[str], separator: str, wanted: Sequence[str]) -> _Dialect:
    rows = _rough_rows(head, separator, space_follows=False)
    split = [cells for cells in rows if len(cells) > 1]
    if not split:
        return _Dialect(separator)

    def is_spaced(cells: list[str]) -> bool:
        return all(cell.startswith(" ") for cell in cells[1:] if cell)

    def has_names(cells: list[str]) -> bool:
        known = sum(names.is_known(cell) or bool(names.find_column(wanted, cell)) for cell in filled(cells))
        return known > is_spaced(cells) or (known > 0 and cells is split[0] and len(cells) == 2 * known)

    named = next(filter(has_names, split[: layout.HEADER_ROWS]), None)
    lead = named or split[0]
    # Before a space, a comma or a semicolon is punctuation, unless names or a number show otherwise.
    is_punctuation = separator in ",;" and not (is_spaced(lead) and (named or is_number(lead[0])))
    space_follows = is_spaced(lead) and any(lead[1:]) and not is_punctuation
    if space_follows:
        split = [cells for cells in _rough_rows(head, separator, space_follows=True) if len(cells) > 1]
    elif is_punctuation:
        split = [cells for cells in split if not cells[1].startswith(" ")]
    width, count = next(iter(Counter(map(len, split)).most_common(1)), (1, 0))
    agreeing = len(split) if separator == "\t" else count
    return _Dialect(separator, width, space_follows, named is not None, agreeing / len(rows))


def _rough_rows(head: list[str], separator: str, space_follows: bool) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(
        csv.Error
    ):  # Reading the file reports the fault, if it is one under the right separator too.
        reader = csv.reader(head, delimiter=separator, skipinitialspace=space_follows)
        rows += islice(filter(filled, reader), layout.HEAD_ROWS)
    return rows


def _is_table(head: list[str], dialect: _Dialect, wanted: Sequence[str], separator: str | None) -> bool:
    texts = filled(head)
    if not texts or lines.has_labels(texts[0]):
        return False
    is_named = names.is_usual(texts[0]) or any(name != "text" for name in wanted)
    # Lines of prose can have one comma each by chance.
    is_telling = dialect.separator != "," or dialect.width > 2 or is_number(texts[0].partition(",")[0])
    is_regular = dialect.agreement == 1 and len(texts) > 1 and is_telling
    return is_named or dialect.has_names or is_regular or (separator is not None and dialect.width > 1)


def _plain_lines(source: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(source, 1):
        line = line.rstrip("\r\n")
        text, marker, labels = line.rpartition("####[")
        # A line of ASQP or ASTE data: its labels are not part of the review.
        text = text if marker and labels.rstrip().endswith("]") else line
        yield number, [text] if text else []


def _records(place: str, source: Iterable[str], dialect: _Dialect, quotes: bool | None) -> Iterator[Record]:
    """Each row. A quotation mark that pairs with none is text, as long as the rows are clear without it."""
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for text in source:
            taken.append(text)
            yield text

    reader = csv.reader(
        noted(),
        delimiter=dialect.separator,
        skipinitialspace=dialect.space_follows,
        quoting=csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL,
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            rows = [_split(text, dialect) for text in taken]
            is_clear = dialect.separator == "\t" or (len(rows) == 1 and "expected after" in str(error))
            if quotes or not is_clear or any(len(row) != dialect.width for row in rows if row):
                raise InputError(place, line, _UNCLOSED) from None
            yield from enumerate(rows, line)
            continue
        if len(taken) > 1 and quotes is None and _are_rows(taken, dialect):
            raise InputError(place, line, _SWALLOWED.format(last=reader.line_num))
        yield line, [unguarded(cell) for cell in cells]


def _split(line: str, dialect: _Dialect) -> list[str]:
    text = line.rstrip("\r\n")
    return text.split(dialect.separator) if text else []


def _are_rows(taken: list[str], dialect: _Dialect) -> bool:
    """Whether each line of a record would pass for a row of its own."""
    first, *others = (cells for line in taken if (cells := _split(line, dialect)))
    return len(first) >= dialect.width > 1 and all(
        len(cells) >= dialect.width
        and (dialect.space_follows or not cells[1].startswith(" "))
        and (is_number(cells[0]), is_prose(cells[0])) == (is_number(first[0]), is_prose(first[0]))
        for cells in others
    )


_UNCLOSED = (
    "a quotation mark in this row is not closed where its cell ends. Give --no-quotes if quotation marks "
    'are only text in this file. Otherwise put the whole cell in quotes, with "" for a quotation mark in it.'
)
_SWALLOWED = (
    "a quotation mark opens here and closes on line {last}, so these lines may be one review or one each. "
    "Give --quotes for one review, or --no-quotes if quotation marks are only text in this file."
)
