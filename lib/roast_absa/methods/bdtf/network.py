"""Corner detection and the region classifier, on the table of one passage at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from roast_absa.methods.bdtf.table import RelationTable, ResidualBlock, rectangle_winners
from roast_absa.methods.pieces import SENTIMENTS, Triplet

#: Each kind of corner keeps this many cells per piece of the passage, and at least `LEAST_KEPT`.
KEPT_SHARE = 0.3
LEAST_KEPT = 5


class Reading(NamedTuple):
    """What the network sees in a table. Rows and columns count the passage's pieces only."""

    #: Logits of (row, column, start or end corner).
    corners: Tensor
    #: The candidates, as (top, left, bottom, right).
    rectangles: Tensor
    #: Logits of (candidate, invalid or a polarity).
    regions: Tensor


class TableFiller(nn.Module):
    """The encoder and all that follows it."""

    def __init__(self, backbone: Any, width: int, forms: int) -> None:
        super().__init__()
        self.table = nn.Sequential(
            RelationTable(backbone.config.hidden_size, width, forms),
            ResidualBlock(width),
            ResidualBlock(width),
        )
        self.corners = nn.Linear(width, 2)
        self.regions = nn.Linear(3 * width, 1 + len(SENTIMENTS))
        self.apply(_initialise)
        self.backbone = backbone

    def forward(self, states: Tensor, pieces: int) -> Reading:
        """Read the table of one sequence's states: `[CLS]`, so many `pieces`, `[SEP]` and any padding."""
        # Two 3×3 convolutions reach two positions past the passage, and no further.
        table = self.table(states[: pieces + 3])[1 : pieces + 1, 1 : pieces + 1].float()
        with torch.autocast(states.device.type, enabled=False):  # In bf16, many corners would tie.
            corners = self.corners(table)
            rectangles = candidates(corners.detach())
            return Reading(corners, rectangles, self.regions(_region_features(table, rectangles)))

    def loss_sums(self, states: Tensor, pieces: int, gold: Sequence[Triplet]) -> Tensor:
        """The corner loss summed over cells, the region loss summed over candidates, and their number."""
        corners, rectangles, regions = self(states, pieces)
        is_corner, labels = torch.zeros_like(corners), rectangles.new_zeros(len(rectangles))
        for (top, bottom), (left, right), polarity in gold:
            is_corner[top, left, 0] = is_corner[bottom, right, 1] = 1
            same = (rectangles == rectangles.new_tensor([top, left, bottom, right])).all(1)
            labels.masked_fill_(same, 1 + SENTIMENTS.index(polarity))
        corner_loss = functional.binary_cross_entropy_with_logits(corners, is_corner, reduction="sum")
        region_loss = functional.cross_entropy(regions, labels, reduction="sum")
        return torch.stack([corner_loss, region_loss, corners.new_tensor(len(labels))])


def candidates(corners: Tensor) -> Tensor:
    """Every rectangle from one of the likeliest start corners to one of the likeliest end corners."""
    size = len(corners)
    kept = min(size * size, max(LEAST_KEPT, int(KEPT_SHARE * size)))
    cells = corners.flatten(0, 1).T.topk(kept).indices.sort().values
    starts, ends = torch.stack([cells // size, cells % size], dim=-1)
    start, end = (starts[:, None] <= ends).all(-1).nonzero().T
    return torch.cat([starts[start], ends[end]], dim=1)


def _region_features(table: Tensor, rectangles: Tensor) -> Tensor:
    """Each rectangle's start cell, end cell and maximum, fetched in one gather."""
    size, _, width = table.shape
    corners = (rectangles[:, ::2] * size + rectangles[:, 1::2])[..., None].expand(-1, -1, width)
    cells = torch.cat([corners, rectangle_winners(table, rectangles)[:, None]], dim=1)
    return table.flatten(0, 1).gather(0, cells.flatten(0, 1)).view(-1, 3 * width)


def _initialise(module: nn.Module) -> None:
    """Linear layers start as BERT's do."""
    if isinstance(module, nn.Linear):
        nn.init.normal_(module.weight, std=0.02)
        if module.bias is not None:
            nn.init.zeros_(module.bias)
