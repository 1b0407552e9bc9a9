"""The table that the paper lacks: how many dev and test reviews also occur in train."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from roast_absa import scoring
from roast_absa.corpus import census, domains
from roast_absa.corpus.domains import DOMAINS
from roast_absa.display.table import Table
from roast_absa.report.cells import Cell, notes
from roast_absa.report.corpus import counts, explanations
from roast_absa.reviews import Review, identity, unseen

COLUMNS = {
    "dev": "Dev reviews",
    "dev_in_train": "Dev in train",
    "test": "Test reviews",
    "test_in_train": "Test in train",
    "test_in_train_percent": "Test in train (%)",
    "lookup_f1": "Look-up F1",
}


def cells() -> list[Cell]:
    return [cell for domain in DOMAINS for cell in _row(domain)]


def table() -> Table:
    measured = cells()
    rows = [[domains.LABELS[d], *(cell.measured for cell in measured if cell.row == d)] for d in DOMAINS]
    return Table(
        "leakage",
        "Dev and test reviews that also occur in train (not in the paper)",
        pd.DataFrame(rows, columns=["Domain", *COLUMNS.values()]),
        (
            "Two reviews are the same if they match, ignoring white space and case.",
            "Look-up F1 is the ROAST test score of copying the labels of a review's first copy in train.",
            *notes(measured, COLUMNS),
        ),
    )


def look_up(reviews: Sequence[Review], train: Sequence[Review]) -> list[Review]:
    """The predictions of a system that has only memorised its training data."""
    memory = {identity(review.text): review.quads for review in reversed(train)}
    return [replace(review, quads=memory.get(identity(review.text), ())) for review in reviews]


def _row(domain: str) -> list[Cell]:
    splits = {split: census.load(domain, split) for split in counts.covered(domain)}
    values = {split: str(len(reviews)) for split, reviews in splits.items()}
    if counts.complete(domain):
        train, test = splits["train"], splits["test"]
        seen = {name: len(splits[name]) - len(unseen(splits[name], train)) for name in ("dev", "test")}
        values |= {f"{name}_in_train": str(count) for name, count in seen.items()}
        values["test_in_train_percent"] = f"{100 * seen['test'] / len(test):.1f}"
        values["lookup_f1"] = f"{scoring.score(test, look_up(test, train)).f1:.2f}"
    caveat, reason = explanations.unpinned(domain), explanations.not_measured(domain)
    return [
        Cell("leakage", domain, column, "", values.get(column, ""), caveat if column in values else reason)
        for column in COLUMNS
    ]
