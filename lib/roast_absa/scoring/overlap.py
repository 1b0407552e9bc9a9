"""A boundary-tolerant score, for error analysis. It needs offsets, and is not the paper's metric."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from roast_absa.reviews import Key, Quad, Review, Span, Task
from roast_absa.scoring.f1 import Score, total
from roast_absa.scoring.pairing import align


def score(gold: Sequence[Review], predicted: Sequence[Review], task: Task = "roast") -> Score:
    """Like the exact score, but two phrases also match if they share a position. A tuple matches once."""
    return total(_count(g, p, task) for g, p in zip(gold, align(gold, predicted), strict=True))


def touches(first: Span | None, second: Span | None) -> bool:
    """Whether two phrases are both implicit, read the same, or share a position."""
    if first is None or second is None:
        return first is second
    return first.text.strip() == second.text.strip() or any(
        max(a[0], b[0]) < min(a[1], b[1]) for a in first.spans for b in second.spans
    )


def partners(gold: Review, quads: Sequence[Quad], task: Task) -> list[Quad | None]:
    """For each predicted quad in turn, the first gold quad that it matches and that is not yet taken."""
    free, found = list(gold.quads), []
    for quad in quads:
        found.append(next((g for g in free if _close(g.project(task), quad.project(task))), None))
        free = [g for g in free if g is not found[-1]]
    return found


def _count(gold: Review, predicted: Review, task: Task) -> Score:
    wanted, offered = _placements(gold, task), _placements(predicted, task)
    fits = np.zeros((len(wanted), len(offered)), dtype=bool)
    for row, column in np.ndindex(fits.shape):
        fits[row, column] = any(_close(g, p) for g in wanted[row] for p in offered[column])
    return Score(int(fits[linear_sum_assignment(fits, maximize=True)].sum()), len(offered), len(wanted))


def _placements(review: Review, task: Task) -> list[list[Quad]]:
    """For each distinct tuple, its quads: a repeated tuple may stand in several places."""
    quads: dict[Key, list[Quad]] = defaultdict(list)
    for quad in review.quads:
        quads[quad.key(task)].append(quad.project(task))
    return list(quads.values())


def _close(gold: Quad, predicted: Quad) -> bool:
    return (
        (gold.polarity, (gold.category or "").strip())
        == (predicted.polarity, (predicted.category or "").strip())
        and touches(gold.target, predicted.target)
        and touches(gold.opinion, predicted.opinion)
    )
