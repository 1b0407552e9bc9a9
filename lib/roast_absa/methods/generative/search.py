"""Writing one token at a time, greedily or with beams.

An output ends with the end token, unless it was cut at its length limit.
"""

from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from roast_absa.methods.devices import device
from roast_absa.methods.generative.t5 import MASKED, T5, Packed

# The cache of keys and values grows by this many positions at a time.
_GROWTH = 16

# Dropping rows copies the caches, so greedy search waits until this share of them has finished.
_IDLE_SHARE = 0.2


def for_inference(model: Any, dtype: torch.dtype) -> T5:
    """A view of the model whose projections are cast once, and not at every step."""
    same: dict[int, Any] = {id(parameter): parameter for parameter in model.parameters()}
    view = deepcopy(model, same).eval()
    for layer in view.modules():
        if isinstance(layer, nn.Linear):
            layer.weight = nn.Parameter(layer.weight.detach().to(dtype), requires_grad=False)
    return T5(view, dtype)


class Decoder:
    """Holds `beams` unfinished outputs, in adjacent rows, for each source."""

    def __init__(self, t5: T5, sources: list[list[int]], beams: int = 1) -> None:
        self.t5, self.beams, self.length = t5, beams, 0
        source = Packed(sources)
        encoded = t5.encode(source)
        attentions = [block.layer[1].EncDecAttention for block in t5.model.decoder.block]
        self._source_bias = source.key_bias(t5.dtype)
        self._source = [[t5.heads(x, encoded, source).contiguous() for x in (a.k, a.v)] for a in attentions]
        empty = encoded.new_empty(len(sources) * beams, t5.config.num_heads, 0, t5.config.d_kv)
        self._past = [[empty, empty] for _ in attentions]

    def step(self, tokens: Tensor) -> Tensor:
        """Append one token to each row. Returns the logits of the next."""
        t5, decoder = self.t5, self.t5.model.decoder
        if self.length % _GROWTH == 0:
            self._past = [[functional.pad(x, (0, 0, 0, _GROWTH)) for x in pair] for pair in self._past]
        distances = torch.arange(self._past[0][0].shape[2], device=tokens.device) - self.length
        bias = t5.distance_bias(decoder, distances).masked_fill(distances > 0, MASKED).to(t5.dtype)[:, None]
        self.length += 1
        states = decoder.embed_tokens(tokens)
        for block, past, source in zip(decoder.block, self._past, self._source, strict=True):
            states = states + self._attend_to_past(block.layer[0], states, past, bias)
            states = states + self._attend_to_source(block.layer[1], states, source)
            states = t5.feed_forward(block.layer[2], states)
        return t5.linear(t5.model.lm_head, t5.readout(states))

    def keep(self, rows: Tensor) -> None:
        """Go on with these rows: `beams` of them for each source that remains, with sources in order."""
        self._past = [[x.index_select(0, rows) for x in pair] for pair in self._past]
        sources = rows[:: self.beams] // self.beams
        if len(sources) < len(self._source_bias):
            self._source = [[x.index_select(0, sources) for x in pair] for pair in self._source]
            self._source_bias = self._source_bias[sources]

    def _attend_to_past(self, layer: Any, states: Tensor, past: list[Tensor], bias: Tensor) -> Tensor:
        t5, attention = self.t5, layer.SelfAttention
        normed = t5.norm(layer.layer_norm, states)[:, None]
        for cache, projection in zip(past, (attention.k, attention.v), strict=True):
            cache[:, :, self.length - 1 : self.length] = t5.split_heads(t5.linear(projection, normed))
        return t5.linear(attention.o, _attend(t5.split_heads(t5.linear(attention.q, normed)), past, bias))

    def _attend_to_source(self, layer: Any, states: Tensor, source: list[Tensor]) -> Tensor:
        """The beams of a source act as positions of one sequence, so they share its keys and values."""
        t5, attention = self.t5, layer.EncDecAttention
        queries = t5.linear(attention.q, t5.norm(layer.layer_norm, states)).unflatten(0, (-1, self.beams))
        return t5.linear(attention.o, _attend(t5.split_heads(queries), source, self._source_bias))


