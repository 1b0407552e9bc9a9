"""Annotators' agreement as tables, and their disagreements side by side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from roast_absa.display import highlight, pages
from roast_absa.display.table import Table
from roast_absa.files import write_text
from roast_absa.labelling.disagreements import KINDS, Disagreement, find
from roast_absa.positions import locate
from roast_absa.reviews import Review
from roast_absa.scoring.agreement import Agreement

#: The paper's names for the measures.
LABELS = {
    "target_opinion": "Tgt-Op. Ph.",
    "category_polarity": "AC-Pol",
    "quads": "Quadruples",
    "tuples": "ASD-Tuples",
}


@dataclass(frozen=True)
class Dispute:
    """A review that two annotators labelled differently. It shows itself in a notebook."""

    names: tuple[str, str]
    versions: tuple[Review, Review]
    disagreements: list[Disagreement]

    def has(self, kind: str) -> bool:
        return any(kind in disagreement.kinds for disagreement in self.disagreements)

    def html(self) -> Markup:
        """Both versions, then each disagreement with the differing elements in bold."""
        marked = [highlight.html(locate(review)) for review in self.versions]
        tuples = _tuples_apart(*self.versions)
        return pages.render("labelling/templates/dispute.html", dispute=self, marked=marked, tuples=tuples)

    def _repr_html_(self) -> str:
        return str(self.html())

    def __repr__(self) -> str:
        return f"<Dispute over {self.versions[0].id}>"


def annotators_table(agreement: Agreement, caption: str = "Agreement (F1, with 95% intervals)") -> Table:
    """Table 1's columns for each pair of annotators and, if there are several pairs, their mean."""
    rows = [(f"{pair.first} / {pair.second}", pair.reviews, pair.estimates) for pair in agreement.pairs]
    if len(rows) > 1:
        rows.append(("Mean of the pairs", len(agreement.shared), agreement.estimates))
    frame = pd.DataFrame(
        [
            [names, reviews, *(str(found[name]) if name in found else "–" for name in LABELS)]
            for names, reviews, found in rows
        ],
        columns=["Annotators", "Reviews", *LABELS.values()],
    )
    notes = [
        f"Quads: {quads.gold:,} by {pair.first}, {quads.predicted:,} by {pair.second}, {quads.hits:,} alike."
        for pair in agreement.pairs
        if (quads := pair.counts.get("quads"))
    ]
    notes += [f"Not scored, as only {name} has them: {_some(ids)}." for name, ids in agreement.lone.items()]
    if any(len(found) < len(LABELS) for _, _, found in rows):
        notes.append("–: an annotator has no labels of this kind.")
    return Table("agreement", caption, frame, tuple(notes))


def disputes(agreement: Agreement) -> list[Dispute]:
    """Each review and pair of annotators whose quads or review-level tuples differ."""
    found = []
    for versions in agreement.shared:
        for (one, first), (other, second) in combinations(versions.items(), 2):
            if (disagreements := find(first, second)) or any(_tuples_apart(first, second)):
                found.append(Dispute((one, other), (first, second), disagreements))
    return found


def kinds(found: Iterable[Dispute]) -> dict[str, int]:
    """How many disagreements are of each kind. One may be of several."""
    counts = Counter(kind for dispute in found for each in dispute.disagreements for kind in each.kinds)
    return {kind: counts[kind] for kind in KINDS}


def kinds_table(found: Iterable[Dispute]) -> Table:
    rows = [[kind, count, KINDS[kind]] for kind, count in kinds(found).items()]
    return Table("kinds", "Disagreements by kind", pd.DataFrame(rows, columns=["Kind", "Count", "Meaning"]))


def write_page(agreement: Agreement, found: Sequence[Dispute], path: Path) -> None:
    """The scores, then every dispute under the first of `KINDS` that it has."""
    sections: dict[str, list[Dispute]] = {kind: [] for kind in (*KINDS, "review-level")}
    for dispute in found:
        sections[next(filter(dispute.has, KINDS), "review-level")].append(dispute)
    tables = [annotators_table(agreement), kinds_table(found)]
    write_text(
        path,
        pages.render(
            "labelling/templates/agreement.html", title="Agreement", tables=tables, sections=sections
        ),
    )


def _tuples_apart(first: Review, second: Review) -> list[list[tuple[str, str]]]:
    """The tuples that only the first has, and only the second; none unless both have some."""
    ones, others = set(first.tuples), set(second.tuples)
    return [sorted(ones - others), sorted(others - ones)] if ones and others else []


def _some(ids: list[str], shown: int = 10) -> str:
    return ", ".join(ids[:shown]) + (f" and {len(ids) - shown:,} more" if len(ids) > shown else "")
