"""Dropout for CPU training.

Torch draws a CPU dropout mask one number at a time, which costs about three times the matrix product
that precedes it. Here a mask is a window at a random offset into one long, pre-drawn mask. The offset
comes from torch's generator, so seeding, `fork_rng` and checkpointing work as usual.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_POOL = 2**23
_fused_attention = functional.scaled_dot_product_attention


@contextmanager
def pooled_dropout() -> Iterator[None]:
    """Use pooled masks in every layer, attention included, for the length of the block."""
    layers: Any = functional
    before = layers.dropout, layers.scaled_dot_product_attention
    layers.dropout, layers.scaled_dot_product_attention = _dropout, _attention
    try:
        yield
    finally:
        layers.dropout, layers.scaled_dot_product_attention = before


@cache
def _pool(rate: float, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(_POOL, generator=torch.Generator().manual_seed(0)) >= rate
    return (kept / (1 - rate)).to(dtype)


def _dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    if not training or p == 0:
        return input
    pool, size = _pool(p, input.dtype), input.numel()
    lengths = [min(_POOL // 2, size - done) for done in range(0, max(size, 1), _POOL // 2)]
    windows = [pool.narrow(0, int(torch.randint(_POOL - length, ())), length) for length in lengths]
    return input * (windows[0] if len(windows) == 1 else torch.cat(windows)).view(input.shape)


def _attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    scale: float | None = None,
    **rest: Any,
) -> Tensor:
    if dropout_p == 0 or any(rest.values()):
        return _fused_attention(query, key, value, attn_mask, dropout_p, is_causal, scale=scale, **rest)
    scores = (query * (query.shape[-1] ** -0.5 if scale is None else scale)) @ key.transpose(-1, -2)
    if is_causal:
        attn_mask = torch.ones(scores.shape[-2:], dtype=torch.bool).tril()
    if attn_mask is not None:
        if attn_mask.dtype == torch.bool:
            attn_mask = torch.where(attn_mask, 0.0, -1e30)
        scores = scores + attn_mask.clamp(min=-1e30).to(scores.dtype)
    return _dropout(scores.softmax(-1), dropout_p) @ value
