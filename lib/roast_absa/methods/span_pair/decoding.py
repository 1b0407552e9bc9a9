"""From the network's scores to candidate quads with character offsets and raw probabilities."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import torch
from torch import Tensor

from roast_absa.methods.span_pair.network import NEVER, OPINIONS, TARGETS, Batch, Network
from roast_absa.methods.span_pair.windows import END, START, TRIMS, Window
from roast_absa.positions import trimmed
from roast_absa.reviews import POLARITIES, Quad, Span, Task

#: Opinions, pairs and quads less likely than this are not followed up.
_FLOOR = 0.02


@dataclass
class Pairs:
    """Likely (target, opinion) pairs, one a row."""

    review: Tensor
    offsets: Tensor  # Start and end of the target, then of the opinion; an end of 0 is implicit.
    probability: Tensor
    categories: Tensor  # Logits, before any domain is chosen.
    polarities: Tensor
    count: Tensor  # The expected number of quads on the pair.

    @classmethod
    def join(cls, parts: Sequence["Pairs"]) -> "Pairs":
        return cls(*(torch.cat([getattr(part, field.name) for part in parts]) for field in fields(cls)))


class Candidate(NamedTuple):
    """A quad before calibration and selection. `several` allows other labels on the same pair."""

    probability: float
    target: tuple[int, int]
    opinion: tuple[int, int]
    category: str | None
    polarity: str
    several: bool

    def quad(self, text: str, score: float) -> Quad:
        target, opinion = (Span.at(text, at) if at[1] else None for at in (self.target, self.opinion))
        return Quad(target, self.category, opinion, self.polarity, score)

    def or_else(self, probability: float) -> "Candidate":
        """With one more chance of being right."""
        return self._replace(probability=1 - (1 - self.probability) * (1 - probability))


@torch.inference_mode()
def find_pairs(network: Network, windows: Sequence[Window]) -> tuple[Pairs, Tensor]:
    """One pass over a batch: its likely pairs, and each window's domain votes."""
    batch = Batch.of(windows)
    states = network.encode(batch)
    logits, _ = network.spans(batch, states)
    targets, opinions = (network.candidates(role, batch, states, logits) for role in (TARGETS, OPINIONS))
    window, slot = (opinions.logit.sigmoid() > _FLOOR).nonzero().T
    links, vectors, same, target_count = network.links(batch, targets, opinions, window, slot)

    # The mentions of a phrase pool their probability, and the likeliest of them stands for it.
    mentions = same * links.exp()[:, None]
    leads = mentions.argmax(-1) == torch.arange(links.shape[1], device=links.device)
    linked = (mentions.sum(-1) * target_count[:, None]).clamp(max=1) * leads
    probability = opinions.logit[window, slot, None].sigmoid() * linked
    row, target = (probability > _FLOOR).nonzero().T
    window, slot = window[row], slot[row]
    categories, polarities, count = network.labels(
        targets.vector[window, target], opinions.vector[window, slot], vectors[row, target]
    )
    offsets = [
        _offsets(network, batch, states, window, found.first[window, at], found.last[window, at])
        for found, at in ((targets, target), (opinions, slot))
    ]
    review = torch.tensor([window.review for window in windows], device=links.device)[window]
    pairs = Pairs(review, torch.cat(offsets, 1), probability[row, target], categories, polarities, count)
    return pairs, network.domain_votes(batch, states)


def _offsets(
    network: Network, batch: Batch, states: Tensor, window: Tensor, first: Tensor, last: Tensor
) -> Tensor:
    whole = torch.stack([batch.tokens[window, first, START], batch.tokens[window, last, END]], 1)
    trims = network.trim(states, window, first, last).argmax(-1) + TRIMS.start
    trimmed = (whole + trims * trims.new_tensor([1, -1])).clamp(min=0)
    return torch.where(((trimmed[:, 0] < trimmed[:, 1]) & (first > 0))[:, None], trimmed, whole)


