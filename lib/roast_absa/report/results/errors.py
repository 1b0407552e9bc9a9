"""Where the methods go wrong: by element, at phrase boundaries, by review length and by implicitness."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Set
from functools import lru_cache

import pandas as pd

from roast_absa import scoring
from roast_absa.corpus import census, domains
from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.report.results import evidence, layout
from roast_absa.report.results.drawing import draw_fates
from roast_absa.report.results.evidence import Series
from roast_absa.reviews import Key
from roast_absa.scoring import Score, overlap

#: In the order of a `Key`.
ELEMENTS = ("Target", "Category", "Opinion", "Polarity")
FOUND, MISSED = "Found", "Missed"
FATES = (FOUND, *ELEMENTS, MISSED)

_ABSENT = {"aste": "Category", "tasd": "Opinion"}
_LENGTH_EDGES = (50, 100, 150)
_LENGTHS = ("Under 50", "50–99", "100–149", "150 or more")
_KINDS: dict[str, Callable[[Key, bool], bool]] = {
    "Explicit": lambda key, opinions: key[0] is not None and (key[2] is not None or not opinions),
    "Implicit target": lambda key, _: key[0] is None,
    "Implicit opinion": lambda key, opinions: opinions and key[2] is None,
}
_SCOPE = "Each method is shown on its fullest task, with its lowest seed."


def fates(gold: Set[Key], predicted: Set[Key]) -> Counter[str]:
    """What became of each gold tuple: found, predicted with this one element wrong, or else missed.

    A wrong prediction accounts for one gold tuple at most. Ties go to the earlier of `ELEMENTS`.
    """
    counts = Counter({FOUND: len(gold & predicted)})
    wanted, offered = sorted(gold - predicted, key=repr), sorted(predicted - gold, key=repr)
    for at, element in enumerate(ELEMENTS):
        for key in list(wanted):
            rest = key[:at], key[at + 1 :]
            if near := next((other for other in offered if (other[:at], other[at + 1 :]) == rest), None):
                wanted.remove(key)
                offered.remove(near)
                counts[element] += 1
    counts[MISSED] = len(wanted)
    return counts


@lru_cache(maxsize=1024)
def shares(series: Series) -> dict[str, float]:
    """The percentage of gold tuples with each fate that the task allows."""
    counts: Counter[str] = Counter()
    for gold, predicted in _keys(series):
        counts.update(fates(gold, predicted))
    return {fate: 100 * counts[fate] / counts.total() for fate in FATES if fate != _ABSENT.get(series.task)}


@lru_cache(maxsize=1024)
def tolerant_f1(series: Series) -> float:
    return overlap.score(series.first.gold, series.first.evaluation.predictions, series.task).f1


def by_length(series: Series) -> dict[str, Score]:
    """The score on the reviews of each range of lengths."""
    ranges = [_LENGTHS[bisect_right(_LENGTH_EDGES, n)] for n in census.tokens(series.domain, "test")]
    counts = list(zip(ranges, series.first.counts, strict=True))
    return {name: scoring.total(count for own, count in counts if own == name) for name in _LENGTHS}


def by_implicitness(series: Series) -> dict[str, Score]:
    """The score when gold and predictions are both narrowed to one kind of tuple."""
    reviews, opinions = _keys(series), series.task != "tasd"
    return {
        kind: scoring.total(
            Score.of(*({key for key in keys if fits(key, opinions)} for keys in pair)) for pair in reviews
        )
        for kind, fits in _KINDS.items()
    }


def element_table() -> Table:
    return layout.per_series(
        "errors_elements",
        "What becomes of the gold tuples (%), and F1 when phrases need only overlap",
        [*FATES, "Exact F1", "Overlap F1"],
        evidence.widest(),
        lambda series: [*map(shares(series).get, FATES), series.first.score.f1, tolerant_f1(series)],
        (
            "Target, Category, Opinion, Polarity: a prediction differs from the gold tuple in this element "
            "alone. Missed: no prediction comes that close.",
            "Overlap F1 counts a target or opinion as right if it shares a position with the gold one. It is "
            "not the paper's metric, and the gold positions are inferred, as the release has none.",
            _SCOPE,
        ),
    )


def length_table() -> Table:
    return layout.per_series(
        "errors_length",
        "F1 by the length of the review in words (gold tuples in brackets)",
        _LENGTHS,
        evidence.widest(),
        lambda series: map(_with_support, by_length(series).values()),
        (_SCOPE,),
    )


def implicit_table() -> Table:
    return layout.per_series(
        "errors_implicit",
        "F1 on explicit and implicit tuples (gold tuples in brackets)",
        list(_KINDS),
        evidence.widest(),
        lambda series: map(_with_support, by_implicitness(series).values()),
        ("A tuple with neither phrase counts in both implicit columns. TASD has no opinions.", _SCOPE),
    )


def inexpressible_table() -> Table:
    """From the training data, as each run counted it."""
    shown = list({series.run: series for series in evidence.chosen()}.values())
    rows = []
    for series in shown:
        training, run = series.first.record.training, series.run
        place = series.label, run.task.upper(), domains.LABELS[run.domain]
        rows.append(
            [*place, training.gold, training.inexpressible, 100 * training.inexpressible / training.gold]
        )
    return layout.series_table(
        "inexpressible",
        "Gold tuples of the training data that a method cannot express",
        ["Method", "Task", "Trained on", "Gold", "Inexpressible", "Share (%)"],
        rows,
        [],
        (
            "Such a tuple does not survive the trip into the method's labels and back: an implicit phrase "
            "where the method needs a position, say, or a character that its tokeniser lacks. Test gold is "
            "never filtered, so tuples like these count as misses.",
        ),
    )


def plot() -> Plot:
    found = [
        {"System": name, **pd.DataFrame(map(shares, group)).mean().to_dict()}
        for name, group in evidence.grouped(
            evidence.widest(), lambda series: f"{series.label}{series.marks}, {series.task.upper()}"
        ).items()
    ]
    frame = pd.DataFrame(found, columns=["System", *FATES]).fillna(0.0)
    caption = (
        "Gold tuples that were found, predicted with one element wrong, or missed. Each bar is the mean over "
        "the domains that the method was run on, and these differ between bars"
    )
    return layout.series_plot("errors_elements", caption, frame, draw_fates, 1.1 + 0.21 * len(frame))


def _keys(series: Series) -> list[tuple[set[Key], set[Key]]]:
    pairs = zip(series.first.gold, series.first.evaluation.predictions, strict=True)
    return [(gold.keys(series.task), predicted.keys(series.task)) for gold, predicted in pairs]


def _with_support(score: Score) -> str:
    return f"{score.f1:.1f} ({score.gold})" if score.gold else ""