def _attend(queries: Tensor, cache: list[Tensor], bias: Tensor) -> Tensor:
    """One state per query. For so few queries, plain products beat torch's fused CPU kernel ninefold."""
    keys, values = cache
    mixed = (queries @ keys.mT + bias).softmax(-1) @ values
    return mixed.transpose(1, 2).flatten(2).flatten(0, 1)


def greedy(t5: T5, sources: list[list[int]], limits: list[int]) -> list[list[int]]:
    """For each source, the likeliest token at every step."""
    decoder = Decoder(t5, sources)
    outputs: list[list[int]] = [[] for _ in sources]
    owners, unfinished = list(range(len(sources))), set(range(len(sources)))
    tokens = torch.full((len(sources),), t5.config.decoder_start_token_id, device=device())
    while unfinished:
        tokens = decoder.step(tokens).max(-1).indices
        for owner, token in zip(owners, tokens.tolist(), strict=True):
            if owner in unfinished:
                outputs[owner].append(token)
                if token == t5.config.eos_token_id or decoder.length >= limits[owner]:
                    unfinished.remove(owner)
        if 0 < len(unfinished) <= (1 - _IDLE_SHARE) * len(owners):
            rows = torch.tensor([row for row, x in enumerate(owners) if x in unfinished], device=device())
            decoder.keep(rows)
            tokens, owners = tokens[rows], sorted(unfinished)
    return outputs


def beam_search(t5: T5, sources: list[list[int]], limits: list[int], beams: int) -> list[list[int]]:
    """For each source, the output with the best mean log-probability that the search finds."""
    decoder = Decoder(t5, sources, beams)
    active = searches = [_Beams(beams, limit, t5.config.eos_token_id) for limit in limits]
    tokens = [t5.config.decoder_start_token_id] * (len(sources) * beams)
    while active:
        totals = decoder.step(torch.tensor(tokens, device=device())).log_softmax(-1, dtype=torch.float32)
        totals += torch.tensor([x for search in active for x in search.scores], device=device())[:, None]
        best = totals.view(len(active), -1).topk(2 * beams)
        rows = []
        for place, (scores, choices) in enumerate(
            zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ):
            parents = active[place].advance(scores, [divmod(x, totals.shape[1]) for x in choices])
            rows += [place * beams + parent for parent in parents]
        active = [search for search in active if search.outputs]
        tokens = [output[-1] for search in active for output in search.outputs]
        decoder.keep(torch.tensor(rows, dtype=torch.long, device=device()))
    return [max(search.finished)[1] for search in searches]


class _Beams:
    """The search for one source."""

    def __init__(self, width: int, limit: int, end: int) -> None:
        self.width, self.limit, self.end = width, limit, end
        self.outputs: list[list[int]] = [[] for _ in range(width)]
        self.scores = [0.0] + [-1e9] * (width - 1)  # All beams start alike, so only one may branch.
        self.finished: list[tuple[float, list[int]]] = []

    def advance(self, scores: list[float], choices: list[tuple[int, int]]) -> list[int]:
        """Take ranked (beam, token) choices. Returns the parent of each new beam; none when done."""
        going = []
        for rank, (score, (parent, token)) in enumerate(zip(scores, choices, strict=True)):
            output = [*self.outputs[parent], token]
            if token != self.end and len(output) < self.limit:
                going.append((parent, score, output))
            elif rank < self.width:
                self.finished.append((score / len(output), output))
        self.finished = sorted(self.finished, reverse=True)[: self.width]
        going = going[: self.width] if going and self._promising(*going[0][1:]) else []
        self.scores, self.outputs = [x[1] for x in going], [x[2] for x in going]
        return [x[0] for x in going]

    def _promising(self, score: float, output: list[int]) -> bool:
        """Whether an unfinished output would rank among the finished ones if it ended now."""
        return len(self.finished) < self.width or score / len(output) > self.finished[-1][0]
