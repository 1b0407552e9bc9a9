"""Everything that is reported about one set of predictions: official and unseen, with uncertainty."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from roast_absa.errors import RoastError
from roast_absa.reviews import Review, Task, unseen
from roast_absa.scoring import diagnosis, elements, significance
from roast_absa.scoring.f1 import Score, per_review, total
from roast_absa.scoring.pairing import align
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

    Both are None without training data; `unseen` also if no review is left. `task` names the elements if
    the gold has fewer than any task. `notes` say what was left out, and what may have sunk the score.
    """

    task: str
    official: SubsetScore
    seen: int | None = None
    unseen: SubsetScore | None = None
    notes: tuple[str, ...] = ()

    def as_dict(self) -> dict[str, Any]:
        fields = {"task": self.task, **self.official.as_dict(), "notes": list(self.notes)}
        if self.seen is None:
            return fields
        rest = self.unseen.as_dict() if self.unseen else None
        return fields | {"seen": self.seen, "f1_unseen": rest["f1"] if rest else None, "unseen": rest}

    def __str__(self) -> str:
        parts = [str(self.official)]
        if self.seen is not None:
            overlap = f"{self.seen} of {self.official.reviews} reviews occur in the training data."
            rest = f"Without them:\n{self.unseen}" if self.unseen else "None is left for an unseen score."
            parts.append(f"{overlap} {rest}")
        if self.notes:
            parts.append("\n".join(f"- {note}" for note in self.notes))
        return "\n\n".join(parts)


def evaluate(
    gold: Sequence[Review],
    predicted: Sequence[Review],
    task: Task | None = None,
    train: Sequence[Review] | None = None,
    baseline: Sequence[Review] | None = None,
    *,
    absent: Collection[str] = (),
    subset: str = "official",
) -> Evaluation:
    """Score predictions on the elements of the task, by default `roast`, that the gold has.

    `absent` names the phrases that the gold's file has no place for, and `subset` goes into the signature.
    """
    if not gold:
        raise RoastError("There are no gold reviews to score.")
    compared = elements.of(gold, task, absent)
    gold = compared.keep(gold, "gold")
    given = {"predicted": predicted, "baseline": baseline}
    answers = {
        name: align(gold, compared.keep(each, name)) for name, each in given.items() if each is not None
    }
    notes = [*compared.notes, *diagnosis.causes(gold, answers["predicted"], compared.task)]
    if baseline is not None:
        causes = diagnosis.causes(gold, answers["baseline"], compared.task)
        notes += [f"In the baseline: {cause}" for cause in causes]
    systems = [per_review(gold, system, compared.task) for system in answers.values()]
    official = _subset_score(gold, systems, compared, subset)
    if train is None:
        return Evaluation(compared.label, official, notes=tuple(notes))
    new = unseen(gold, train)
    texts = {review.text for review in new}
    systems = [
        [c for review, c in zip(gold, counts, strict=True) if review.text in texts] for counts in systems
    ]
    rest = _subset_score(new, systems, compared, "unseen") if new else None
    return Evaluation(compared.label, official, len(gold) - len(new), rest, tuple(notes))


def _subset_score(
    gold: Sequence[Review], systems: list[list[Score]], compared: elements.Elements, subset: str
) -> SubsetScore:
    counts, *baseline = systems
    comparison = significance.paired_test(counts, baseline[0]) if baseline else None
    signed = signature(gold, compared.task, subset, compared.label)
    return SubsetScore(total(counts), len(gold), significance.interval(counts), signed, comparison)