def rank(
    pairs: Pairs, texts: Sequence[str], names: Sequence[str], banned: Tensor, task: Task
) -> list[list[Candidate]]:
    """Each review's distinct candidates, likeliest first. `banned` is [review, category].

    A triplet is ranked without regard to its category, and carries the likeliest one.
    """
    categories = pairs.categories.masked_fill(banned[pairs.review], NEVER)
    labels = pairs.polarities.softmax(-1)[:, None]
    if task != "aste":
        labels = labels * categories.softmax(-1)[..., None]
    probability = (labels * pairs.count[:, None, None]).clamp(max=1) * pairs.probability[:, None, None]
    row, category, polarity = (probability > _FLOOR).nonzero().T
    value, order = probability[row, category, polarity].sort(descending=True, stable=True)
    row, category, polarity = row[order], category[order], polarity[order]
    if task == "aste":
        category = categories.argmax(-1)[row]
    columns = (pairs.review[row], value, pairs.offsets[row], category, polarity, pairs.count[row] > 1.5)

    merged: list[dict[object, Candidate]] = [{} for _ in texts]
    for review, chance, offsets, c, p, several in zip(*(column.tolist() for column in columns), strict=True):
        text = texts[review]
        target, opinion = _stripped(text, *offsets[:2]), _stripped(text, *offsets[2:])
        if target is None or opinion is None:
            continue
        key = (text[slice(*target)], task == "tasd" or text[slice(*opinion)], task == "aste" or c, p)
        if known := merged[review].get(key):  # The tuple is right if any of its readings is.
            if opinion[1] or known.opinion[1]:  # Each window guesses at implicit opinions; that adds nothing.
                merged[review][key] = known.or_else(chance)
        else:
            name = names[c] if names else None
            merged[review][key] = Candidate(chance, target, opinion, name, POLARITIES[p], several)
    return [_likeliest_first(found.values()) for found in merged]


def _likeliest_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: -candidate.probability)


def _stripped(text: str, start: int, end: int) -> tuple[int, int] | None:
    """The offsets without outer spaces; None if nothing else is there."""
    if not end:
        return 0, 0
    start, end = trimmed(text, start, end)
    return (start, end) if start < end else None


def without_rivals(ranked: list[Candidate]) -> list[Candidate]:
    """Drop what is only another reading of a likelier quad: other boundaries, or other labels."""
    return [readings[0] for readings in _readings(ranked, _rivals)]


def pooled(ranked: list[Candidate]) -> list[Candidate]:
    """Each opinion once, as likely as all its readings of that polarity together.

    Doubt about where a phrase ends, or whether the target is named, then hides no opinion.
    """
    found = []
    for best, *others in _readings(ranked, _same_opinion):
        for other in others:
            if other.polarity == best.polarity:
                best = best.or_else(other.probability)
        found.append(best)
    return _likeliest_first(found)


def _readings(
    ranked: list[Candidate], rivals: Callable[[Candidate, Candidate], bool]
) -> list[list[Candidate]]:
    """Each candidate that has no likelier rival, followed by its own rivals."""
    groups: list[list[Candidate]] = []
    covering: dict[int, list[list[Candidate]]] = {}  # By block of text, to stay linear in a very long review.
    for candidate in ranked:
        start, end = candidate.opinion if candidate.opinion[1] else candidate.target
        blocks = [covering.setdefault(block, []) for block in range(start // 256, end // 256 + 1)]
        if group := next((g for block in blocks for g in block if rivals(candidate, g[0])), None):
            group.append(candidate)
        else:
            groups.append([candidate])
            for block in blocks:
                block.append(groups[-1])
    return groups


def _same_opinion(one: Candidate, other: Candidate) -> bool:
    is_unnamed = not (one.target[1] and other.target[1])
    return _overlap(one.opinion, other.opinion) and (is_unnamed or _overlap(one.target, other.target))


def _rivals(one: Candidate, other: Candidate) -> bool:
    if (one.target, one.opinion) == (other.target, other.opinion):
        return not one.several
    return _overlap(one.opinion, other.opinion) and _overlap(one.target, other.target)


def _overlap(one: tuple[int, int], other: tuple[int, int]) -> bool:
    return one == other or (one[0] < other[1] and other[0] < one[1])
