"""Give offsets to quads that name their phrases only as strings, as the released corpus does."""

import heapq
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain

from roast_absa.reviews import Review, Span

# A target that follows its opinion is the rarer order, so distance counts for more that way round.
_BACKWARD_COST = 1.5

Pair = tuple[Span | None, Span | None]


def inside_word(text: str, position: int) -> bool:
    """Whether a cut at `position` divides a word. Vowel signs and other marks belong to their word."""
    return 0 < position < len(text) and all(
        unicodedata.category(character)[0] in "LMN" for character in text[position - 1 : position + 1]
    )


def trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets without outer white space. The start is not before the end if nothing else is there."""
    phrase = text[start:end]
    return start + len(phrase) - len(phrase.lstrip()), start + len(phrase.rstrip())


def occurrences(text: str, phrase: str) -> list[tuple[int, int]]:
    """Where the trimmed phrase stands as whole words or, failing that, anywhere."""
    phrase, found = phrase.strip(), []
    start = text.find(phrase) if phrase else -1
    while start >= 0:
        found.append((start, start + len(phrase)))
        start = text.find(phrase, start + 1)
    return [at for at in found if not (inside_word(text, at[0]) or inside_word(text, at[1]))] or found


def locate(review: Review) -> Review:
    """Place every phrase that has no offsets at the occurrence nearest its partner.

    A repeated quad takes the next nearest pair. Placed phrases lose their outer spaces. A phrase that is
    empty or absent from the text stays without offsets.
    """
    placements = cache(partial(_placements, review.text))
    used: set[tuple[Pair, str | None]] = set()
    queues: dict[tuple[Pair, str | None], tuple[Pair, Iterator[Pair]]] = {}
    quads = []
    for quad in review.quads:
        wanted = (quad.target, quad.opinion), quad.category
        if wanted not in queues:
            pairs = _nearest_first(placements(quad.target), placements(quad.opinion))
            nearest = next(pairs)
            queues[wanted] = nearest, chain([nearest], pairs)
        nearest, queue = queues[wanted]
        target, opinion = next((pair for pair in queue if (pair, quad.category) not in used), nearest)
        used.add(((target, opinion), quad.category))
        quads.append(replace(quad, target=target, opinion=opinion))
    return replace(review, quads=tuple(quads))


def _placements(text: str, span: Span | None) -> list[Span | None]:
    if span is None or span.spans:
        return [span]
    return [Span.at(text, at) for at in occurrences(text, span.text)] or [span]


def _nearest_first(targets: Sequence[Span | None], opinions: Sequence[Span | None]) -> Iterator[Pair]:
    """Every pair by distance, then in the order of the text. Only those near the ones drawn are measured."""

    def ranked(target: int, opinion: int) -> tuple[float, int, int]:
        return _distance(targets[target], opinions[opinion]), target, opinion

    def outwards(
        rank: Callable[[int], tuple[float, int, int]], count: int
    ) -> Iterator[tuple[float, int, int]]:
        # Along the text, the distance from one phrase first falls and then rises.
        turn = bisect_left(range(count - 1), True, key=lambda at: rank(at + 1) > rank(at))
        return heapq.merge(map(rank, reversed(range(turn))), map(rank, range(turn, count)))

    if len(targets) == len(opinions) == 1:
        return iter([(targets[0], opinions[0])])
    if len(targets) <= len(opinions):
        rows = [outwards(partial(ranked, at), len(opinions)) for at in range(len(targets))]
    else:
        rows = [outwards(partial(ranked, opinion=at), len(targets)) for at in range(len(opinions))]
    return ((targets[target], opinions[opinion]) for _, target, opinion in heapq.merge(*rows))


def _distance(target: Span | None, opinion: Span | None) -> float:
    if not (target and opinion and target.spans and opinion.spans):
        return 0
    ahead = opinion.spans[0][0] - target.spans[-1][1]
    behind = target.spans[0][0] - opinion.spans[-1][1]
    return max(0, ahead, _BACKWARD_COST * behind)
