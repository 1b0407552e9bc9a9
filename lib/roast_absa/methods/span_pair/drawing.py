"""The three steps of a `Trace` as pictures."""

from functools import partial
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Arc, Rectangle

from roast_absa.display.plot import PALETTE, POLARITY_COLOURS, Plot
from roast_absa.methods.span_pair.trace import Trace

_IMPLICIT = "(implicit)"
#: The horizontal unit is one character of the review. The slot for an implicit phrase lies before it.
_SLOT = (-len(_IMPLICIT) - 3, -3)
_LEFT = _SLOT[0] - 9
_CHARACTER_INCHES, _ROW_INCHES = 0.085, 0.24
_COLOURS = {"target": PALETTE[2], "opinion": PALETTE[3]}
_SIDES = {"target": 1, "opinion": -1}
_INK = "#1b1d20"
#: Fainter arcs would only crowd the picture.
_LEAST_ARC = 0.15


def spans(trace: Trace) -> Plot:
    """Each likely target as a bar above the review, and each likely opinion as a bar below it."""
    data = trace.spans.assign(level=_levels(trace.spans))
    rows = data.groupby("role")["level"].max().reindex(list(_SIDES), fill_value=1).sum()
    size = (_width(trace), (rows + 2) * _ROW_INCHES)
    draw = partial(_draw_spans, trace.review.text)
    return Plot("span_pair_spans", "The likely targets and opinions of one review", data, draw, size)


def links(trace: Trace) -> Plot:
    """Each likely pair as an arc from its opinion to its target."""
    data, draw = (
        trace.pairs[trace.pairs["probability"] >= _LEAST_ARC],
        partial(_draw_links, trace.review.text),
    )
    return Plot("span_pair_links", "The likely pairs of one review", data, draw, (_width(trace), 2.0))


def quads(trace: Trace) -> Plot:
    """Each candidate's score against the threshold."""
    size = (8.5, (len(trace.quads) + 3) * 1.2 * _ROW_INCHES)
    draw = partial(_draw_quads, trace.threshold)
    return Plot("span_pair_quads", "The candidate quads of one review", trace.quads, draw, size)


def _width(trace: Trace) -> float:
    return (len(trace.review.text) + 1 - _LEFT) * _CHARACTER_INCHES


def _extent(start: int, end: int) -> tuple[int, int]:
    return (start, end) if end else _SLOT


def _levels(found: pd.DataFrame) -> list[int]:
    """How far each bar is from the text: a span lies beyond the likelier ones that it would touch."""
    placed: list[tuple[str, int, int, int]] = []
    for role, *offsets in found[["role", "start", "end"]].itertuples(index=False):
        start, end = _extent(*offsets)
        taken = {level for own, left, right, level in placed if own == role and left < end and start < right}
        placed.append((role, start, end, min(set(range(1, len(taken) + 2)) - taken)))
    return [level for *_, level in placed]


def _review(figure: Figure, text: str) -> Axes:
    """Axes with the review written along zero."""
    axes = figure.add_subplot(xlim=(_LEFT, len(text) + 1))
    axes.set_axis_off()
    for start, words, colour in ((_SLOT[0], _IMPLICIT, "#777777"), (0, text, _INK)):
        for at, character in enumerate(words, start):
            if not character.isspace():
                _write(axes, at + 0.5, -0.18, character, va="baseline", family="monospace", size=10, c=colour)
    return axes


def _write(axes: Axes, x: float, y: float, text: str, **style: Any) -> None:
    usual: dict[str, Any] = {"ha": "center", "va": "center", "size": 8, "c": _INK}
    axes.text(x, y, text, parse_math=False, **usual | style)


def _draw_spans(text: str, figure: Figure, data: pd.DataFrame) -> None:
    axes = _review(figure, text)
    heights = [-1, 1]
    for role, side in _SIDES.items():
        _write(axes, _LEFT, side, f"{role}s", ha="left", size=9, weight="bold", c=_COLOURS[role])
    for role, first, last, probability, level in data.itertuples(index=False):
        (start, end), y = _extent(first, last), _SIDES[role] * level
        fill = to_rgba(_COLOURS[role], 0.05 + 0.7 * probability)
        axes.add_patch(Rectangle((start, y - 0.4), end - start, 0.8, fc=fill, ec=_COLOURS[role], lw=0.6))
        _write(axes, (start + end) / 2, y - 0.04, f"{probability:.2f}")
        heights.append(y)
    axes.set_ylim(min(heights) - 0.5, max(heights) + 0.5)


def _draw_links(text: str, figure: Figure, data: pd.DataFrame) -> None:
    """An arc is the higher the less likely its pair, so that no two labels are at one height."""
    axes = _review(figure, text)
    axes.set_ylim(-0.9, 8.5)
    for rank, (*offsets, probability) in enumerate(data.itertuples(index=False)):
        middles = []
        for role, phrase in zip(_COLOURS, (offsets[:2], offsets[2:]), strict=True):
            start, end = _extent(*phrase)
            fill = to_rgba(_COLOURS[role], 0.5 * probability)
            axes.add_patch(Rectangle((start, -0.5), end - start, 1, fc=fill, ec=_COLOURS[role], lw=0.6))
            middles.append((start + end) / 2)
        centre, height = sum(middles) / 2, 1.5 + 6 * rank / max(len(data) - 1, 3)
        arc = Arc((centre, 0.5), abs(middles[0] - middles[1]), 2 * height, theta2=180, color=_INK)
        axes.add_patch(arc).set(linewidth=0.5 + 2.5 * probability, alpha=0.3 + 0.6 * probability)
        _write(
            axes, centre, 0.5 + height, f"{probability:.2f}", bbox={"fc": "white", "ec": "none", "pad": 1.5}
        )


def _draw_quads(threshold: float, figure: Figure, data: pd.DataFrame) -> None:
    axes = figure.add_subplot(xlim=(0, 1), ylim=(len(data) - 0.4, -1.2), xlabel="Calibrated score")
    elements = data[["target", "opinion", "category", "polarity"]].fillna(_IMPLICIT)
    colours = [
        POLARITY_COLOURS[polarity] if chosen else "#cccccc"
        for polarity, chosen in zip(data["polarity"], data["chosen"], strict=True)
    ]
    axes.bar_label(axes.barh(range(len(data)), data["score"], 0.6, color=colours), fmt="%.2f", padding=3)
    names = [" · ".join(row) for row in elements.itertuples(index=False)]
    axes.set_yticks(range(len(data)), names, parse_math=False)
    axes.grid(axis="y", visible=False)
    axes.axvline(threshold, color=_INK, linestyle="--", linewidth=1)
    _write(axes, threshold + 0.01, -0.8, f"threshold {threshold:.2f}", ha="left")
