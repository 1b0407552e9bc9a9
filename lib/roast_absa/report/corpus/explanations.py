"""Why a corpus statistic is missing, or differs from the paper.

Each explanation is given only if the numbers bear it out, so the notes stay true when the census changes.
"""

from collections.abc import Mapping
from functools import cache

from roast_absa.corpus import census, domains
from roast_absa.corpus.domains import DOMAINS
from roast_absa.corpus.release import SPLITS
from roast_absa.report.cells import Cell, published_value
from roast_absa.report.corpus.counts import Counts, complete, covered

_OTHER_VERSION = "The paper probably counted a slightly different version of the labels than it released."
_FROM_TUPLES = ("mean_tuples", "max_tokens", "mean_tokens")


class Explainer:
    """Writes the notes of cells that were measured from these counts, by domain."""

    def __init__(self, counts: Mapping[str, Counts]) -> None:
        self._counts = counts
        self._unpinned = cache(unpinned)

    def note(self, cell: Cell) -> str:
        sentences = self._of_total(cell) if cell.row == "total" else self._of_domain(cell)
        return " ".join(filter(None, sentences))

    def _of_domain(self, cell: Cell) -> list[str]:
        view = _view(cell)
        if not cell.measured:
            return [not_measured(cell.row, view)]
        notes = ["Counted on the tuples files."] if view == "tuples" and cell.column != "tuples" else []
        if warning := self._unpinned(cell.row, view):
            return [*notes, warning]
        if cell.measured != cell.published:
            notes.append(_cause(cell, self._counts[cell.row]))
        return notes

    def _of_total(self, cell: Cell) -> list[str]:
        notes = []
        if not cell.measured:
            lacking = [
                domains.LABELS[domain] for domain in DOMAINS if cell.column not in self._counts[domain]
            ]
            notes.append(f"Not measured: it needs the row of {', '.join(lacking)}.")
        elif cell.measured != cell.published:
            notes.append("The sum of the measured rows; see their notes.")
        printed = sum(_paper(cell.table, domain, cell.column) for domain in DOMAINS)
        if printed != float(cell.published):
            notes.append(f"The paper's own rows add up to {printed:.0f}.")
        return notes


def not_measured(domain: str, view: str = "quads") -> str:
    absent = ", ".join(f"{view}/{split}.txt" for split in SPLITS if split not in covered(domain, view))
    return f"Not measured: the census lacks {absent}. Run roast download, then roast reproduce."


def unpinned(domain: str, view: str = "quads") -> str:
    """Says so if any of these counts come from a file that is not the release's; otherwise empty."""
    odd = [
        f"{view}/{split}.txt" for split in covered(domain, view) if not census.is_pinned(domain, split, view)
    ]
    return f"Counted on a copy of {', '.join(odd)} that differs from the pinned release." if odd else ""


def _view(cell: Cell) -> str:
    """The files that a cell is counted on."""
    if cell.column.startswith("oats_"):
        return "oats"
    if cell.column == "tuples" or (cell.column in _FROM_TUPLES and not complete(cell.row)):
        return "tuples"
    return "quads"


def _cause(cell: Cell, counts: Counts) -> str:
    domain, gap = cell.row, abs(float(cell.measured) - float(cell.published))
    match cell.column:
        case "reviews" | "0":
            return _missing_reviews(domain, counts)
        case "quads" if counts["quads"] == _paper("5", domain, "et") + _paper("5", domain, "it"):
            return f"The release agrees with the paper's Table 5, not with this table. {_OTHER_VERSION}"
        case "max_tokens" | "mean_tokens" if gap <= 1:
            return "Within one token. We split at white space; the paper does not say how it counted."
        case "max_tokens" | "mean_tokens":
            return "The released texts do not have the lengths that the paper gives. The cause is unknown."
        case "mean_quads" | "mean_tuples" if gap < 0.015:
            return "One off in the last digit; the paper does not say which reviews it averaged over."
        case "mean_quads" if _divides_by_all_reviews(cell):
            return "In this row alone the paper divides by all reviews, with or without opinions."
    return _OTHER_VERSION


def _missing_reviews(domain: str, counts: Counts) -> str:
    empty = _paper("4", domain, "0")
    opinionated = _paper("2", domain, "reviews") - empty
    note = f"The paper counts {empty:.0f} reviews without opinions, and the release has {counts['0']}."
    if counts["opinionated"] != opinionated:
        note += f" It has {counts['opinionated']} with opinions, against the paper's {opinionated:.0f}."
    return note


def _divides_by_all_reviews(cell: Cell) -> bool:
    mean = _paper("2", cell.row, "quads") / _paper("2", cell.row, "reviews")
    return abs(mean - float(cell.published)) < 0.01


def _paper(table: str, row: str, column: str) -> float:
    return float(published_value(table, row, column))
