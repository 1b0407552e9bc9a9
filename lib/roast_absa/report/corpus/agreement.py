"""Table 1, and what the reviews that the release holds more than once say in its place."""

from collections import defaultdict
from dataclasses import replace
from itertools import combinations

import pandas as pd

from roast_absa.corpus import census, domains, release
from roast_absa.display.table import Table
from roast_absa.labelling.agreement_page import LABELS
from roast_absa.report.cells import Cell, published_cells, published_value, side_by_side
from roast_absa.reviews import Review
from roast_absa.scoring import agreement
from roast_absa.scoring.agreement import Estimate
from roast_absa.scoring.f1 import total

#: Every pair among the copies of one text.
Pairs = list[tuple[Review, Review]]

_NOT_RELEASED = "Not measured: the double annotation was not released."
_UNKNOWN_ANNOTATORS = (
    "Who labelled each copy is unknown, so this checks the consistency of the labels and is not Table 1."
)


def exact_copies(domain: str, view: str = "quads") -> list[Pairs]:
    """The pairs of each repeated text, across the splits, from the census.

    The census hash ignores white space, which phrases do not, so copies must also be equally long.
    """
    copies = defaultdict(list)
    for split in release.SPLITS:
        lengths = census.lengths(domain, split, view)
        for review, length in zip(census.load(domain, split, view), lengths, strict=True):
            copies[review.text, length.tokens, length.characters].append(review)
    return [list(combinations(reviews, 2)) for reviews in copies.values() if len(reviews) > 1]


def differing(texts: list[Pairs]) -> list[Pairs]:
    """Without the pairs whose quads are all alike, which may be one labelling that was copied."""
    kept = ([(one, other) for one, other in pairs if one.keys() != other.keys()] for pairs in texts)
    return [pairs for pairs in kept if pairs]


def estimate(texts: list[Pairs], measure: str = "quads") -> agreement.Estimate:
    """F1 pooled over all pairs. The interval resamples texts, as one text's pairs are not independent."""
    return agreement.estimate([[total(agreement.count(*pair, measure) for pair in pairs) for pairs in texts]])


def cells() -> list[Cell]:
    """Table 1, with nothing measured, and our added table `repeats`."""
    added = [
        Cell("repeats", domain, column, "", _cell_text(value), _UNKNOWN_ANNOTATORS)
        for domain in _domains()
        for column, value in _repeats(domain).items()
    ]
    return _table_1() + added


def table() -> Table:
    return side_by_side("table01_agreement", "Inter-annotator agreement (F1)", _table_1(), LABELS, "Table 1.")


def repeats_table() -> Table:
    rows = [
        [
            domains.LABELS[domain],
            *(value if isinstance(value, int) else str(value) for value in _repeats(domain).values()),
            published_value("1", domain, "quads"),
        ]
        for domain in _domains()
    ]
    header = ["Domain", "Pairs", *LABELS.values(), "Differing", "Their quadruples", "Table 1 (published)"]
    notes = (
        _UNKNOWN_ANNOTATORS,
        "Differing: the pairs whose quadruples are not all alike. The last column is for quadruples.",
        "ASD-Tuples pairs the exact copies in the release's tuple files, which have up to three pairs fewer.",
    )
    caption = "Agreement between exact copies of a review in the release (F1, with 95% intervals)"
    return Table("repeated_reviews", caption, pd.DataFrame(rows, columns=header), notes)


def _table_1() -> list[Cell]:
    return [replace(cell, note=_NOT_RELEASED) for cell in published_cells("1")]


def _domains() -> list[str]:
    return list(dict.fromkeys(cell.row for cell in published_cells("1")))


def _repeats(domain: str) -> dict[str, int | Estimate]:
    copies = exact_copies(domain)
    unlike = differing(copies)
    return {
        "pairs": sum(map(len, copies)),
        **{name: estimate(copies, name) for name in LABELS if name != "tuples"},
        "tuples": estimate(exact_copies(domain, "tuples"), "tuples"),
        "pairs_differing": sum(map(len, unlike)),
        "quads_differing": estimate(unlike),
    }


def _cell_text(value: int | Estimate) -> str:
    return str(value) if isinstance(value, int) else f"{value.f1:.1f}"
