"""Micro F1 over per-review sets of tuples."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from roast_absa.errors import check_name
from roast_absa.reviews import TASKS, Review, Task
from roast_absa.scoring.pairing import align


@dataclass(frozen=True, slots=True)
class Score:
    """Counts of tuples, and the percentages that follow from them."""

    hits: int
    predicted: int
    gold: int

    @classmethod
    def of(cls, gold: Set[object], predicted: Set[object]) -> "Score":
        return cls(len(gold & predicted), len(predicted), len(gold))

    @property
    def precision(self) -> float:
        return 100 * self.hits / max(1, self.predicted)

    @property
    def recall(self) -> float:
        return 100 * self.hits / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 200 * self.hits / max(1, self.predicted + self.gold)


def total(counts: Iterable[Score]) -> Score:
    """The micro average: counts are added before any division."""
    hits = predicted = gold = 0
    for count in counts:
        hits, predicted, gold = hits + count.hits, predicted + count.predicted, gold + count.gold
    return Score(hits, predicted, gold)


def per_review(gold: Sequence[Review], predicted: Sequence[Review], task: Task = "roast") -> list[Score]:
    """Exact-match counts for each gold review, in its order."""
    check_name("task", task, TASKS)
    return [Score.of(g.keys(task), p.keys(task)) for g, p in zip(gold, align(gold, predicted), strict=True)]


def score(gold: Sequence[Review], predicted: Sequence[Review], task: Task = "roast") -> Score:
    """Exact-match score of one prediction per gold review, in any order."""
    return total(per_review(gold, predicted, task))
