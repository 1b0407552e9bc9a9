"""Write results, beside the rows that they came from, as a table, JSONL or a page."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from roast_absa import sheets
from roast_absa.analyst.results import COLUMNS, OFFSET_COLUMNS, Result
from roast_absa.formats import jsonl
from roast_absa.sheets import Row, Sheet

Answers = Iterable[tuple[Row, Result]]

#: The labels of a labelled JSONL file, which predictions replace.
_LABELS = ("quads", "tuples")
_TYPES = {"row": "int64", "score": "float64"} | dict.fromkeys(OFFSET_COLUMNS, "int64")


def destination(path: Path | str, force: bool = False, sources: Iterable[Path] = ()) -> sheets.Destination:
    """Where `write` may put the answers. An error says why it may not."""
    found = sheets.Destination(Path(path), "predict", force)
    found.check(_WRITERS, sources)
    return found


def write(to: sheets.Destination, sheet: Sheet, answers: Answers, title: str) -> None:
    """Stream the answers to the format of the extension. A file changes only once all are written."""
    with to.replaced() as path:
        _WRITERS[to.kind](path, sheet, answers, title)


def _table(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    theirs = sheet.columns
    ours = {name: sheets.free_name(name, sheets.PREDICTED, theirs) for name in ("row", *COLUMNS, "column")}
    types = sheet.types | {ours[name]: kind for name, kind in _TYPES.items()}
    with sheets.writer(path, [*theirs, *ours.values()], types) as write_row:
        for number, (row, result) in enumerate(answers, 1):
            cells = [row.cells.get(name) for name in theirs]
            for values in _opinion_rows(row, result, sheet.column):
                write_row([*cells, number, *values])
                if len(row.text) > sheets.MAX_CELL:  # Repeating it for each quad would fill the disk.
                    cells = [None if name in sheet.text_columns else row.cells.get(name) for name in theirs]


def _opinion_rows(row: Row, result: Result, main_column: str) -> Iterator[tuple[Any, ...]]:
    """The values of `COLUMNS` and the column of each quad, with its offsets counted in that cell."""
    if result.columns:
        starts = {part.column: part.start for part in row.parts}
        quads = (sheets.shifted(q, -starts[c]) for q, c in zip(result.quads, result.columns, strict=True))
        columns, result = result.columns, replace(result, quads=tuple(quads))
    else:
        columns = (row.parts[-1].column if row.parts else main_column,) * max(len(result.quads), 1)
    return ((*values, column) for values, column in zip(result.rows(), columns, strict=True))


def _json_lines(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    reserved = {*jsonl.FIELDS, "flag"}
    taken = reserved | set(sheet.columns)
    keys = {name: sheets.free_name(name, "input_", taken) for name in reserved}

    def record(row: Row, result: Result) -> dict[str, Any]:
        found = jsonl.to_record(result)
        if result.flag:
            found["flag"] = result.flag
        for quad, column in zip(found["quads"], result.columns, strict=False):
            quad["column"] = column
        for name, value in row.cells.items():
            is_there = name in sheet.text_columns or (
                name in found and sheets.cell_text(value) == found[name]
            )
            if not is_there and not (name in _LABELS and isinstance(value, list)):
                found[keys.get(name, name)] = sheets.json_value(value)
        return found

    sheets.write_json_lines(path, (record(row, result) for row, result in answers))


def _page(path: Path, sheet: Sheet, answers: Answers, title: str) -> None:
    from roast_absa.analyst.report import from_answers, page

    page.write(from_answers(answers, title), path)


_WRITERS: dict[str, Callable[[Path, Sheet, Answers, str], None]] = {
    **dict.fromkeys(sheets.TABLES, _table),
    ".jsonl": _json_lines,
    ".html": _page,
}
