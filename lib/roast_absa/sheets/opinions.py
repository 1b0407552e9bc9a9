"""Tables with one opinion a row, as `roast predict` writes them and people then correct them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from roast_absa.errors import InputError
from roast_absa.formats import spelling
from roast_absa.positions import inside_word, locate
from roast_absa.reviews import Quad, Review, Span
from roast_absa.sheets import names
from roast_absa.sheets.cells import cell_text
from roast_absa.sheets.table import Row, Sheet

_ELEMENTS = ("target", "category", "opinion")


class Labelled(NamedTuple):
    """A review with its opinions. `row` is its first row, without the columns of labels."""

    row: Row
    review: Review
    flag: str
    #: All its rows as they are, and the line of each of its opinions.
    rows: tuple[Row, ...]
    lines: tuple[int, ...]


def is_table(sheet: Sheet) -> bool:
    """Whether a sheet has the columns `target` and `polarity`."""
    return names.has_opinions(sheet.columns)


def label_columns(sheet: Sheet) -> dict[str, str]:
    """The sheet's name for each of our columns that it has."""
    return names.label_columns([name for name in sheet.columns if name not in sheet.text_columns])


def read(sheet: Sheet) -> list[Labelled]:
    """One review for each group of rows, however they are sorted. A phrase that was edited is found again."""
    columns = label_columns(sheet)
    if "polarity" not in columns or columns.keys().isdisjoint(_ELEMENTS):
        problem = "a table of opinions needs the column polarity, and target, category or opinion."
        raise InputError(sheet.name, None, problem)
    has_ids = names.id_column(sheet.columns) is not None
    found = []
    for position, group in enumerate(_groups(sheet, columns, has_ids), 1):
        row = next((row for row, _ in group if row.text.strip()), group[0][0])
        quads: list[Quad] = []
        for own, labels in group:
            try:
                quads += _quad(row, labels, sheet.column)
            except ValueError as error:
                raise InputError(sheet.name, own.line, str(error)) from None
        number, domain, flag = (
            next((labels[name] for _, labels in group if labels.get(name)), "")
            for name in ("row", "domain", "flag")
        )
        id = row.id if has_ids else number or (f"row-{position}" if "row" in columns else str(position))
        cells = {name: value for name, value in row.cells.items() if name not in columns.values()}
        review = locate(Review(id, row.text, tuple(quads), domain or None))
        rows = tuple(own for own, _ in group)
        lines = tuple(own.line for own, labels in group if labels["polarity"])
        found.append(Labelled(replace(row, id=id, cells=cells), review, flag, rows, lines))
    return found


def _groups(sheet: Sheet, columns: dict[str, str], has_ids: bool) -> list[list[tuple[Row, dict[str, str]]]]:
    """Rows belong together by their number or id and their text. One that lacks either goes by the other."""
    rows = []
    for row in sheet.rows:
        labels = {label: cell_text(row.cells.get(name)).strip() for label, name in columns.items()}
        number = labels.get("row", row.id if has_ids else "")
        rows.append((number, row.text.strip(), row, labels))
    texts = {number: text for number, text, _, _ in reversed(rows) if number and text}
    numbers = {text: number for number, text, _, _ in reversed(rows) if number and text}
    groups: dict[tuple[str, str], list[tuple[Row, dict[str, str]]]] = {}
    for number, text, row, labels in rows:
        key = (number or numbers.get(text, ""), text or texts.get(number, ""))
        groups.setdefault(key, []).append((row, labels))
    return list(groups.values())


def _quad(row: Row, labels: dict[str, str], main_column: str) -> Iterator[Quad]:
    """The opinion in a row's labels, if it has one."""
    if not labels["polarity"]:
        if any(labels.get(name) for name in _ELEMENTS):
            raise ValueError("this opinion has no polarity. Give it one, or empty its other labels too.")
        return
    if not row.text.strip():
        raise ValueError("this opinion has no review. Copy the review's text, or its number, into this row.")
    column = labels.get("column") or main_column
    shift = next((part.start for part in row.parts if part.column == column), 0)
    target, opinion = (
        _span(row.text, labels.get(name, ""), shift, _number(labels.get(f"{name}_start", "")))
        for name in ("target", "opinion")
    )
    polarity, score = spelling.polarity(labels["polarity"]), _number(labels.get("score", ""))
    yield Quad(target, labels.get("category") or None, opinion, polarity, score)


def _span(text: str, phrase: str, shift: int, start: float | None) -> Span | None:
    if phrase in ("", spelling.NULL):
        return None
    if start is not None and text.startswith(phrase, at := shift + int(start)):
        return Span.at(text, (at, at + len(phrase)))
    return Span(_as_written(text, phrase))


def _as_written(text: str, phrase: str) -> str:
    """The review's own spelling of a typed phrase, which may differ in case, spaces and apostrophes."""
    pattern = re.sub("['’]", "['’]", r"\s+".join(map(re.escape, phrase.split())))
    matches = sorted(
        re.finditer(pattern, text, re.IGNORECASE),
        key=lambda match: (any(inside_word(text, at) for at in match.span()), match[0] != phrase),
    )
    return matches[0][0] if matches else phrase


def _number(cell: str) -> float | None:
    """A spreadsheet may have saved it with a decimal comma."""
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d{1,9}([.,]\d+)?([eE]-\d+)?", cell) else None
