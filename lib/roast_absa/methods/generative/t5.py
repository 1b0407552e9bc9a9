"""The forward pass of T5 and mT5 over the weights of a transformers model.

Sequences are laid end to end, so that only attention sees padding, and the loss needs no more memory than
its logits.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from roast_absa.methods.batches import padded

#: An attention score that gets no weight.
MASKED = -1e30

# Sizes are rounded up because the matrix library compiles, and caches, one kernel per shape.
_GRID_MULTIPLE = 16
_TOKEN_MULTIPLE = 32

# Logits that are held in fp32 at once: on a CPU, what stays in its cache.
_CHUNK = {"cpu": 2**18, "cuda": 2**26}


class Packed:
    """A batch in two layouts: a flat list of tokens, and a grid with one padded row per sequence.

    The flat layout has `count` real tokens, then a few fillers that reach no real token.
    """

    def __init__(self, rows: Sequence[Sequence[int]]) -> None:
        grid, self.mask = padded(rows, 0, _GRID_MULTIPLE)
        self.count = sum(map(len, rows))
        self._fillers = -self.count % _TOKEN_MULTIPLE
        self._places = self.mask.flatten().nonzero().squeeze(1)
        self._sources = functional.pad(self._places, (0, self._fillers))
        self.ids = grid.flatten()[self._sources]

    def to_grid(self, flat: Tensor) -> Tensor:
        """(tokens, width) to (sequences, positions, width), with zeros as padding."""
        grid = flat.new_zeros(self.mask.numel(), flat.shape[-1])
        return grid.index_copy_(0, self._places, flat[: self.count]).view(*self.mask.shape, -1)

    def to_flat(self, grid: Tensor) -> Tensor:
        """(sequences, positions, width) to (tokens, width)."""
        return grid.flatten(0, 1).index_select(0, self._sources)

    def key_bias(self, dtype: torch.dtype) -> Tensor:
        """What to add to attention scores so that padding gets no weight."""
        return torch.where(self.mask, 0.0, MASKED).to(dtype)[:, None, None, :]


def summed_cross_entropy(states: Tensor, vocabulary: Tensor, labels: Tensor) -> Tensor:
    """The summed loss of the logits `states @ vocabulary.T`. States beyond the labels are ignored."""
    loss: Tensor = _CrossEntropy.apply(states, vocabulary, labels)
    return loss


class _CrossEntropy(torch.autograd.Function):
    """Takes the softmax in fp32 a few rows at a time, and overwrites the logits with their gradient."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, vocabulary: Tensor, labels: Tensor) -> Tensor:
        logits = states @ vocabulary.T
        logits[len(labels) :] = 0
        rows = max(1, _CHUNK[logits.device.type] // len(vocabulary))
        chosen = []
        for chunk, wanted in zip(logits[: len(labels)].split(rows), labels[:, None].split(rows), strict=True):
            probabilities = chunk.softmax(-1, dtype=torch.float32)
            chosen.append(probabilities.gather(1, wanted))
            chunk.copy_(probabilities.scatter_(1, wanted, chosen[-1] - 1))
        ctx.save_for_backward(states, vocabulary, logits)
        return -torch.cat(chosen).clamp(min=torch.finfo(torch.float32).tiny).log().sum()

    @staticmethod
    def backward(ctx: Any, scale: Tensor) -> tuple[Tensor, Tensor, None]:
        states, vocabulary, gradient = ctx.saved_tensors
        return (gradient @ vocabulary) * scale, gradient.T @ (states * scale), None


class T5:
    """Computes what `model` computes. Products run in `dtype`; the residual stream stays in fp32."""

    def __init__(self, model: Any, dtype: torch.dtype) -> None:
        self.model, self.config, self.dtype = model, model.config, dtype
        self.dropout_rate = self.config.dropout_rate if model.training else 0.0

    def encode(self, source: Packed) -> Tensor:
        """The last encoder state of every token."""
        encoder = self.model.encoder
        bias = self.position_bias(encoder, source.mask.shape[1]) + source.key_bias(self.dtype)
        states = self.dropout(encoder.embed_tokens(source.ids))
        for block in encoder.block:
            states = self._self_attention(block.layer[0], states, source, bias)
            states = self.feed_forward(block.layer[1], states)
        return self.dropout(self.norm(encoder.final_layer_norm, states))

    def loss(self, source: Packed, encoded: Tensor, targets: list[list[int]]) -> Tensor:
        """The cross-entropy of the targets, summed over their tokens."""
        decoder = self.model.decoder
        written = Packed([[self.config.decoder_start_token_id, *target[:-1]] for target in targets])
        length = written.mask.shape[1]
        future = torch.full((length, length), MASKED, dtype=self.dtype, device=encoded.device).triu(1)
        bias, source_bias = self.position_bias(decoder, length) + future, source.key_bias(self.dtype)
        states = self.dropout(decoder.embed_tokens(written.ids))
        for block in decoder.block:
            own, cross, dense = block.layer
            states = self._self_attention(own, states, written, bias)
            attention = cross.EncDecAttention
            queries = self.heads(attention.q, self.norm(cross.layer_norm, states), written)
            keys, values = self.heads(attention.k, encoded, source), self.heads(attention.v, encoded, source)
            mixed = written.to_flat(self.attend(queries, keys, values, source_bias))
            states = self.feed_forward(dense, states + self.dropout(self.linear(attention.o, mixed)))
        labels = torch.tensor([token for target in targets for token in target], device=encoded.device)
        return summed_cross_entropy(self.readout(states), self.model.lm_head.weight.to(self.dtype), labels)

    def readout(self, states: Tensor) -> Tensor:
        """Last decoder states, ready for the vocabulary projection."""
        states = self.dropout(self.norm(self.model.decoder.final_layer_norm, states))
        scaled = getattr(self.config, "scale_decoder_outputs", False)  # T5 does; T5 1.1 and mT5 do not.
        return states * self.config.d_model**-0.5 if scaled else states

    def feed_forward(self, layer: Any, states: Tensor) -> Tensor:
        """The states after one feed-forward layer."""
        dense, normed = layer.DenseReluDense, self.norm(layer.layer_norm, states)
        if self.config.is_gated_act:
            hidden = dense.act(self.linear(dense.wi_0, normed)) * self.linear(dense.wi_1, normed)
        else:
            hidden = dense.act(self.linear(dense.wi, normed))
        return states + self.dropout(self.linear(dense.wo, self.dropout(hidden.to(self.dtype))))

    def heads(self, projection: Any, states: Tensor, batch: Packed) -> Tensor:
        """Projected flat states, as (sequences, heads, positions, width)."""
        return self.split_heads(batch.to_grid(self.linear(projection, states)))

    def split_heads(self, grid: Tensor) -> Tensor:
        """(sequences, positions, heads × width) to (sequences, heads, positions, width)."""
        return grid.view(*grid.shape[:2], self.config.num_heads, -1).transpose(1, 2)

    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        """Attention with its heads joined again. T5 does not scale the scores."""
        mixed = functional.scaled_dot_product_attention(
            queries, keys, values, bias, self.dropout_rate, scale=1.0
        )
        return mixed.transpose(1, 2).flatten(2)

    def position_bias(self, stack: Any, length: int) -> Tensor:
        """The relative position bias of a stack, as (1, heads, queries, keys)."""
        positions = torch.arange(length, device=self.model.device)
        by_distance = self.distance_bias(stack, torch.arange(1 - length, length, device=positions.device))
        places = (positions - positions[:, None] + length - 1).flatten()
        return by_distance.index_select(1, places).view(1, -1, length, length).to(self.dtype)

    def distance_bias(self, stack: Any, distances: Tensor) -> Tensor:
        """The bias, per head, of keys that lie `distances` after their query."""
        attention = stack.block[0].layer[0].SelfAttention
        buckets = attention._relative_position_bucket(
            distances,
            bidirectional=stack is self.model.encoder,
            num_buckets=self.config.relative_attention_num_buckets,
            max_distance=self.config.relative_attention_max_distance,
        )
        bias: Tensor = attention.relative_attention_bias(buckets)
        return bias.T.contiguous()

    def linear(self, layer: Any, states: Tensor) -> Tensor:
        """A projection in the working precision."""
        return functional.linear(states, layer.weight.to(self.dtype))

    def norm(self, layer: Any, states: Tensor) -> Tensor:
        """RMS normalisation in fp32, with the result in the working precision."""
        normed = functional.rms_norm(states, layer.weight.shape, layer.weight, layer.variance_epsilon)
        return normed.to(self.dtype)

    def dropout(self, states: Tensor) -> Tensor:
        """Dropout, while the model is in training mode."""
        return functional.dropout(states, self.dropout_rate) if self.dropout_rate else states

    def _self_attention(self, layer: Any, states: Tensor, batch: Packed, bias: Tensor) -> Tensor:
        attention, normed = layer.SelfAttention, self.norm(layer.layer_norm, states)
        queries, keys, values = (
            self.heads(x, normed, batch) for x in (attention.q, attention.k, attention.v)
        )
        mixed = batch.to_flat(self.attend(queries, keys, values, bias))
        return states + self.dropout(self.linear(attention.o, mixed))
