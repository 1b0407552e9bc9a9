"""Files of unlabelled reviews, a row at a time: CSV, TSV, xlsx, JSONL, or text with one review a line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from roast_absa.errors import InputError
from roast_absa.formats import jsonl, lines
from roast_absa.sheets import csv_rows, layout
from roast_absa.sheets.layout import Record
from roast_absa.sheets.write import cell_text

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".jsonl", ".txt")
MAX_COLUMNS = 16_384

#: The line that a row starts on, and its values by column.
_Cells = tuple[int, dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Row:
    """A review with everything else in its row. Without a column of ids, rows count from "1"."""

    line: int
    id: str
    text: str
    #: Strings, except that JSONL keeps its JSON values and may leave a column out.
    cells: dict[str, Any]


@dataclass(frozen=True)
class Sheet:
    """An open file. `column` is the one of `columns` that holds the reviews, and `count` counts `rows`."""

    columns: list[str]
    column: str
    count: int
    rows: Iterator[Row]


@contextmanager
def open_sheet(path: Path | str, column: str | None = None, worksheet: str | None = None) -> Iterator[Sheet]:
    """Check the whole file, so that a fault shows before any work is done, and then stream its rows.

    A row with an empty review keeps its place. Blank lines at the end are not rows, and neither are wholly
    empty rows in a table of several columns.
    """
    path = Path(path)
    kind = path.suffix.lower()
    if not path.is_file():
        raise InputError(path, None, "is a folder, not a file." if path.is_dir() else "no such file.")
    if worksheet is not None and kind != ".xlsx":
        raise InputError(path, None, "only an .xlsx file has sheets to choose from.")
    with ExitStack() as stack:
        if kind == ".xlsx":
            from roast_absa.sheets import xlsx_rows

            found = stack.enter_context(xlsx_rows.worksheets(path))
            readers = {name: partial(xlsx_rows.records, path, sheet) for name, sheet in found.items()}
            yield _table(path, readers[_worksheet(path, readers, column, worksheet)], column, ragged=True)
        elif kind in (".jsonl", ".ndjson"):
            yield _json_lines(path, column)
        elif kind in (".csv", ".tsv") or (kind == ".txt" and _has_header(path, column)):
            yield _table(path, partial(csv_rows.records, path, csv_rows.dialect_of(path, column)), column)
        elif kind == ".txt":
            yield _sheet(path, ["text"], "text", partial(_plain_lines, path))
        else:
            raise InputError(path, None, f"reviews are read from {', '.join(EXTENSIONS)}. Save it as one.")


def _sheet(path: Path, names: list[str], column: str, read: Callable[[], Iterable[_Cells]]) -> Sheet:
    count = sum(1 for _ in read())
    if not count:
        raise InputError(path, None, "holds no reviews.")
    id_column = layout.id_column(names)

    def rows() -> Iterator[Row]:
        for number, (line, cells) in enumerate(read(), 1):
            # A bare number in place of a missing id could be another row's id.
            id = str(number) if id_column is None else cell_text(cells.get(id_column)) or f"row-{number}"
            yield Row(line, id, cell_text(cells.get(column)), cells)

    return Sheet(names, column, count, rows())


def _text_column(path: Path, names: list[str], rows: list[list[str]], column: str | None) -> str:
    values = {name: [row[at] for row in rows if at < len(row)] for at, name in enumerate(names)}
    try:
        return layout.text_column(values, column)
    except ValueError as error:
        raise InputError(path, None, str(error)) from None


def _layout(path: Path, head: list[Record], column: str | None) -> tuple[Record, str]:
    """The header of a table, and the name of its text column."""
    if not head:
        raise InputError(path, None, "holds no reviews.")
    start, header = layout.header(head, column)
    body = [cells for line, cells in head if line > start]
    width = len(header) or max(map(len, body))
    if width > MAX_COLUMNS:
        raise InputError(path, start or None, f"the table has over {MAX_COLUMNS:,} columns.")
    if not header and width == 1 and column is None:
        return (0, ["text"]), "text"
    return (start, header or [""] * width), _text_column(
        path, layout.unique_names(header, width), body, column
    )


def _table(
    path: Path, read: Callable[[], Iterable[Record]], column: str | None, ragged: bool = False
) -> Sheet:
    """Unless it is `ragged`, a row wider than the header is a fault: a separator has cut a cell in two."""
    (start, header), column = _layout(path, layout.head(read()), column)
    used = {at for at, name in enumerate(header) if name.strip()}
    for line, cells in read():
        if line > start:
            used.update(at for at, cell in enumerate(cells) if at not in used and cell.strip())
            if not ragged and layout.filled(cells[len(header) :]):
                problem = f"this row has {len(cells)} cells, but the table has {len(header)} columns."
                raise InputError(path, line, f"{problem} Put quotes around a cell that holds the separator.")
    names = layout.unique_names(header, max(len(header), max(used, default=0) + 1))
    kept = {at: names[at] for at in sorted(used)}

    def body() -> Iterator[_Cells]:
        below = (record for record in read() if record[0] > start)
        records = _trimmed(below) if len(kept) == 1 else (r for r in below if layout.filled(r[1]))
        for line, cells in records:
            yield line, {name: cells[at] if at < len(cells) else "" for at, name in kept.items()}

    return _sheet(path, list(kept.values()), column, body)


def _trimmed(records: Iterable[Record]) -> Iterator[Record]:
    """The rows of one column, without the blank lines at the end. A cell written as `""` is not blank."""
    first_blank = None
    for line, cells in records:
        if cells == [""] or layout.filled(cells):
            yield from ((blank, []) for blank in range(first_blank or line, line))
            yield line, cells
            first_blank = None
        else:
            first_blank = first_blank or line


def _worksheet(path: Path, readers: dict[str, Any], column: str | None, worksheet: str | None) -> str:
    """The sheet asked for, or the only one with a column of reviews: by its name, or else by its values."""
    if worksheet is None:
        heads = {name: head for name, read in readers.items() if (head := layout.head(read()))}
        found = {}
        for name, head in heads.items():
            with suppress(InputError):
                found[name] = _layout(path, head, column)[0]
        named = [name for name, (line, cells) in found.items() if line and layout.names_text(cells, column)]
        choices = named or list(heads) or list(readers)[:1]
    else:
        choices = [name for name in readers if name.casefold() == worksheet.casefold()]
    if len(choices) == 1:
        return choices[0]
    problem = (
        "it is not clear which sheet holds the reviews" if worksheet is None else f"no sheet {worksheet!r}"
    )
    names = ", ".join(map(repr, readers))
    raise InputError(path, None, f"{problem}. The sheets are {names}. Name one with --sheet.")


def _json_lines(path: Path, column: str | None) -> Sheet:
    def read() -> Iterator[_Cells]:
        for number, line in lines.numbered(path):
            try:
                value = jsonl.loads(line)
            except ValueError as error:
                raise InputError(path, number, str(error)) from None
            if not isinstance(value, dict | str):
                raise InputError(path, number, 'each line must hold one object, such as {"text": "..."}.')
            yield number, {"text": value} if isinstance(value, str) else value

    keys: dict[str, None] = {}
    head: list[dict[str, Any]] = []
    for number, record in read():
        keys.update(dict.fromkeys(record))
        if len(keys) > MAX_COLUMNS:
            raise InputError(path, number, f"the file has over {MAX_COLUMNS:,} different keys.")
        if len(head) < layout.HEAD_ROWS:
            head.append(record)
    if not keys:
        raise InputError(path, None, "holds no reviews.")
    strings = [
        [value if isinstance(value := record.get(key), str) else "" for key in keys] for record in head
    ]
    column = _text_column(path, list(keys), strings, column or ("text" if "text" in keys else None))

    def checked() -> Iterator[_Cells]:
        for number, record in read():
            if isinstance(record.get(column), dict | list):
                raise InputError(path, number, f"{column!r} must be a string, not a list or an object.")
            yield number, record

    return _sheet(path, list(keys), column, checked)


def _has_header(path: Path, column: str | None) -> bool:
    """Whether a `.txt` file is a table, as Excel saves it with tabs."""
    cells = next(csv_rows.text_lines(path), "").split("\t")
    return column not in (None, "text") or (len(cells) > 1 and layout.names_text(cells, column))


def _plain_lines(path: Path) -> Iterator[_Cells]:
    texts = (line.rstrip("\r\n") for line in csv_rows.text_lines(path))
    for line, cells in _trimmed((line, [text] if text else []) for line, text in enumerate(texts, 1)):
        text, marker, labels = "".join(cells).rpartition("####[")
        # A line of ASQP or ASTE data: its labels are not part of the review.
        is_labelled = marker and labels.rstrip().endswith("]")
        yield line, {"text": text if is_labelled else "".join(cells)}
