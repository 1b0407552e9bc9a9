"""The relation table of one sequence, and the residual convolutions that refine it."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

NORM_EPSILON = 1e-12

# Rectangles are searched a few channels at a time, in about this many values.
_VALUES_AT_ONCE = 2**22


class RelationTable(nn.Module):
    """Cell (i, j) is a layer over both states, the maximum of those between, and their bilinear forms.

    The layer is split into its four blocks, so that two act once per piece and one on half the cells.
    """

    def __init__(self, hidden: int, width: int, forms: int) -> None:
        super().__init__()
        self.forms = nn.Parameter(torch.randn(forms, hidden, hidden) * 0.02)
        self.row = nn.Linear(hidden, width)
        self.column = nn.Linear(hidden, width, bias=False)
        self.between = nn.Linear(hidden, width, bias=False)
        self.bilinear = nn.Linear(forms, width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        """From (piece, hidden) to (row, column, width)."""
        size, hidden = states.shape
        by_column = functional.linear(states, self.forms.flatten(0, 1)).view(-1, hidden)
        table = self.bilinear(functional.linear(states, by_column).view(size, size, -1))
        first, last = torch.triu_indices(size, size, device=states.device)
        triangle = self.between(range_maxima(states.to(table.dtype), first, last))
        mirror = first.new_empty(size, size)
        mirror[first, last] = mirror[last, first] = torch.arange(len(first), device=states.device)
        table = table + triangle.index_select(0, mirror.flatten()).view_as(table)
        return functional.gelu(table.add_(self.row(states)[:, None]).add_(self.column(states)))


class ResidualBlock(nn.Module):
    """Convolutions of 1×1, 3×3 and 1×1 cells, each followed by RMS norm and ReLU."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(width, width)
        self.middle = nn.Conv2d(width, width, 3, padding=1)
        self.last = nn.Linear(width, width)
        self.scales = nn.Parameter(torch.ones(3, width))

    def forward(self, table: Tensor) -> Tensor:
        """Refine a (row, column, width) table."""
        cells = _NormRelu.apply(self.first(table), self.scales[0])
        cells = self.middle(cells[None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1).squeeze(0)
        cells = _NormRelu.apply(cells, self.scales[1])
        refined: Tensor = _NormRelu.apply(self.last(cells), self.scales[2])
        return table + refined


class _NormRelu(torch.autograd.Function):
    """RMS norm and ReLU. Composed of torch's own, they would keep two more fp32 copies of the table."""

    @staticmethod
    def forward(context: Any, cells: Tensor, scale: Tensor) -> Tensor:
        mean_square = (cells * cells).sum(-1, keepdim=True).float() / len(scale)
        shrink, scale = (mean_square + NORM_EPSILON).rsqrt().to(cells.dtype), scale.to(cells.dtype)
        unit = cells * shrink
        output = (unit * scale).relu_()
        context.save_for_backward(unit, shrink, scale, output)
        return output

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        unit, shrink, scale, output = context.saved_tensors
        passed = torch.ops.aten.threshold_backward(gradient, output, 0)
        along_unit = passed * unit
        scale_gradient = along_unit.sum((0, 1))
        radial = along_unit.mul_(scale).sum(-1, keepdim=True) / len(scale)
        return passed.mul_(scale).sub_(unit * radial).mul_(shrink), scale_gradient


def range_maxima(values: Tensor, first: Tensor, last: Tensor) -> Tensor:
    """The maximum of `values[first : last + 1]` for each range."""
    runs = _runs(values)
    left, right = (runs.index_select(0, at) for at in _two_runs(first, last, len(values)))
    return right + (left - right).relu_()  # `torch.maximum` has a much slower gradient.


def rectangle_winners(table: Tensor, rectangles: Tensor) -> Tensor:
    """For each (top, left, bottom, right) and channel, the greatest cell, as row * columns + column."""
    rows, columns, _ = table.shape
    row_bands, top, bottom = _bands(rectangles[:, 0], rectangles[:, 2], rows)
    column_bands, left, right = _bands(rectangles[:, 1], rectangles[:, 3], columns)
    cells = torch.arange(rows * columns, device=table.device).view(rows, columns, 1)
    winners = []
    for channels in table.detach().split(max(1, _VALUES_AT_ONCE // (rows * columns)), dim=-1):
        # Widening to 64 bits leaves the low 29 bits zero. They carry the cell's number through each maximum.
        keys = channels.double().view(torch.int64).bitwise_or_(cells).view(torch.float64)
        grid = torch.stack([band.amax(0) for band in keys.split(row_bands)])
        grid = torch.stack([band.amax(1) for band in grid.split(column_bands, dim=1)], dim=1)
        runs = _runs(_runs(grid).transpose(0, 1))
        across, down = _two_runs(left, right, len(column_bands)), _two_runs(top, bottom, len(row_bands))
        winners.append(runs[across[:, None], down[None]].amax((0, 1)).view(torch.int64) & (2**29 - 1))
    return torch.cat(winners, dim=-1)


def _bands(first: Tensor, last: Tensor, size: int) -> tuple[list[int], Tensor, Tensor]:
    """Merge lines that no range separates. Returns the sizes of the bands, and the ranges in bands."""
    edges, band = torch.cat([first, last + 1, first.new_tensor([0, size])]).unique(return_inverse=True)
    return edges.diff().tolist(), band[: len(first)], band[len(first) : -2] - 1


def _runs(values: Tensor) -> Tensor:
    """The maxima of all runs of 1 item, then of 2, 4, ... items."""
    levels = [values]
    for level in range(len(values).bit_length() - 1):
        levels.append(torch.maximum(levels[-1][: -(2**level)], levels[-1][2**level :]))
    return torch.cat(levels)


def _two_runs(first: Tensor, last: Tensor, size: int) -> Tensor:
    """The places in `_runs` of the run that starts each range and of the run that ends it."""
    level = torch.frexp((last - first + 1).float()).exponent.long() - 1
    run = 1 << level
    shorter_runs = level * (size + 1) - run + 1
    return shorter_runs + torch.stack([first, last + 1 - run])
