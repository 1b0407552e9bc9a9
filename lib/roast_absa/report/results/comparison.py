"""The form of Tables 6–9 and 11: one line a method, with the paper's figure beside ours in each column."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from roast_absa.display.table import Table
from roast_absa.report.results import naming
from roast_absa.report.results.evidence import grouped
from roast_absa.wording import listed

_SIDES = {"published": "paper", "measured": "ours"}


@dataclass(frozen=True)
class Pair:
    """One method in one column. The figures are text as printed, and empty where there is none."""

    row: str
    column: str
    published: str = ""
    measured: str = ""
    #: Of the measured figure.
    marks: str = ""
    recipe: str = ""
    #: Such as the seeds or the device. It is said only once if the whole table shares it.
    condition: str = ""
    #: Whether its figures compete for the highest of the column.
    ranked: bool = False


def table(
    name: str,
    caption: str,
    label: str,
    columns: Sequence[str],
    pairs: Sequence[Pair],
    notes: Iterable[str],
    data: pd.DataFrame,
) -> Table:
    """Marks that all of a method's figures share stand once, after its name. `data` is for the CSV file."""
    by_column = grouped(pairs, lambda pair: pair.column)
    sides = [
        (column, side)
        for column in columns
        for side in _SIDES
        if any(getattr(pair, side) for pair in by_column.get(column, []))
    ]
    best = {column: _highest(own) for column, own in by_column.items()}
    lines: list[list[str]] = []
    bold = set()
    for row, own in grouped(pairs, lambda pair: pair.row).items():
        shared, placed = _shared_marks(own), {pair.column: pair for pair in own}
        line = [row + shared]
        for column, side in sides:
            pair = placed.get(column, Pair(row, column))
            text = getattr(pair, side)
            if pair.ranked and _value(text) == best[column]:
                bold.add((len(lines), len(line)))
            marks = pair.marks if side == "measured" else ""
            line.append(text + "".join(mark for mark in marks if mark not in shared))
        lines.append(line)
    header = pd.MultiIndex.from_tuples([("", "Method"), *((column, _SIDES[side]) for column, side in sides)])
    frame = pd.DataFrame(lines, columns=header)
    return Table(name, caption, frame, tuple(notes), label, bold=frozenset(bold), data=data)


def recipes(pairs: Sequence[Pair]) -> Iterator[str]:
    """The note that says how each of our figures was measured, if there is any."""
    measured = [pair for pair in pairs if pair.recipe]
    if not measured:
        return
    condition, *others = dict.fromkeys(pair.condition for pair in measured)
    sentences = ["Our recipes." if others else f"Our recipes ({condition} throughout)."]
    for row, own in grouped(measured, lambda pair: pair.row).items():
        used = grouped(own, lambda pair: f"{pair.recipe}, {pair.condition}" if others else pair.recipe)
        placed = (f"{recipe} on {listed(pair.column for pair in some)}" for recipe, some in used.items())
        sentences.append(f"{row}: {'; '.join(placed if len(used) > 1 else used)}.")
    yield " ".join(sentences)


def _shared_marks(row: Sequence[Pair]) -> str:
    first, *others = [pair.marks for pair in row if pair.measured not in ("", naming.NOT_RUN)] or [""]
    return "".join(mark for mark in first if all(mark in marks for marks in others))


def _highest(column: Sequence[Pair]) -> float:
    texts = (getattr(pair, side) for pair in column if pair.ranked for side in _SIDES)
    return max((value for value in map(_value, texts) if value is not None), default=float("inf"))


def _value(text: str) -> float | None:
    """The figure as printed, so that two that read alike are both bold."""
    return float(text.split()[0]) if text[:1].isdigit() else None
