"""How far annotators agree: the four F1 columns of the paper's Table 1.

F1 is 2|A∩B| / (|A| + |B|) over per-review sets, so it does not matter who comes first. Counts are pooled
over the reviews that a pair of annotators shares, and pairs are averaged.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import asdict, dataclass
from itertools import combinations, compress
from statistics import fmean

from roast_absa.errors import RoastError
from roast_absa.reviews import Review
from roast_absa.scoring import pairing, significance
from roast_absa.scoring.f1 import Score, total

#: What each column compares.
MEASURES: dict[str, Callable[[Review], Set[object]]] = {
    "target_opinion": lambda review: {(target, opinion) for target, _, opinion, _ in review.keys("roast")},
    "category_polarity": lambda review: {(key[1], key[3]) for key in review.keys("roast") if key[1]},
    "quads": Review.keys,
    "tuples": lambda review: {(category.strip(), polarity) for category, polarity in review.tuples},
}

#: Each annotator's reviews, by name.
Passes = Mapping[str, Sequence[Review]]
#: One review as labelled by each annotator who has it.
Versions = dict[str, Review]


@dataclass(frozen=True)
class Estimate:
    """F1 in percent, with its 95% bootstrap interval over reviews."""

    f1: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.f1:.1f} ({self.low:.1f}–{self.high:.1f})"


@dataclass(frozen=True)
class Pair:
    """Two annotators. In `counts`, `gold` is the first one's number of labels, `predicted` the second's."""

    first: str
    second: str
    reviews: int
    counts: dict[str, Score]
    estimates: dict[str, Estimate]


@dataclass(frozen=True)
class Agreement:
    """`estimates` is the mean over pairs. A measure with nothing to compare is left out, not scored 0."""

    estimates: dict[str, Estimate]
    pairs: list[Pair]
    shared: list[Versions]
    #: The ids of the reviews that only this annotator has. They are not scored.
    lone: dict[str, list[str]]

    def as_dict(self) -> dict[str, object]:
        """Everything but the reviews, ready for JSON."""
        return {
            "reviews": len(self.shared),
            "estimates": {name: asdict(estimate) for name, estimate in self.estimates.items()},
            "pairs": [asdict(pair) for pair in self.pairs],
            "lone": self.lone,
        }


def measure(passes: Passes, seed: int = 0) -> Agreement:
    """The agreement of two or more annotators."""
    if len(passes) < 2:
        raise RoastError("Agreement needs the labels of at least two annotators.")
    reviews = match(passes)
    shared = [versions for versions in reviews if len(versions) > 1]
    if not shared:
        sizes = ", ".join(f"{name} has {len(labelled)}" for name, labelled in passes.items())
        raise RoastError(f"No review has the same text for two annotators ({sizes}).")
    lone: dict[str, list[str]] = {}
    for name, review in (versions.popitem() for versions in reviews if len(versions) == 1):
        lone.setdefault(name, []).append(review.id)

    used = {name: _measures_used(labelled) for name, labelled in passes.items()}
    pairs, counts_by_measure = [], defaultdict(list)
    for first, second in combinations(passes, 2):
        both = [first in versions and second in versions for versions in shared]
        counts = _counts(shared, first, second, used[first] & used[second])
        for name, column in counts.items():
            counts_by_measure[name].append(column)
        if any(both):
            totals = {name: total(column) for name, column in counts.items()}
            estimates = {
                name: estimate([list(compress(column, both))], seed) for name, column in counts.items()
            }
            pairs.append(Pair(first, second, sum(both), totals, estimates))
    means = {name: estimate(counts_by_measure[name], seed) for name in MEASURES if name in counts_by_measure}
    return Agreement(means, pairs, shared, lone)


def count(first: Review, second: Review, measure: str = "quads") -> Score:
    """The labels that two versions of a review share, and how many each has."""
    return Score.of(MEASURES[measure](first), MEASURES[measure](second))


def estimate(pairs: Sequence[Sequence[Score]], seed: int = 0) -> Estimate:
    """The mean F1 of pairs of annotators, given each pair's counts on the same list of reviews."""
    return Estimate(fmean(total(counts).f1 for counts in pairs), *significance.mean_interval(pairs, seed))


def match(passes: Passes) -> list[Versions]:
    """Each review, as labelled by every annotator who has it."""
    return [{name: passes[name][at] for name, at in places.items()} for places in pairing.match(passes)]


def _measures_used(reviews: Sequence[Review]) -> set[str]:
    """Someone who gave quads but never a tuple, or never a category, was not labelling those."""
    if not any(review.quads or review.tuples for review in reviews):
        return set(MEASURES)
    return {name for name, labels in MEASURES.items() if any(map(labels, reviews))}


def _counts(
    shared: Sequence[Versions], first: str, second: str, measures: Set[str]
) -> dict[str, list[Score]]:
    """For each measure with something to compare, a count per review: zeros where either lacks it."""
    columns = {
        name: [
            count(versions[first], versions[second], name)
            if first in versions and second in versions
            else Score(0, 0, 0)
            for versions in shared
        ]
        for name in MEASURES
        if name in measures
    }
    return {name: column for name, column in columns.items() if any(c.gold or c.predicted for c in column)}
