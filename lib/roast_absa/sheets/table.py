"""A table as it was read, the account of its rows, and the reviews that commands get from it."""

import os
import pickle
import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, NamedTuple, TypedDict

from roast_absa.reviews import Quad, Span
from roast_absa.sheets.cells import cell_text
from roast_absa.sheets.names import has_opinions
from roast_absa.wording import counted, listed, remarks

#: Stands for standard input or standard output.
STANDARD_STREAM = Path("-")
MAX_COLUMNS = 16_384
#: A column is judged by this many different values.
_SAMPLE_VALUES = 200

#: The line that a row starts on, and its cells in order.
Record = tuple[int, list[str]]


class Layout(TypedDict, total=False):
    """What settles a file that has two readings. Each is found from the file if it is not given."""

    #: The line of the column names, or 0 if there is none.
    header: int | None
    #: One character, "tab", or "none" for a file of one column.
    separator: str | None
    #: Whether quotation marks enclose cells, or are only text.
    quotes: bool | None
    encoding: str | None


class Options(Layout, total=False):
    """All that `open_sheet` takes beside the files."""

    column: str | Sequence[str] | None
    worksheet: str | Sequence[str] | None


class Part(NamedTuple):
    """Where a column's cell stands in the text of a review."""

    column: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Row:
    """A review with everything else in its row. Without a column of ids, rows count from "1"."""

    line: int
    id: str
    text: str
    #: Strings, except that JSON and Parquet keep their values. A column may be left out.
    cells: dict[str, Any]
    parts: tuple[Part, ...] = ()

    @property
    def has_quads(self) -> bool:
        """Whether this is a labelled review in the project's JSON."""
        return isinstance(quads := self.cells.get("quads"), list) and bool(quads)


@dataclass(frozen=True)
class Sheet:
    """Open files. `text_columns` hold the reviews, `column` is the main one, and `count` counts `rows`."""

    columns: list[str]
    column: str
    count: int
    rows: Iterator[Row]
    text_columns: list[str] = field(default_factory=list)
    #: What was read and what was left out, in sentences to print.
    account: str = ""
    #: The files, as a message names them.
    name: str = ""
    #: The Arrow type, or its name, of each column that is not text.
    types: dict[str, Any] = field(default_factory=dict)
    #: The most characters in one cell.
    longest: int = 0

    def __post_init__(self) -> None:
        if not self.text_columns:
            self.text_columns.append(self.column)


def joined(cells: Mapping[str, Any], columns: Sequence[str]) -> tuple[str, tuple[Part, ...]]:
    """The review that these columns make, one a line, and where each that is not blank stands in it."""
    texts = {column: cell_text(cells.get(column)) for column in columns}
    texts = {column: text for column, text in texts.items() if text.strip()} or dict([texts.popitem()])
    parts, start = [], 0
    for column, text in texts.items():
        parts.append(Part(column, start, start + len(text)))
        start += len(text) + 1
    return "\n".join(texts.values()), tuple(parts)


def shifted(quad: Quad, by: int) -> Quad:
    """A quad with its offsets moved, as from one cell to the joined review."""
    target, opinion = (
        span and Span(span.text, tuple((start + by, end + by) for start, end in span.spans))
        for span in (quad.target, quad.opinion)
    )
    return replace(quad, target=target, opinion=opinion)


@dataclass
class Sample:
    """The first different texts of a column, and how many filled cells it took to meet them."""

    values: dict[str, None] = field(default_factory=dict)
    cells: int = 0

    def add(self, cell: str) -> None:
        if len(self.values) < _SAMPLE_VALUES and (text := cell.strip()):
            self.values[text if len(text) < 300 else text[:200] + text[-100:]] = None
            self.cells += 1

    @property
    def variety(self) -> float:
        return len(self.values) / max(self.cells, 1)


class Spool:
    """Rows set aside in a scratch file, so that a table is parsed once and yet checked before it is used."""

    _BATCH = 256

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._batch: list[Any] = []
        self._starts: list[int] = []
        self.count = 0

    def append(self, row: Any) -> None:
        self._batch.append(row)
        self.count += 1
        if len(self._batch) == self._BATCH:
            self.flush()

    def flush(self) -> None:
        self._starts.append(self._file.seek(0, os.SEEK_END))
        pickle.dump(self._batch, self._file)
        self._batch = []

    def __iter__(self) -> Iterator[Any]:
        self.flush()
        for start in self._starts:
            self._file.seek(start)
            yield from pickle.load(self._file)


@dataclass
class Table:
    """One file or worksheet, read to its end. Each of its rows is in `spool`, the header, or `left_out`."""

    file: str
    spool: Spool
    worksheet: str | None = None
    #: Turns an item of the spool into a line and its values by column.
    unpack: Callable[[Any], tuple[int, dict[str, Any]]] = lambda item: item
    #: Every column, in order.
    samples: dict[str, Sample] = field(default_factory=dict)
    unnamed: set[str] = field(default_factory=set)
    types: dict[str, Any] = field(default_factory=dict)
    longest: int = 0
    #: The line of the column names: 0 without any, and None where each row names its own, as in JSON.
    header: int | None = None
    left_out: defaultdict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    #: By column, the line and the problem that stop the reading if that column holds the reviews.
    faults: dict[str, tuple[int, str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.file if self.worksheet is None else f"{self.file}, sheet {self.worksheet!r}"

    def account(self, text_columns: Sequence[str]) -> str:
        """What became of every row and column."""
        skipped = sum(map(len, self.left_out.values()))
        noun = "opinion row" if has_opinions(self.samples) else "review"  # A review may have several.
        terms = [counted(self.spool.count, noun)]
        terms += [f"the header (line {self.header})"] if self.header else []
        terms += [f"{skipped:,} left out"] if skipped else []
        rows = counted(self.spool.count + bool(self.header) + skipped, "row")
        others = [name for name in self.samples if name not in text_columns]
        lines = [f"The text is in {_columns(text_columns)}."]
        lines += [f"Not read as text: {_columns(others)}."] if others else []
        lines += [f"Left out as {remark}." for remark in remarks(self.left_out, "line ")]
        no_header = ", with no header" if self.header == 0 else ""
        return "\n  ".join([f"{self.name} has {rows}: {listed(terms)}{no_header}.", *lines, *self.notes])


def quoted(names: Sequence[str], most: int = 30) -> str:
    """Names as a message lists them."""
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return listed([*(repr(name[:80]) for name in names[:most]), *more])


def repeated(option: str, values: Sequence[str]) -> str:
    """An option once for each value, as it is typed."""
    return " ".join(f"{option} {shlex.quote(value)}" for value in values)


def _columns(names: Sequence[str]) -> str:
    return f"{'column' if len(names) == 1 else 'columns'} {quoted(names, 8)}"
