"""The report as a workbook: a sheet for each table, with its header in the first row."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from roast_absa import sheets

if TYPE_CHECKING:
    from roast_absa.analyst.report.analysis import Report

SHEETS = ("Summary", "Categories", "Themes", "Trends", "Changes", "Drivers", "Groups", "Opinions")

_WIDTHS = {"sentence": 130, "text": 70, "examples": 60, "quote_1": 60, "quote_2": 60, "quote_3": 60}
_WIDTHS |= dict.fromkeys(("theme", "name", "opinion", "target", "target_group", "group"), 30)


def write(report: "Report", path: Path) -> None:
    """A sheet whose column the input lacks is left out."""
    sheets.check_fits(path, len(report.opinions))
    needs = {"Trends": "date", "Changes": "date", "Drivers": "rating", "Groups": "group"}
    with sheets.workbook(path) as book:
        for name in SHEETS:
            if name not in needs or report.has(needs[name]):
                _add(book, name, getattr(report, name.lower()))


def _add(book: Any, name: str, table: pd.DataFrame) -> None:
    write_row = sheets.add_worksheet(book, name, table.columns)
    sheet = book.get_worksheet_by_name(name)
    for at, column in enumerate(table.columns):
        width = _WIDTHS.get(column, max(12, len(column) + 4))
        sheet.set_column(at, at, width, book.add_format(_look(name, column)))
    if name != "Summary":
        sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    table = table.assign(**{str(column): table[column].dt.date for column in table.select_dtypes("datetime")})
    for row in table.astype(object).where(table.notna(), None).itertuples(index=False, name=None):
        write_row([_shortened(cell) if isinstance(cell, str) else cell for cell in row])


def _look(sheet: str, column: str) -> dict[str, Any]:
    is_bound = column in ("low", "high")
    if "share" in column or (is_bound and sheet != "Drivers"):
        return {"num_format": "0.0%"}
    if is_bound or column.startswith(("effect", "p_value", "score")):
        return {"num_format": "0.000"}
    return {"text_wrap": column == "sentence"}


def _shortened(text: str) -> str:
    """A review can be longer than a cell. The page has it whole."""
    return text if len(text) <= sheets.MAX_CELL else text[: sheets.MAX_CELL - 1] + "…"
