"""Reviews, their opinion quads, and the three tasks as projections of a quad."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, get_args

Task = Literal["roast", "aste", "tasd"]
TASKS: tuple[Task, ...] = get_args(Task)
POLARITIES = ("positive", "negative", "neutral", "conflict")

#: (target, category, opinion, polarity) as compared by the scorer. None is implicit, or not in the task.
Key = tuple[str | None, str | None, str | None, str]


@dataclass(frozen=True, slots=True)
class Span:
    """A phrase of a review.

    `spans` holds code-point offsets, end exclusive. Several fragments make a discontinuous span, whose
    text is the fragments joined by a space. It is empty when the position is unknown.
    """

    text: str
    spans: tuple[tuple[int, int], ...] = ()

    @classmethod
    def at(cls, review_text: str, *fragments: tuple[int, int]) -> "Span":
        """The span that covers these fragments of a review."""
        return cls(" ".join([review_text[start:end] for start, end in fragments]), fragments)


@dataclass(frozen=True, slots=True)
class Quad:
    """One opinion. An implicit target or opinion is None; so is the category in triplet data."""

    target: Span | None
    category: str | None
    opinion: Span | None
    polarity: str
    score: float | None = None

    def project(self, task: Task) -> "Quad":
        """This quad without the element that the task leaves out."""
        if task == "roast":
            return self
        return replace(self, category=None) if task == "aste" else replace(self, opinion=None)

    def key(self, task: Task = "roast") -> Key:
        """What must match exactly for this quad to count as right."""
        return (
            None if self.target is None else self.target.text.strip(),
            None if self.category is None or task == "aste" else self.category.strip(),
            None if self.opinion is None or task == "tasd" else self.opinion.text.strip(),
            self.polarity,
        )


@dataclass(frozen=True, slots=True)
class Review:
    """A text with gold or predicted quads, and its review-level (category, polarity) tuples."""

    id: str
    text: str
    quads: tuple[Quad, ...] = ()
    domain: str | None = None
    tuples: tuple[tuple[str, str], ...] = ()

    def keys(self, task: Task = "roast") -> set[Key]:
        """The set of tuples that the task scores."""
        return {quad.key(task) for quad in self.quads}

    def phrases(self) -> list[Span]:
        """The explicit targets and opinions, quad by quad."""
        return [span for quad in self.quads for span in (quad.target, quad.opinion) if span]


def identity(text: str) -> str:
    """Equal for two copies of a review: they may differ in white space and case only."""
    return "".join(text.casefold().split())


def unseen(reviews: Iterable[Review], train: Iterable[Review]) -> list[Review]:
    """The reviews that have no copy in `train`."""
    seen = {identity(review.text) for review in train}
    return [review for review in reviews if identity(review.text) not in seen]
