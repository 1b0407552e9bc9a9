"""TAS-BERT (Wan et al. 2020).

Options: `decoder` is `crf` (the default) or `softmax`. `negatives` trains each epoch on that many of a
review's absent pairs, instead of all; prediction always reads every pair.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from roast_absa.errors import RoastError
from roast_absa.methods.batches import micro_batches, padded
from roast_absa.methods.devices import autocast
from roast_absa.methods.encoder import EncoderMethod, before, with_quads
from roast_absa.methods.pieces import SENTIMENTS, Extent, Passage
from roast_absa.methods.tas_bert.examples import (
    BIO,
    CLS,
    OUTSIDE,
    PAD,
    TO,
    Example,
    Pair,
    Scheme,
    sampled,
    sentence,
)
from roast_absa.methods.tas_bert.network import Tagger
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Task

# Tag scores are tiny beside encoder states, so many more positions are decoded at once.
_DECODED_AT_ONCE = 2**16


class TasBert(EncoderMethod[Example]):
    """Reads a review once for every category of the training data and every polarity."""

    scheme: ClassVar[Scheme]
    network: Tagger
    adam_epsilon = 1e-6
    adam_bias_correction = False

    def survey(self, reviews: Sequence[Review]) -> dict[str, Any]:
        categories = {quad.category.strip() for review in reviews for quad in review.quads if quad.category}
        return {"categories": sorted(categories)}

    def build(self) -> Tagger:
        return Tagger(self.new_backbone(), len(self.scheme.names), self.settings.options["decoder"])

    def examples(self, reviews: Sequence[Review]) -> list[Example]:
        passages, pairs = self._sentences(reviews)
        quads = [locate(review).quads for review in reviews]
        examples = []
        for passage in passages:
            present = _present_pairs(passage, quads[passage.review])
            tags = {pair: self.scheme.tags(passage, targets) for pair, targets in present.items()}
            examples += [Example(passage, pair, tags.get((pair.category, pair.polarity))) for pair in pairs]
        expressed = self._quads([(example, None) for example in examples if example.tags is not None])
        self.count_lost(reviews, expressed)
        return examples if expressed else []

    def epoch_examples(self, examples: list[Example], epoch: int) -> list[Example]:
        negatives = self.settings.options.get("negatives")
        if negatives is None:
            return examples
        if negatives < 1:
            raise RoastError(f"negatives must be at least 1, not {negatives}.")
        return sampled(examples, negatives, random.Random(f"{self.settings.seed} {epoch}"))

    def length(self, example: Example) -> int:
        return example.size()

    def losses(self, batch: Sequence[Example]) -> Iterator[Tensor]:
        decoder = self.network.decoder
        divisor = decoder.divisor([len(example.passage) + 1 for example in batch])
        for group in micro_batches(batch, Example.size, self.token_budget()):
            presence, scores = self._read(group)
            tags, mask = padded([[CLS, *(x.tags or [OUTSIDE] * len(x.passage))] for x in group], PAD)
            present = tags.new_tensor([example.tags is not None for example in group])
            each = functional.cross_entropy(presence, present, reduction="none") / len(batch)
            each = each + decoder(scores, tags, mask) / divisor
            yield (each * each.new_tensor([example.weight for example in group])).sum()

    def extract(self, reviews: Sequence[Review], task: Task) -> list[Review]:
        passages, pairs = self._sentences(reviews)
        present = [found for passage in passages for found in self._detect(passage, pairs)]
        tagged: list[tuple[Example, float | None]] = []
        for group in micro_batches(present, lambda found: len(found[2]), _DECODED_AT_ONCE):
            examples, chances, rows = zip(*group, strict=True)
            scores = pad_sequence(list(rows), batch_first=True)
            paths = self.network.decoder.decode(scores, before([len(row) for row in rows], scores.shape[1]))
            for example, chance, path in zip(examples, chances, paths.tolist(), strict=True):
                tagged.append((example._replace(tags=path[1 : len(example.passage) + 1]), chance))
        return with_quads(reviews, self._quads(tagged))

    def _sentences(self, reviews: Sequence[Review]) -> tuple[list[Passage], list[Pair]]:
        """The first sentences and the second."""
        pairs = [
            Pair(category, polarity, self.ids(sentence(category, polarity)))
            for category in self.state["categories"]
            for polarity in SENTIMENTS
        ]
        return self.cut(reviews, max((len(pair.ids) for pair in pairs), default=0) + 3), pairs

    def _read(self, group: Sequence[Example]) -> tuple[Tensor, Tensor]:
        first, separator = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        rows = [(first, *x.passage.ids, separator, *x.pair.ids, separator) for x in group]
        ids, mask = padded(rows, self.tokenizer.pad_token_id)
        presence, scores = self.network(ids, mask, [len(example.passage) for example in group])
        return presence, scores

    def _detect(self, passage: Passage, pairs: Sequence[Pair]) -> Iterator[tuple[Example, float, Tensor]]:
        """The pairs judged present, each with its probability and its tag scores."""
        for group in micro_batches(
            [Example(passage, pair) for pair in pairs], Example.size, self.token_budget()
        ):
            with autocast():
                presence, scores = self._read(group)
            for row, chance in enumerate(torch.softmax(presence, -1)[:, 1].tolist()):
                if chance > 0.5:
                    yield group[row], chance, scores[row].clone()

    def _quads(self, tagged: Sequence[tuple[Example, float | None]]) -> list[tuple[Passage, Quad]]:
        """What present pairs say. A pair that has no target anywhere in its review has an implicit one."""
        targets = [self.scheme.targets(example.passage, example.tags or ()) for example, _ in tagged]
        explicit = {
            (x.passage.review, x.pair) for (x, _), found in zip(tagged, targets, strict=True) if found
        }
        quads = []
        for ((passage, pair, _, _), score), extents in zip(tagged, targets, strict=True):
            spans = map(passage.span, extents) if (passage.review, pair) in explicit else [None]
            quads += [(passage, Quad(span, pair.category, None, pair.polarity, score)) for span in spans]
        return quads


class TasBertBio(TasBert):
    """Tags the beginning and the inside of a target."""

    scheme = BIO


class TasBertTo(TasBert):
    """Tags every piece of a target alike."""

    scheme = TO


def _present_pairs(passage: Passage, quads: Sequence[Quad]) -> dict[tuple[str, str], list[Extent]]:
    """The explicit targets of each pair in a passage. An implicit target counts in all of its review."""
    present: dict[tuple[str, str], list[Extent]] = {}
    for quad in quads:
        extent = passage.extent(quad.target)
        if quad.category and (extent or quad.target is None):
            present.setdefault((quad.category.strip(), quad.polarity), []).extend([extent] if extent else [])
    return present
