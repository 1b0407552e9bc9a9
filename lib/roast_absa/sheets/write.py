"""CSV and TSV files that a spreadsheet opens as UTF-8, and in which no text turns into a formula."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from roast_absa.formats import jsonl

#: The most characters that Excel holds in a cell.
MAX_CELL = 32_767

_FORMULA = re.compile(r"[\s\0]*[=+\-@＝＋－＠].", re.DOTALL)
_NUMBER = re.compile(r"\s*[-+][\d.,]+([eE][-+]?\d+)?%?\s*")


@contextmanager
def writer(path: Path, columns: Iterable[str]) -> Iterator[Callable[[Iterable[object]], object]]:
    """Write the header, and yield a function that writes a row. A `.tsv` file gets tabs."""
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        rows = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        rows.writerow(map(inert, columns))
        yield lambda cells: rows.writerow(map(inert, cells))


def cell_text(value: object) -> str:
    """A JSON value as a cell: null is empty, and what is not a string is written as JSON."""
    return "" if value is None else value if isinstance(value, str) else jsonl.dumps(value)


def inert(value: object) -> str:
    """The cell's text, behind an apostrophe if a spreadsheet would run it. Numbers such as -3 stay."""
    if type(value) in (int, float):
        return str(value)
    text = cell_text(value)
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
