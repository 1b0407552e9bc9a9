"""What kind of difference lies between two annotators' quads for a review."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span
from roast_absa.scoring.overlap import touches

KINDS = {
    "boundary": "The phrases overlap, but start or end elsewhere.",
    "link": "One phrase is shared, but its partner is another phrase, or implicit.",
    "category": "The same opinion has another category.",
    "polarity": "The same opinion has another polarity.",
    "missed": "Only one annotator has the opinion.",
}


@dataclass(frozen=True, slots=True)
class Disagreement:
    """Two quads for one opinion, and every way in which they differ. A missed quad has None as partner."""

    kinds: tuple[str, ...]
    first: Quad | None
    second: Quad | None


def find(first: Review, second: Review) -> list[Disagreement]:
    """Every quad that only one version has, once: paired with its closest counterpart, or else missed."""
    if first.keys() == second.keys():
        return []
    first, second = locate(first), locate(_moved(second, first.text))
    ones, others = _only_in(first, second), _only_in(second, first)
    closeness = np.array([[_closeness(one, other) for other in others] for one in ones])
    closeness = closeness.reshape(len(ones), len(others))
    best = zip(*linear_sum_assignment(closeness, maximize=True), strict=True)
    partners = {one: other for one, other in best if closeness[one, other]}
    found = [_compare(quad, others[partners[at]] if at in partners else None) for at, quad in enumerate(ones)]
    paired = set(partners.values())
    return found + [_compare(None, quad) for at, quad in enumerate(others) if at not in paired]


def _moved(review: Review, text: str) -> Review:
    """The labels on a copy of their text. If that is spaced differently, their offsets no longer hold."""
    if review.text == text:
        return review
    quads = [
        replace(quad, target=_unplaced(quad.target), opinion=_unplaced(quad.opinion)) for quad in review.quads
    ]
    return replace(review, text=text, quads=tuple(quads))


def _unplaced(span: Span | None) -> Span | None:
    return span and Span(span.text)


def _only_in(review: Review, other: Review) -> list[Quad]:
    shared = other.keys()
    return list({quad.key(): quad for quad in review.quads if quad.key() not in shared}.values())


def _closeness(one: Quad, other: Quad) -> int:
    """0 if the quads are different opinions; otherwise higher the more they share, phrases above all.

    A target often has several opinions, so it takes the category as well to say that they are one.
    """
    targets, opinions = touches(one.target, other.target), touches(one.opinion, other.opinion)
    category = one.key()[1] == other.key()[1]
    same_opinion = (
        (opinions and one.opinion is not None)
        or (targets and one.target is not None and (category or opinions))
        or (targets and opinions and category)
    )
    equal = sum(a == b for a, b in zip(one.key(), other.key(), strict=True))
    return 4 * opinions + 3 * targets + equal if same_opinion else 0


def _compare(one: Quad | None, other: Quad | None) -> Disagreement:
    if one is None or other is None:
        return Disagreement(("missed",), one, other)
    kinds = (
        "boundary" if touches(one.target, other.target) else "link",
        "category",
        "boundary" if touches(one.opinion, other.opinion) else "link",
        "polarity",
    )
    differing = {kind for kind, a, b in zip(kinds, one.key(), other.key(), strict=True) if a != b}
    return Disagreement(tuple(kind for kind in KINDS if kind in differing), one, other)
