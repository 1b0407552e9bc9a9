"""Themes as a table that a person can edit: a name, example phrases and, if wanted, a polarity."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from roast_absa import sheets
from roast_absa.analyst.report.themes import OTHER, SIDES, Theme
from roast_absa.errors import InputError

MAX_EXAMPLES = 10_000

_POLARITIES = {
    "": None,
    "both": None,
    "complaint": "negative",
    "complaints": "negative",
    "praise": "positive",
}
_POLARITIES |= {side: side for side in SIDES}
_SHAPE = "A file of themes has the columns theme and examples, with semicolons between the examples."


def read(path: Path) -> list[Theme]:
    """The themes of a table, or of a report's workbook. Rows with one name are one theme."""
    examples: dict[tuple[str, str | None], list[str]] = {}
    spellings: dict[str, str] = {}
    with sheets.open_sheet(path, "examples") as sheet:
        column = sheets.find_column(sheet.columns, "theme") or sheets.find_column(sheet.columns, "name")
        if column is None:
            raise InputError(path, None, f"there is no column 'theme'. {_SHAPE}")
        sides = sheets.find_column(sheet.columns, "polarity") or ""
        for row in sheet.rows:
            name, side = (" ".join(sheets.cell_text(row.cells.get(key)).split()) for key in (column, sides))
            phrases = [phrase.strip() for phrase in re.split(r"[;\n]", row.text) if phrase.strip()]
            if side.casefold() not in _POLARITIES:
                raise InputError(path, row.line, f"the polarity {side!r} is not negative, positive or empty.")
            if phrases and not name:
                raise InputError(path, row.line, "these examples have no theme beside them.")
            if name and name.casefold() != OTHER:
                key = spellings.setdefault(name.casefold(), name), _POLARITIES[side.casefold()]
                examples.setdefault(key, []).extend(phrases or [name])
    if not 0 < sum(map(len, examples.values())) <= MAX_EXAMPLES:
        raise InputError(path, None, f"it must hold from 1 to {MAX_EXAMPLES:,} examples. {_SHAPE}")
    return [Theme(name, side, tuple(dict.fromkeys(phrases))) for (name, side), phrases in examples.items()]


def write(themes: Sequence[Theme], path: Path, force: bool = False) -> None:
    to = sheets.Destination(path, "themes", force)
    to.check(sheets.TABLES)
    with to.replaced() as scratch, sheets.writer(scratch, ["theme", "polarity", "examples"]) as write_row:
        for theme in themes:
            write_row([theme.name, theme.polarity, joined(theme.examples)])


def keep(themes: Sequence[Theme], report: Path) -> Path:
    """Write the themes beside a report. A file with others may have been edited, so it is kept."""
    path, number = report.with_suffix(".themes.csv"), 1
    while path.exists():
        with suppress(InputError):
            if read(path) == list(themes):
                return path
        number += 1
        path = report.with_suffix(f".themes-{number}.csv")
    write(themes, path)
    return path


def joined(examples: Iterable[str]) -> str:
    return "; ".join(examples)
