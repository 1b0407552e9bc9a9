"""What BMRC, BDTF and TAS-BERT share: a BERT-like encoder that reads passages of word pieces.

Options: `positions` limits the length of a sequence below the encoder's own limit, and
`frozen_embeddings` leaves the word embeddings untrained, which makes each optimiser step cheaper.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from roast_absa.errors import RoastError
from roast_absa.methods import memory
from roast_absa.methods.backbones import pretrained
from roast_absa.methods.base import Method
from roast_absa.methods.devices import device
from roast_absa.methods.pieces import Passage, Triplet, passages
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review

Example = TypeVar("Example")

# RoBERTa counts its positions from 2.
_UNUSABLE_POSITIONS = 2
_LEAST_ROOM = 8
#: Positions in a micro-batch: what stays in a CPU's cache, or keeps a GPU busy.
_MOST_TOKENS = {"cpu": 1536, "cuda": 16384}


class EncoderMethod(Method[Example]):
    """A method whose `network.backbone` is a pretrained encoder."""

    @cached_property
    def tokenizer(self) -> Any:
        """The backbone's tokenizer. A `[SEP]` typed in a review stays text."""
        return pretrained(AutoTokenizer, self.settings.backbone, split_special_tokens=True)

    @cached_property
    def positions(self) -> int:
        """The length of the longest sequence that the encoder is given."""
        limit = pretrained(AutoConfig, self.settings.backbone).max_position_embeddings - _UNUSABLE_POSITIONS
        return int(min(limit, self.settings.options.get("positions", limit)))

    def load_weights(self, path: Path) -> None:
        # `settings` names a saved model's own copy of the backbone only while the model loads.
        _ = self.tokenizer, self.positions
        super().load_weights(path)

    def new_backbone(self) -> Any:
        """The pretrained encoder."""
        backbone = pretrained(AutoModel, self.settings.backbone, dtype=torch.float32)
        backbone.get_input_embeddings().requires_grad_(not self.settings.options.get("frozen_embeddings"))
        return backbone

    def token_budget(self) -> int:
        """The positions that a micro-batch may hold."""
        return memory.token_budget(self.network, _MOST_TOKENS)

    def ids(self, text: str) -> tuple[int, ...]:
        """The word pieces of a short text."""
        return tuple(self.tokenizer(text, add_special_tokens=False)["input_ids"])

    def cut(self, reviews: Sequence[Review], reserved: int) -> list[Passage]:
        """The reviews as passages that leave `reserved` positions for the rest of a sequence."""
        if self.positions - reserved < _LEAST_ROOM:
            raise RoastError(
                f"{self.settings.method} needs sequences of at least {reserved + _LEAST_ROOM} positions, "
                f"but has only {self.positions}."
            )
        return passages(self.tokenizer, [review.text for review in reviews], self.positions - reserved)

    def labelled(self, reviews: Sequence[Review], reserved: int) -> list[tuple[Passage, list[Triplet]]]:
        """Each passage with the gold triplets that lie in it."""
        quads = [locate(review).quads for review in reviews]
        return [(passage, passage.triplets(quads[passage.review])) for passage in self.cut(reviews, reserved)]

    def count_lost(self, reviews: Sequence[Review], expressed: Iterable[tuple[Passage, Quad]]) -> None:
        """Record how many gold tuples are missing from those that the training labels stand for."""
        task = self.settings.task
        lost = [review.keys(task) for review in reviews]
        for passage, quad in expressed:
            lost[passage.review].discard(quad.key(task))
        self.training.inexpressible = sum(map(len, lost))


def with_quads(reviews: Sequence[Review], found: Iterable[tuple[Passage, Quad]]) -> list[Review]:
    """The reviews, each with the quads of its passages."""
    quads: list[list[Quad]] = [[] for _ in reviews]
    for passage, quad in found:
        quads[passage.review].append(quad)
    return [replace(review, quads=tuple(own)) for review, own in zip(reviews, quads, strict=True)]


def encode(backbone: nn.Module, ids: Tensor, mask: Tensor, first_segment: Sequence[int] = ()) -> Any:
    """The encoder's output. `first_segment` holds, for sentence pairs, the length of each first sentence."""
    inputs = {"input_ids": ids, "attention_mask": mask}
    if first_segment and getattr(backbone.config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = (~before(first_segment, ids.shape[1])).long()
    return backbone(**inputs)


def before(lengths: Sequence[int], width: int) -> Tensor:
    """One row of `width` flags for each length, true at the positions before it."""
    return torch.arange(width, device=device()) < torch.tensor(lengths, device=device())[:, None]
