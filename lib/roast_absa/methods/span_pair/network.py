"""The layers of SpanPair: score all spans cheaply, look closer at the best, then pair them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from roast_absa.methods.devices import device
from roast_absa.methods.span_pair.windows import ID, SENTENCE, SHAPE, SHAPES, TRIMS, WIDTH, Window
from roast_absa.reviews import POLARITIES

#: Indexes of the two roles.
TARGETS, OPINIONS = 0, 1
#: The logit of what cannot be.
NEVER = -1e4

_EDGE, _HIDDEN = 64, 256
_SPAN_PRIOR = -5.0
_DISTANCES, _SENTENCES = 24, 6
_PAD_TO = 8
_UNSEEN_WORD = 0.1
#: The encoder's output states are about this much larger than its input embeddings.
_STYLE_GAIN = 10


@dataclass
class Batch:
    """Padded windows."""

    tokens: Tensor  # [window, token, column]
    mask: Tensor  # [window, token]
    owned: Tensor  # [window, token]
    style: Tensor  # [window]

    @classmethod
    def of(cls, windows: Sequence[Window]) -> "Batch":
        length = -(-max(map(len, windows)) // _PAD_TO) * _PAD_TO
        tokens = np.zeros((len(windows), length, windows[0].tokens.shape[1]), np.int64)
        mask, owned = np.zeros((2, len(windows), length), bool)
        for row, window in enumerate(windows):
            tokens[row, : len(window)], mask[row, : len(window)] = window.tokens, True
            owned[row, window.owned.start : window.owned.stop] = True
        style = np.array([window.style for window in windows], np.int64)
        return cls(*(torch.from_numpy(array).to(device()) for array in (tokens, mask, owned, style)))

    def identify(self, first: Tensor, last: Tensor) -> Tensor:
        """A number per span [window, span] that is equal for spans with the same tokens and case."""
        mixed = (self.tokens[..., ID] * SHAPES + self.tokens[..., SHAPE] + 1) * 6364136223846793005
        mixed = (mixed ^ (mixed >> 29)) * 1442695040888963407
        total = mixed.cumsum(1)
        return (
            total.gather(1, last) - total.gather(1, first) + 3 * mixed.gather(1, first)
        ) + 7 * mixed.gather(1, last)


@dataclass
class Candidates:
    """The spans of one role that get a closer look. Slot 0 is the implicit one."""

    first: Tensor  # [window, slot]
    last: Tensor
    real: Tensor
    logit: Tensor
    vector: Tensor  # [window, slot, feature]


class Network(nn.Module):
    """An encoder with span, link, category, polarity and domain heads."""

    #: How strongly each token speaks for each domain, by naive Bayes.
    domain_words: Tensor

    def __init__(
        self, backbone: Any, categories: Sequence[str], domains: int, styles: int = 0, target_spacing: int = 8
    ) -> None:
        super().__init__()
        self.backbone = backbone
        #: A window gets one more candidate for every so many tokens, by role.
        self.spacing = (target_spacing, 4)
        #: Activation ranges for the eight-bit path; empty unless that path proved accurate.
        self.ranges = torch.empty(0)
        words = backbone.get_input_embeddings().requires_grad_(False)
        size = backbone.config.hidden_size
        self.shape = _zero_embedding(SHAPES, words.embedding_dim)
        self.style = _zero_embedding(1 + styles, size, fixed=0) if styles else None
        self.drop = nn.Dropout(0.1)
        self.domain = nn.Linear(size, domains)
        self.register_buffer("domain_words", torch.zeros(words.num_embeddings, domains))
        self.tags = nn.Linear(size, 2 * 3)
        self.edges = nn.Linear(size, 2 * 2 * _EDGE)
        self.width_bias = nn.Parameter(torch.zeros(2, 1, WIDTH))
        self.readers = nn.ModuleList(SpanReader(size) for _ in (TARGETS, OPINIONS))
        self.trims = nn.Linear(size, 2 * len(TRIMS))
        self.target_count = nn.Linear(2 * _HIDDEN, 1)
        self.distance = _zero_embedding(2 * _DISTANCES + 3, _HIDDEN)
        self.sentences = _zero_embedding(2 * _SENTENCES + 1, _HIDDEN)
        self.mention = _zero_embedding(9, _HIDDEN)
        self.pair = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN, _HIDDEN), nn.GELU())
        self.link = nn.Linear(_HIDDEN, 1)
        self.joint = nn.Sequential(nn.GELU(), nn.Dropout(0.1))
        self.category = CategoryScorer(5 * _HIDDEN, categories)
        self.polarity = nn.Linear(5 * _HIDDEN, len(POLARITIES))
        self.label_count = nn.Linear(5 * _HIDDEN, 1)
        with torch.no_grad():
            self.trims.bias.view(2, -1)[:, TRIMS.index(0)] = 8
            self.target_count.bias.fill_(-3)
            self.label_count.bias.fill_(-4)

    def encode(self, batch: Batch, ids: Tensor | None = None) -> Tensor:
        """Token states [window, token, feature]. A style shifts what goes in and what comes out."""
        words = self.backbone.get_input_embeddings()(batch.tokens[..., ID] if ids is None else ids)
        inputs = words + self.shape(batch.tokens[..., SHAPE])
        style = 0 if self.style is None else self.style(batch.style)[:, None]
        states = self.backbone(inputs_embeds=inputs + style, attention_mask=batch.mask)[0]
        styled: Tensor = self.drop(states + _STYLE_GAIN * style)
        return styled

    def domains(self, batch: Batch, states: Tensor) -> Tensor:
        """Domain logits [window, domain]."""
        weights = (batch.mask / batch.mask.sum(1, keepdim=True)).to(states.dtype)
        logits: Tensor = self.domain((weights[:, None] @ states)[:, 0])
        return logits.float()

    def count_domain_words(self, windows: Sequence[Window]) -> None:
        """Set `domain_words`. The domain head has seen whole reviews only, and misjudges a lone sentence."""
        counts = np.full(self.domain_words.shape, _UNSEEN_WORD)
        for window in windows:
            counts[np.unique(window.tokens[1:-1, ID]), window.domain] += 1
        evidence = np.log(counts / counts.sum(0))
        known = counts.max(1, keepdims=True) > _UNSEEN_WORD
        self.domain_words.copy_(torch.from_numpy((evidence - evidence.mean(1, keepdims=True)) * known))

    def domain_votes(self, batch: Batch, states: Tensor) -> Tensor:
        """The evidence of the domain head and of the words together [window, domain]."""
        words = self.domain_words[batch.tokens[..., ID]].float() * batch.owned[..., None]
        return self.domains(batch, states) + words.sum(1)

    def spans(self, batch: Batch, states: Tensor) -> tuple[Tensor, Tensor]:
        """Span logits [window, role, first token, width]; inside, first and last tags per role and token."""
        windows, length, _ = states.shape
        tags = self.tags(states).float().view(windows, length, 2, 3).transpose(1, 2)
        firsts, lasts = self.edges(states).view(windows, length, 2, 2, _EDGE).permute(2, 0, 3, 1, 4)
        fit = functional.pad(firsts @ lasts.transpose(-1, -2), (0, WIDTH))
        band = functional.pad(fit.flatten(2), (0, length)).view(windows, 2, length, -1)[..., :WIDTH]
        inside = 0.3 * functional.logsigmoid(tags[..., 0])
        running = inside.cumsum(-1)
        logits = (
            band.float() / _EDGE**0.5
            + (tags[..., 1] - running + inside)[..., None]
            + _ahead(tags[..., 2] + running)
            + (self.width_bias + _SPAN_PRIOR)
        )
        body = functional.pad(batch.mask[:, 2:], (1, 1))
        valid = torch.stack([body, batch.owned], 1)[..., None] & _ahead(body)[:, None]
        return logits.masked_fill(~valid, NEVER), tags

    def candidates(
        self, role: int, batch: Batch, states: Tensor, logits: Tensor, forced: Tensor | None = None
    ) -> Candidates:
        """The likeliest spans of a role, more in longer windows. Training forces the gold ones in."""
        logits = logits[:, role].flatten(1)
        quota = 8 + batch.mask.sum(1) // self.spacing[role]
        ranked = logits.detach()
        if forced is None:
            quota = quota.minimum((ranked > _SPAN_PRIOR - 1).sum(1))
        else:
            ranked, quota = ranked + 1e3 * forced.flatten(1), quota.maximum(forced.sum((1, 2)))
        best = ranked.topk(int(quota.max())).indices
        logit = logits.gather(1, best)
        real = (torch.arange(best.shape[1], device=best.device) < quota[:, None]) & (logit > NEVER / 2)
        first, last = (
            functional.pad(x * real, (1, 0)) for x in (best // WIDTH, best // WIDTH + best % WIDTH)
        )
        vector, correction = self.readers[role](states, first, last)
        real = functional.pad(real, (1, 0), value=True)
        logit = (functional.pad(logit, (1, 0)) + correction).masked_fill(~real, NEVER)
        return Candidates(first, last, real, logit, vector)

    def links(
        self, batch: Batch, targets: Candidates, opinions: Candidates, window: Tensor, slot: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Pair the opinions at (`window`, `slot`) with every target of their window.

        Returns the log-probability of each target [opinion, target], the pairs' vectors, which targets are
        mentions of one phrase [opinion, target, target], and the expected number of targets [opinion].
        """
        identity = batch.identify(targets.first, targets.last)
        same = (identity[:, :, None] == identity[:, None]) & targets.real[:, None] & targets.real[:, :, None]
        earlier = targets.first[:, None] < targets.first[:, :, None]
        mention = 3 * (same & earlier).sum(-1).clamp(max=2) + (same & earlier.mT).sum(-1).clamp(max=2)
        t_first, t_last = targets.first[window], targets.last[window]
        o_first, o_last = opinions.first[window, slot, None], opinions.last[window, slot, None]
        gap = (o_first - t_last).clamp(min=0) - (t_first - o_last).clamp(min=0)
        distance = gap.sign() * (4 * gap.abs().log1p()).round().long().clamp(max=_DISTANCES) + _DISTANCES
        distance = distance.masked_fill(o_first == 0, 2 * _DISTANCES + 1)
        distance = distance.masked_fill(t_first == 0, 2 * _DISTANCES + 2)
        sentence = batch.tokens[..., SENTENCE][window]
        apart = (sentence.gather(1, o_first) - sentence.gather(1, t_first)) * (o_first * t_first > 0)

        opinion = opinions.vector[window, slot]
        t_sum, t_product = targets.vector.split(_HIDDEN, -1)
        o_sum, o_product = opinion[:, None].split(_HIDDEN, -1)
        product = o_product * t_product[window]
        place = self.distance(distance) + self.sentences(apart.clamp(-_SENTENCES, _SENTENCES) + _SENTENCES)
        pairs = self.pair((t_sum + self.mention(mention))[window] + o_sum + product + place)
        logits = self.link(self.drop(pairs))[..., 0].float() + product.sum(-1).float() / _HIDDEN**0.5
        logits = logits + functional.logsigmoid(targets.logit)[window]
        return logits.log_softmax(-1), pairs, same[window], _count(self.target_count(opinion))

    def labels(self, target: Tensor, opinion: Tensor, pair: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Category logits, polarity logits and the expected number of quads, for rows of pairs."""
        features = self.joint(torch.cat([target, opinion, pair.to(target.dtype)], -1))
        return (
            self.category(features).float(),
            self.polarity(features).float(),
            _count(self.label_count(features)),
        )

    def trim(self, states: Tensor, window: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Logits of how many characters to cut from a span's edge tokens [span, edge, trim]."""
        edges = [self.trims(states[window, at]).chunk(2, -1)[side] for side, at in enumerate((first, last))]
        return torch.stack(edges, 1).float()


class SpanReader(nn.Module):
    """A span's vector, from its edges, its inside and its neighbours; and a correction to its logit."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.content = nn.Sequential(nn.Linear(3 * size, 2 * _HIDDEN), nn.Dropout(0.1))
        self.neighbours = nn.Linear(2 * size, _HIDDEN // 2)
        self.own = nn.Linear(2 * _HIDDEN, _HIDDEN // 2)
        self.width = _zero_embedding(WIDTH, _HIDDEN // 2)
        self.correction = nn.Sequential(nn.GELU(), nn.Linear(_HIDDEN // 2, 1))

    def forward(self, states: Tensor, first: Tensor, last: Tensor) -> tuple[Tensor, Tensor]:
        position = torch.arange(states.shape[1], device=states.device)
        cover = (position >= first[..., None]) & (position <= last[..., None])
        mean = (cover / (last - first + 1)[..., None]).to(states.dtype) @ states
        at_first, at_last, before, after = (
            states.gather(1, index[..., None].expand(-1, -1, states.shape[2]))
            for index in (first, last, (first - 1).clamp(min=0), last + 1)
        )
        vector = self.content(torch.cat([at_first, at_last, mean], -1))
        hidden = self.own(vector) + self.neighbours(torch.cat([before, after], -1)) + self.width(last - first)
        return vector, self.correction(hidden)[..., 0].float()


class CategoryScorer(nn.Module):
    """Scores a category as the sum of its own score and those of the words in its name.

    So `battery general` learns from `battery quality` and from `camera general`.
    """

    composition: Tensor

    def __init__(self, size: int, categories: Sequence[str]) -> None:
        super().__init__()
        parts = [{f"={name}", *re.split(r"[\s#]+", name.casefold())} for name in categories or [""]]
        self.parts = sorted(set().union(*parts))
        self.score = nn.Linear(size, len(self.parts))
        composition = torch.tensor([[float(part in own) for own in parts] for part in self.parts])
        self.register_buffer("composition", composition, persistent=False)

    def forward(self, features: Tensor) -> Tensor:
        scores: Tensor = self.score(features)
        return scores @ self.composition


def _ahead(values: Tensor) -> Tensor:
    """[..., token] to [..., token, width]: the value at the last token of each span."""
    return functional.pad(values, (0, WIDTH - 1)).unfold(-1, WIDTH, 1)


def _count(raw: Tensor) -> Tensor:
    return 1 + functional.softplus(raw[..., 0].float())


def _zero_embedding(count: int, size: int, fixed: int | None = None) -> nn.Embedding:
    """Starts at zero, where the row `fixed` stays."""
    zeros = torch.zeros(count, size)
    return nn.Embedding.from_pretrained(zeros, freeze=False, padding_idx=fixed)  # type: ignore[no-any-return]
