"""Users' tables of reviews: reading them as they were saved, and writing them safely."""

from roast_absa.sheets import opinions
from roast_absa.sheets.cells import MAX_CELL, cell_text, json_value
from roast_absa.sheets.destination import Destination, write_json_lines
from roast_absa.sheets.names import PREDICTED, find_column, free_name, id_column, unique_names
from roast_absa.sheets.read import Sources, open_sheet, paths
from roast_absa.sheets.table import STANDARD_STREAM, Layout, Options, Part, Row, Sheet, joined, shifted
from roast_absa.sheets.write import TABLES, add_worksheet, check_fits, workbook, writer

__all__ = [
    "MAX_CELL",
    "PREDICTED",
    "STANDARD_STREAM",
    "TABLES",
    "Destination",
    "Layout",
    "Options",
    "Part",
    "Row",
    "Sheet",
    "Sources",
    "add_worksheet",
    "cell_text",
    "check_fits",
    "find_column",
    "free_name",
    "id_column",
    "joined",
    "json_value",
    "open_sheet",
    "opinions",
    "paths",
    "shifted",
    "unique_names",
    "workbook",
    "write_json_lines",
    "writer",
]
