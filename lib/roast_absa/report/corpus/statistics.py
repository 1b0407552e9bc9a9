"""The paper's corpus statistics, Tables 2–5 and 10, measured from the census."""

from collections.abc import Mapping
from dataclasses import replace

from roast_absa.corpus.domains import DOMAINS
from roast_absa.display.table import Table
from roast_absa.report.cells import Cell, published_cells, side_by_side
from roast_absa.report.corpus import counts
from roast_absa.report.corpus.explanations import Explainer

_TITLES = {
    "2": ("table02_overall", "Reviews, quads and review-level tuples"),
    "3": ("table03_aggregate", "Quads and tuples per review with opinions, and tokens per review"),
    "4": ("table04_opinions", "Reviews by their number of opinions"),
    "5": ("table05_implicit", "Explicit and implicit targets (ET, IT) and opinions (EO, IO)"),
    "10": ("table10_oats", "Explicit and implicit targets and opinions, OATS against ROAST"),
}
NUMBERS = tuple(_TITLES)
_PLAIN = ("total", "reviews", "quads", "tuples", "mean_quads", "mean_tuples", "max_tokens", "mean_tokens")
_KINDS = ("et", "it", "eo", "io")
LABELS = {
    **{name: name.replace("_", " ").capitalize() for name in _PLAIN},
    **{name: f"{name} Op" for name in counts.OPINION_BINS},
    **{name: name.upper().replace("_", "-") for name in (*_KINDS, "et_eo", "et_io", "it_eo", "it_io")},
    **{f"{corpus}_{kind}": f"{corpus} {kind}".upper() for corpus in ("oats", "roast") for kind in _KINDS},
}


def cells() -> list[Cell]:
    """The rows of `tables/cells.csv` for Tables 2–5 and 10."""
    return _measured_cells(*NUMBERS)


def table(number: str) -> Table:
    """Table 2, 3, 4, 5 or 10, published beside measured."""
    return side_by_side(*_TITLES[number], _measured_cells(number), LABELS, f"Table {number}.")


def _measured_cells(*numbers: str) -> list[Cell]:
    by_domain = {domain: counts.of_domain(domain) for domain in DOMAINS}
    explainer = Explainer(by_domain)
    measured = [
        replace(cell, measured=_measure(cell, by_domain))
        for number in numbers
        for cell in published_cells(number)
    ]
    return [replace(cell, note=explainer.note(cell)) for cell in measured]


def _measure(cell: Cell, by_domain: Mapping[str, counts.Counts]) -> str:
    rows = list(by_domain.values()) if cell.row == "total" else [by_domain[cell.row]]
    if any(cell.column not in row for row in rows):
        return ""
    value = sum(row[cell.column] for row in rows)
    return f"{value:.2f}" if isinstance(value, float) else str(value)
