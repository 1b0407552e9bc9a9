"""Write results, beside the rows that they came from, as CSV, JSONL or a page."""

from collections.abc import Callable, Container, Iterable
from pathlib import Path

from roast_absa import sheets
from roast_absa.analyst.results import COLUMNS, Result
from roast_absa.errors import RoastError
from roast_absa.files import replacing
from roast_absa.formats import jsonl
from roast_absa.sheets.read import Row, Sheet

Answers = Iterable[tuple[Row, Result]]

#: The labels of a labelled JSONL file, which predictions replace.
_LABELS = ("quads", "tuples")


def check(path: Path) -> None:
    """Refuse a path that `write` could not fill."""
    if path.is_dir():
        raise RoastError(f"{path} is a folder. Name a file for the output.")
    if path.suffix.lower() not in _WRITERS:
        raise RoastError(f"The output's name must end in one of {', '.join(_WRITERS)}, unlike {path.name}.")


def write(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    """Stream the answers to the format of the extension. `path` changes only once all are written."""
    check(path)
    with replacing(path) as scratch:
        _WRITERS[path.suffix.lower()](scratch, sheet, answers, title)


def _table(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    theirs = sheet.columns
    taken = {name.casefold() for name in theirs}
    ours = [_free(name, "predicted_", taken) for name in ("row", *COLUMNS)]
    with sheets.writer(path, [*theirs, *ours]) as write_row:
        for number, (row, result) in enumerate(answers, 1):
            cells = [row.cells.get(name) for name in theirs]
            for values in result.rows():
                write_row([*cells, number, *values])
                if len(row.text) > sheets.MAX_CELL:  # Repeating it for each quad would fill the disk.
                    cells[theirs.index(sheet.column)] = ""


def _json_lines(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    reserved = {*jsonl.FIELDS, "flag"}
    taken = reserved | set(sheet.columns)
    keys = {name: _free(name, "input_", taken) if name in reserved else name for name in sheet.columns}
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        for row, result in answers:
            record = jsonl.to_record(result) | ({"flag": result.flag} if result.flag else {})
            for name, value in row.cells.items():
                is_there = name == sheet.column or sheets.cell_text(value) == record.get(name)
                if not is_there and not (name in _LABELS and isinstance(value, list)):
                    record[keys[name]] = value
            file.write(jsonl.dumps(record) + "\n")


def _page(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    from roast_absa.analyst import page

    page.write(path, ((result, result.flag) for _, result in answers), title)


def _free(name: str, prefix: str, taken: Container[str]) -> str:
    while name in taken:
        name = prefix + name
    return name


_WRITERS: dict[str, Callable[[Path, Sheet, Answers, str], None]] = {
    ".csv": _table,
    ".tsv": _table,
    ".jsonl": _json_lines,
    ".html": _page,
}
