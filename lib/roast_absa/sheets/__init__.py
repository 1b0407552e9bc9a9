"""Users' tables of reviews: reading them as they were saved, and writing them safely."""

from roast_absa.sheets.layout import id_column, unique_names
from roast_absa.sheets.read import Row, Sheet, open_sheet
from roast_absa.sheets.write import MAX_CELL, cell_text, writer

__all__ = ["MAX_CELL", "Row", "Sheet", "cell_text", "id_column", "open_sheet", "unique_names", "writer"]
