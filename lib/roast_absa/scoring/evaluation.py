"""Everything that is reported about one set of predictions: official and unseen, with uncertainty."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from roast_absa.errors import RoastError
from roast_absa.reviews import Review, Task, unseen
from roast_absa.scoring import significance
from roast_absa.scoring.f1 import Score, per_review, total
from roast_absa.scoring.redaction import signature


@dataclass(frozen=True)
class SubsetScore:
    """The score on one set of gold reviews. `comparison` is against a baseline, if one was given."""

    score: Score
    reviews: int
    interval: tuple[float, float]
    signature: str
    comparison: significance.Comparison | None = None

    def as_dict(self) -> dict[str, Any]:
        score = self.score
        return {
            **{"precision": score.precision, "recall": score.recall, "f1": score.f1},
            **{"interval": list(self.interval), **asdict(score), "reviews": self.reviews},
            **({"against": asdict(self.comparison)} if self.comparison else {}),
            "signature": self.signature,
        }

    def __str__(self) -> str:
        score, (low, high) = self.score, self.interval
        lines = [
            f"F1 {score.f1:.2f} (95% interval {low:.2f} to {high:.2f}), "
            f"precision {score.precision:.2f}, recall {score.recall:.2f}",
            f"{score.hits} right of {score.predicted} predicted and {score.gold} gold tuples",
        ]
        if gap := self.comparison:
            lines.append(
                f"{gap.difference:+.2f} F1 against the baseline "
                f"(95% interval {gap.low:+.2f} to {gap.high:+.2f}, p = {gap.p_value:.4f})"
            )
        return "\n".join([*lines, self.signature])


@dataclass(frozen=True)
class Evaluation:
    """`seen` counts the gold reviews that occur in the training data, and `unseen` scores the others.

    Both are None without training data; `unseen` also if no review is left.
    """

    task: Task
    official: SubsetScore
    seen: int | None = None
    unseen: SubsetScore | None = None

    def as_dict(self) -> dict[str, Any]:
        fields = {"task": self.task, **self.official.as_dict()}
        if self.seen is None:
            return fields
        rest = self.unseen.as_dict() if self.unseen else None
        return fields | {"seen": self.seen, "f1_unseen": rest["f1"] if rest else None, "unseen": rest}

    def __str__(self) -> str:
        if self.seen is None:
            return str(self.official)
        overlap = f"{self.seen} of {self.official.reviews} reviews occur in the training data."
        rest = f"Without them:\n{self.unseen}" if self.unseen else "None is left for an unseen score."
        return f"{self.official}\n\n{overlap} {rest}"


def evaluate(
    gold: Sequence[Review],
    predicted: Sequence[Review],
    task: Task | None = None,
    train: Sequence[Review] | None = None,
    baseline: Sequence[Review] | None = None,
) -> Evaluation:
    """Score predictions. The task defaults to `roast`, or to `aste` if the gold has no categories."""
    if not gold:
        raise RoastError("There are no gold reviews to score.")
    task = task or ("aste" if _lacks_categories(gold) else "roast")
    for name, reviews in {"gold": gold, "predicted": predicted, "baseline": baseline or ()}.items():
        if task != "aste" and _lacks_categories(reviews):
            raise RoastError(f"The {name} tuples have no categories, which `{task}` scores. Use --task aste.")
    systems = [per_review(gold, system, task) for system in (predicted, baseline) if system is not None]
    official = _subset_score(gold, systems, task, "official")
    if train is None:
        return Evaluation(task, official)
    new = unseen(gold, train)
    texts = {review.text for review in new}
    systems = [
        [c for review, c in zip(gold, counts, strict=True) if review.text in texts] for counts in systems
    ]
    return Evaluation(
        task, official, len(gold) - len(new), _subset_score(new, systems, task, "unseen") if new else None
    )


def _lacks_categories(reviews: Sequence[Review]) -> bool:
    return {quad.category for review in reviews for quad in review.quads} == {None}


def _subset_score(gold: Sequence[Review], systems: list[list[Score]], task: Task, subset: str) -> SubsetScore:
    counts, *baseline = systems
    comparison = significance.paired_test(counts, baseline[0]) if baseline else None
    return SubsetScore(
        total(counts), len(gold), significance.interval(counts), signature(gold, task, subset), comparison
    )
