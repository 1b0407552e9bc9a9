"""Boundary-driven table filling (Zhang et al. 2022).

Options: `table_width`, the channels of a cell, and `bilinear_forms`. The original has 768 and 64.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from roast_absa.methods.batches import micro_batches, padded
from roast_absa.methods.bdtf.network import Reading, TableFiller
from roast_absa.methods.devices import autocast
from roast_absa.methods.encoder import EncoderMethod, encode, with_quads
from roast_absa.methods.pieces import SENTIMENTS, Passage, Triplet
from roast_absa.reviews import Quad, Review, Task

#: A batch whose tables hold more values than this keeps none but its last, and recomputes the others
#: one at a time during back-propagation.
TABLE_BUDGET = 2**26
# [CLS], [SEP] and one position of padding.
_RESERVED = 3


class Example(NamedTuple):
    """A passage and the rectangles of its table."""

    passage: Passage
    gold: list[Triplet]


class Bdtf(EncoderMethod[Example]):
    """Encodes a batch at once, and fills its tables one at a time."""

    network: TableFiller

    def build(self) -> TableFiller:
        options = self.settings.options
        return TableFiller(self.new_backbone(), options["table_width"], options["bilinear_forms"])

    def decays(self, name: str, parameter: Tensor) -> bool:
        """The original swaps its two groups, so that only biases and layer norms decay."""
        return name.endswith(("bias", "LayerNorm.weight"))

    def examples(self, reviews: Sequence[Review]) -> list[Example]:
        labelled = self.labelled(reviews, _RESERVED)
        self.count_lost(reviews, ((passage, passage.quad(t)) for passage, gold in labelled for t in gold))
        return [Example(*pair) for pair in labelled] if any(gold for _, gold in labelled) else []

    def length(self, example: Example) -> int:
        return len(example.passage)

    def losses(self, batch: Sequence[Example]) -> Iterator[Tensor]:
        """One part, as the region loss is a mean over candidates that are known only after every table."""
        states = self._states([example.passage for example in batch], spare=0)
        cells = len(batch) * states.shape[1] ** 2
        fits = cells * self.network.corners.in_features <= TABLE_BUDGET
        sums = []
        for example, sequence in zip(batch, states, strict=True):
            measure = partial(self.network.loss_sums, pieces=len(example.passage), gold=example.gold)
            kept = fits or example is batch[-1]
            sums.append(measure(sequence) if kept else checkpoint(measure, sequence, use_reentrant=False))
        corner_loss, region_loss, candidates = torch.stack(sums).sum(0)
        yield corner_loss / cells + region_loss / candidates.detach().clamp(min=1)

    def extract(self, reviews: Sequence[Review], task: Task) -> list[Review]:
        found = [
            (passage, quad) for passage, reading in self.read(reviews) for quad in _quads(passage, reading)
        ]
        return with_quads(reviews, found)

    def read(self, reviews: Sequence[Review]) -> Iterator[tuple[Passage, Reading]]:
        """The corners, candidates and region scores of each passage."""
        for group in micro_batches(self.cut(reviews, _RESERVED), len, self.token_budget()):
            with autocast():
                # With padding after every passage, its table does not depend on the others in its group.
                states = self._states(group, spare=1)
            for passage, sequence in zip(group, states, strict=True):
                with autocast():
                    reading = self.network(sequence, len(passage))
                yield passage, reading

    def _states(self, passages: Sequence[Passage], spare: int) -> Tensor:
        tokenizer = self.tokenizer
        rows = [(tokenizer.cls_token_id, *passage.ids, tokenizer.sep_token_id) for passage in passages]
        ids, mask = padded(rows, tokenizer.pad_token_id, multiple=max(map(len, rows)) + spare)
        states: Tensor = encode(self.network.backbone, ids, mask).last_hidden_state
        return states


def _quads(passage: Passage, reading: Reading) -> list[Quad]:
    scores, labels = reading.regions.softmax(-1).max(-1)
    valid = labels > 0
    regions = zip(*(part[valid].tolist() for part in (reading.rectangles, labels, scores)), strict=True)
    return [
        passage.quad(Triplet((top, bottom), (left, right), SENTIMENTS[label - 1]), score)
        for (top, left, bottom, right), label, score in regions
    ]
