"""Which elements of a quad can be compared: those that the task asks for and the gold has."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from roast_absa.errors import RoastError, check_name
from roast_absa.reviews import POLARITIES, TASKS, Quad, Review, Task
from roast_absa.wording import listed

_OF_TASK: dict[Task, tuple[str, ...]] = {
    "roast": ("target", "category", "opinion"),
    "aste": ("target", "opinion"),
    "tasd": ("target", "category"),
}
_PLURALS = {"target": "targets", "category": "categories", "opinion": "opinion phrases"}
#: So many quads are never all implicit by chance: their gold was labelled without that phrase.
_MANY = 20


@dataclass(frozen=True)
class Elements:
    """What is compared beside the polarity, and the narrowest task that includes it."""

    names: tuple[str, ...]
    task: Task
    #: Whether the gold has review-level tuples in place of quads.
    review_level: bool
    notes: tuple[str, ...]

    @property
    def label(self) -> str:
        """The task's name, or the elements if they are fewer than any task's."""
        return self.task if self.names == _OF_TASK[self.task] else "+".join([*self.names, "polarity"])

    def keep(self, reviews: Sequence[Review], whose: str) -> list[Review]:
        """The reviews with only these elements of their labels."""
        if self.review_level and any(review.tuples for review in reviews):
            reviews = [replace(r, quads=tuple(Quad(None, c, None, p) for c, p in r.tuples)) for r in reviews]
        if "category" in self.names and {quad.category for quad in _valid(reviews)} == {None}:
            raise RoastError(
                f"The {whose} tuples have no categories, which `{self.label}` scores. Use --task aste."
            )
        if self.label == self.task:
            return list(reviews)
        return [replace(review, quads=tuple(map(self._reduced, review.quads))) for review in reviews]

    def _reduced(self, quad: Quad) -> Quad:
        dropped: dict[str, Any] = dict.fromkeys(set(_OF_TASK["roast"]) - set(self.names))
        return replace(quad, **dropped) if quad.polarity in POLARITIES else quad


def of(gold: Sequence[Review], task: Task | None = None, absent: Collection[str] = ()) -> Elements:
    """`absent` names the phrases that the gold's file has no place for."""
    check_name("task", task or "roast", TASKS)
    quads = _valid(gold)
    review_level = not quads and any(review.tuples for review in gold)
    unused = {name for name in _OF_TASK["roast"] if quads and all(getattr(q, name) is None for q in quads)}
    lacking = {name for name in unused if name == "category" or name in absent or len(quads) >= _MANY}
    if review_level:
        lacking = {"target", "opinion"}
    asked = _OF_TASK[task or "roast"]
    names = tuple(name for name in asked if name not in lacking)
    left_out = " and no ".join(_PLURALS[name] for name in asked if name in lacking)
    if not names:
        raise RoastError(f"The gold has no {left_out}, so `{task or 'roast'}` has nothing to compare.")
    fitting = min(
        (each for each in TASKS if set(names) <= set(_OF_TASK[each])),
        key=lambda each: (len(_OF_TASK[each]), each != task),
    )
    note = f"The gold has no {left_out}, so only {listed([*names, 'polarity'])} are compared."
    return Elements(names, fitting, review_level, (note,) if left_out else ())


def _valid(reviews: Sequence[Review]) -> list[Quad]:
    return [quad for review in reviews for quad in review.quads if quad.polarity in POLARITIES]
