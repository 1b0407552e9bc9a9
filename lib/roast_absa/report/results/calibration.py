"""Whether SpanPair's probabilities mean what they say, on the tuples that it returns for test reviews."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from roast_absa.corpus import domains
from roast_absa.corpus.domains import ENGLISH
from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.report.results import evidence, layout
from roast_absa.report.results.drawing import draw_reliability
from roast_absa.report.results.evidence import Series

BINS = 10
#: The share right of fewer tuples is mostly chance, so the figure leaves such a bin out.
LEAST_DRAWN = 30
#: A returned tuple's probability, and whether it is exactly right.
Answer = tuple[float, bool]


def reliability(answers: Sequence[Answer]) -> pd.DataFrame:
    """For each occupied bin of equal width: its mean probability, share of right tuples, and size."""
    frame = pd.DataFrame(answers, columns=["Probability", "Right"], dtype=float)
    bins = frame.groupby(np.minimum((frame["Probability"] * BINS).astype(int), BINS - 1))
    return bins.mean().assign(Tuples=bins.size()).reset_index(drop=True)


def expected_error(answers: Sequence[Answer]) -> float:
    """The gap between probability and share right, averaged over bins by their size."""
    bins = reliability(answers)
    return float(np.average((bins["Probability"] - bins["Right"]).abs(), weights=bins["Tuples"]))


def answers(series: Iterable[Series]) -> list[Answer]:
    """Of all their seeds together."""
    found = []
    for trial in (trial for each in series for trial in each.trials):
        task = trial.evaluation.task
        for gold, predicted in zip(trial.gold, trial.evaluation.predictions, strict=True):
            wanted = gold.keys(task)
            found += [(q.score, q.key(task) in wanted) for q in predicted.quads if q.score is not None]
    return found


def groups() -> list[list[Series]]:
    """Each SpanPair recipe's series in one language, on its fullest task, if it returned any tuple."""
    ours = (series for series in evidence.widest() if series.ours and answers([series]))
    return list(
        evidence.grouped(
            ours, lambda s: (s.data, s.task, s.model, domains.DOMAINS[s.domain].language)
        ).values()
    )


def name(group: Sequence[Series]) -> str:
    """The system and its test domains."""
    first = group[0]
    where = "English" if len(group) == len(ENGLISH) else ", ".join(domains.LABELS[s.domain] for s in group)
    return f"{first.label}{first.marks} on {where}"


def table() -> Table:
    rows = []
    for group in groups():
        rows += [_row([series], domains.LABELS[series.domain]) for series in group]
        if len(group) > 1:
            rows.append(_row(group, "All four" if len(group) == len(ENGLISH) else "These together"))
    return layout.series_table(
        "calibration",
        "Calibration of SpanPair on the test sets",
        ["Method", "Task", "Domain", "Tuples", "Mean probability", "Share right", "ECE"],
        rows,
        [group[0] for group in groups()],
        (
            f"ECE: expected calibration error of the returned tuples, in {BINS} bins of equal width, over "
            "all seeds together. The calibration was fitted on dev reviews.",
        ),
    )


def plot() -> Plot:
    parts = [reliability(answers(group)).assign(System=name(group)) for group in groups()]
    frame = pd.concat(bins[bins["Tuples"] >= LEAST_DRAWN] for bins in parts) if parts else pd.DataFrame()
    caption = (
        "How often SpanPair's tuples of a given probability are right, on the test sets. The dashed line is "
        f"perfect calibration. Bins of fewer than {LEAST_DRAWN} tuples are left out"
    )
    return layout.series_plot("calibration", caption, frame, draw_reliability, 3.2 + 0.18 * len(parts))


def _row(group: Sequence[Series], domain: str) -> list[object]:
    found, first = answers(group), group[0]
    figures = (*np.mean(found, axis=0), expected_error(found))
    return [first.label + first.marks, first.task.upper(), domain, len(found), *(f"{x:.3f}" for x in figures)]
