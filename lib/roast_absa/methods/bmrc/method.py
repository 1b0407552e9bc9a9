"""BMRC as improved by Liu et al. (2022): training on distinct queries, and decoding in stages."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from torch import Tensor

from roast_absa.methods.batches import micro_batches
from roast_absa.methods.bmrc.network import Reader, loss
from roast_absa.methods.bmrc.queries import Asker, Lesson, Query
from roast_absa.methods.devices import autocast
from roast_absa.methods.encoder import EncoderMethod, with_quads
from roast_absa.methods.pieces import SENTIMENTS, Extent, Passage, Triplet
from roast_absa.reviews import Review, Task

#: A pair found in one direction only needs this score.
SURE = 0.9

#: The score of each (target, opinion).
Pairs = dict[tuple[Extent, Extent], float]


class Bmrc(EncoderMethod[list[Lesson]]):
    """An example is the lessons of one passage."""

    adam_epsilon = 1e-6
    adam_bias_correction = False

    @cached_property
    def asker(self) -> Asker:
        """Writes the queries in the backbone's pieces."""
        return Asker(self.ids, self.tokenizer.cls_token_id, self.tokenizer.sep_token_id)

    def survey(self, reviews: Sequence[Review]) -> dict[str, Any]:
        gold = [triplets for _, triplets in self.labelled(reviews, self.asker.longest)]
        extents = [extent for triplets in gold for triplet in triplets for extent in triplet[:2]]
        return {
            "most_triplets": max(map(len, gold), default=0),
            "longest_phrase": max((last - first + 1 for first, last in extents), default=0),
        }

    def build(self) -> Reader:
        return Reader(self.new_backbone(), self.tokenizer.pad_token_id)

    def examples(self, reviews: Sequence[Review]) -> list[list[Lesson]]:
        labelled = self.labelled(reviews, self.asker.longest)
        self.count_lost(reviews, ((passage, passage.quad(t)) for passage, gold in labelled for t in gold))
        slots = self.state["most_triplets"]
        return [self.asker.lessons(passage, gold, slots) for passage, gold in labelled] if slots else []

    def length(self, example: list[Lesson]) -> int:
        return len(example[0].query.passage)

    def losses(self, batch: Sequence[list[Lesson]]) -> Iterator[Tensor]:
        lessons = [lesson for example in batch for lesson in example]
        for group in micro_batches(lessons, lambda lesson: lesson.query.size(), self.token_budget()):
            yield loss(self.network, group)

    def extract(self, reviews: Sequence[Review], task: Task) -> list[Review]:
        passages = self.cut(reviews, self.asker.longest)
        forward, backward = self._direction(passages, "A", "AO"), self._direction(passages, "O", "OA")
        pairs = [
            (self.asker.ask("S", passage, *pair), pair, score)
            for passage in passages
            for pair, score in sorted(agreed(passage, forward[passage], backward[passage]).items())
        ]
        asked = self._read(query for query, _, _ in pairs)
        polarity = {query: SENTIMENTS[sentiments.argmax()] for query, _, sentiments in asked}
        found = [
            (query.passage, query.passage.quad(Triplet(*pair, polarity[query]), score))
            for query, pair, score in pairs
        ]
        return with_quads(reviews, found)

    def _direction(self, passages: Sequence[Passage], opening: str, follow_up: str) -> dict[Passage, Pairs]:
        """Ask each passage for one kind of phrase, and then for the partners of each phrase found."""
        leads = [
            (self.asker.ask(follow_up, query.passage, extent), extent, score)
            for query, spans in self._spans(self.asker.ask(opening, passage) for passage in passages).items()
            for extent, score in spans.items()
        ]
        partners = self._spans(query for query, _, _ in leads)
        pairs: dict[Passage, Pairs] = {passage: {} for passage in passages}
        for query, extent, score in leads:
            for partner, partner_score in partners[query].items():
                pair = (extent, partner) if opening == "A" else (partner, extent)
                pairs[query.passage][pair] = math.sqrt(score * partner_score)
        return pairs

    def _spans(self, queries: Iterable[Query]) -> dict[Query, dict[Extent, float]]:
        longest = self.state["longest_phrase"]
        return {query: match_spans(boundaries, longest) for query, boundaries, _ in self._read(queries)}

    def _read(self, queries: Iterable[Query]) -> Iterator[tuple[Query, np.ndarray, np.ndarray]]:
        """Each distinct query, with its passage's start and end probabilities and its polarity scores."""
        for group in micro_batches(dict.fromkeys(queries), Query.size, self.token_budget()):
            with autocast():
                boundaries, sentiments = self.network(group)
            yes = boundaries[..., 1].exp().cpu().numpy()
            for query, row, scores in zip(group, yes, sentiments.cpu().numpy(), strict=True):
                yield query, row[len(query.opening) : query.size()], scores


def match_spans(probabilities: np.ndarray, longest: int) -> dict[Extent, float]:
    """Phrases and their scores, from each piece's probabilities of being a start and an end.

    Each end takes the most probable start since the previous end, within `longest` pieces.
    """
    found, starts = {}, []
    for piece in np.flatnonzero(probabilities.max(axis=1) > 0.5).tolist():
        start, end = probabilities[piece].tolist()
        if start > 0.5:
            starts.append((start, piece))
        if end > 0.5:
            if near := [(chance, first) for chance, first in starts if piece - first < longest]:
                chance, first = max(near)
                found[first, piece] = math.sqrt(chance * end)
            starts = []
    return found


def agreed(passage: Passage, forward: Pairs, backward: Pairs) -> Pairs:
    """The pairs that are sure, or whose pieces were also paired, anywhere, in the other direction."""
    kept: Pairs = {}
    for pairs, others in ((forward, backward), (backward, forward)):
        confirmed = {tuple(map(passage.phrase, pair)) for pair in others}
        for pair, score in pairs.items():
            if score >= SURE or tuple(map(passage.phrase, pair)) in confirmed:
                kept[pair] = max(score, kept.get(pair, 0))
    return kept
