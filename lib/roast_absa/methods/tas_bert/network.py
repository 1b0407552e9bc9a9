"""The encoder with its two heads: is the pair present, and which pieces are its targets?

Tags come from a linear-chain CRF, or from a softmax at each position. Tag scores are (sequence, position,
tag). A mask is true at the first positions of each sequence.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from roast_absa.errors import check_name
from roast_absa.methods.encoder import encode

_IMPOSSIBLE = -1e9


class Tagger(nn.Module):
    """Reads `[CLS] passage [SEP] category polarity [SEP]`."""

    def __init__(self, backbone: Any, tags: int, decoder: str) -> None:
        super().__init__()
        check_name("decoder", decoder, ("crf", "softmax"))
        self.backbone = backbone
        self.dropout = nn.Dropout(0.1)
        self.presence = nn.Linear(backbone.config.hidden_size, 2)
        self.tags = nn.Linear(backbone.config.hidden_size, tags)
        self.decoder = Crf(tags) if decoder == "crf" else Softmax()

    def forward(self, ids: Tensor, mask: Tensor, pieces: Sequence[int]) -> tuple[Tensor, Tensor]:
        """Logits of (sequence, absent or present), and tag scores for `[CLS]` and the passages' `pieces`."""
        output = encode(self.backbone, ids, mask, [count + 2 for count in pieces])
        states = output.last_hidden_state
        pooled = output.get("pooler_output", states[:, 0])  # Some encoders have no pooler.
        scores = self.tags(self.dropout(states))[:, : max(pieces) + 1]
        return self.presence(self.dropout(pooled)).float(), scores.float()


class Softmax(nn.Module):
    """Each position is tagged by itself."""

    def forward(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of each sequence's tags."""
        return (functional.cross_entropy(scores.transpose(1, 2), tags, reduction="none") * mask).sum(1)

    def divisor(self, lengths: Sequence[int]) -> int:
        """A batch's loss is a mean over positions."""
        return sum(lengths)

    def decode(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The likeliest tags."""
        return scores.argmax(-1)


class Crf(nn.Module):
    """A path scores its tags, its transitions, and the tags that it starts and ends with."""

    def __init__(self, tags: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.empty(tags).uniform_(-0.1, 0.1))
        self.end = nn.Parameter(torch.empty(tags).uniform_(-0.1, 0.1))
        self.transitions = nn.Parameter(torch.empty(tags, tags).uniform_(-0.1, 0.1))

    def forward(self, scores: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        """The negative log-likelihood of each sequence's tags."""
        scores = scores - scores.gather(2, tags[..., None])  # Gold emits 0, which keeps the sums small.
        moves = (self.transitions[tags[:, :-1], tags[:, 1:]] * mask[:, 1:]).sum(1)
        last = tags.gather(1, mask.sum(1, keepdim=True) - 1)[:, 0]
        return self._log_partition(scores, mask) - (self.start[tags[:, 0]] + moves + self.end[last])

    def divisor(self, lengths: Sequence[int]) -> int:
        """A batch's loss is a mean over sequences."""
        return len(lengths)

    def decode(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The likeliest path of each sequence, by Viterbi's algorithm."""
        best, origins = self.start + scores[:, 0], []
        for step in self._steps(scores, mask).unbind(1)[1:]:
            best, origin = (best[..., None] + step).max(1)
            origins.append(origin)
        path = [(best + self.end).argmax(1, keepdim=True)]
        for origin in reversed(origins):
            path.append(origin.gather(1, path[-1]))
        return torch.cat(path[::-1], dim=1)

    def _steps(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The score of arriving at each position, from tag to tag. The first and the masked keep the tag."""
        stay = torch.full_like(self.transitions, _IMPOSSIBLE).fill_diagonal_(0)
        moves = functional.pad(mask[:, 1:], (1, 0))[..., None, None]
        return torch.where(moves, self.transitions + scores[:, :, None], stay)

    def _log_partition(self, scores: Tensor, mask: Tensor) -> Tensor:
        """The forward algorithm, joining neighbouring steps pairwise: log2(positions) rounds in all."""
        steps = self._steps(scores, mask).permute(2, 3, 1, 0).contiguous()  # From, to, position, sequence.
        while (count := steps.shape[2]) > 1:
            paired = count - count % 2
            joined = (steps[:, :, None, :paired:2] + steps[None, :, :, 1:paired:2]).logsumexp(1)
            steps = torch.cat([joined, steps[:, :, paired:]], dim=2)
        paths = (self.start + scores[:, 0]).T[:, None] + steps[:, :, 0] + self.end[:, None]
        return paths.logsumexp((0, 1))
