"""The figures that the paper's abstract and the README quote, each taken from the cells behind the tables."""

from collections.abc import Sequence
from typing import Any

from roast_absa.corpus import domains
from roast_absa.report.cells import Cell
from roast_absa.report.paper import summary
from roast_absa.report.results import evidence, naming, original_scorer, scores
from roast_absa.wording import extent


def facts(corpus_cells: Sequence[Cell]) -> dict[str, Any]:
    """For the templates. A fact that no record supports is None."""
    best, best_mean = scores.best_published_mean("8")
    printed = [cell for cell in scores.result_cells() if cell.published]
    rerun = [cell.series for cell in printed if cell.series]
    gaps = [gap for _, gap in summary.full_size_gaps()]
    return {
        "best": naming.system(best),
        "best_mean": f"{best_mean:.2f}",
        "counts": _counts(corpus_cells),
        "cells": len(printed),
        "rerun": len(rerun),
        "all_reduced": all(series.marks for series in rerun),
        "full_size": len(gaps),
        "matched": sum(abs(gap) <= summary.TOLERANCE for gap in gaps),
        "tolerance": f"{summary.TOLERANCE:g}",
        "leaks": _leaks(corpus_cells),
        "scorer": _scorer(),
        "ours": _ours(),
    }


def _counts(cells: Sequence[Cell]) -> dict[str, Any]:
    measured = [cell for cell in cells if cell.published and cell.measured]
    differing = [cell for cell in measured if cell.measured != cell.published]
    unequal = dict.fromkeys(cell.table for cell in differing)
    return {
        "measured": len(measured),
        "equal": len(measured) - len(differing),
        "equal_tables": summary.tables(cell.table for cell in measured if cell.table not in unequal),
        "differing_tables": summary.tables(unequal),
    }


def _leaks(cells: Sequence[Cell]) -> list[dict[str, str]]:
    """The rows of the leakage table, by their share of test reviews that occur in train, largest first."""
    rows = evidence.grouped((cell for cell in cells if cell.table == "leakage"), lambda cell: cell.row)
    values = [
        {"domain": domains.LABELS[row]} | {c.column: c.measured for c in own} for row, own in rows.items()
    ]
    return sorted(values, key=lambda row: -float(row["test_in_train_percent"] or 0))


def _scorer() -> dict[str, Any] | None:
    """What the original scorer adds to our reruns, and the rerun to which it adds most."""
    if not (gains := {series: original_scorer.gain(series) for series in original_scorer.series()}):
        return None
    return {
        "gains": extent(gains.values(), "+.1f"),
        "runs": len(gains),
        "most": max(gains, key=gains.__getitem__),
    }


def _ours() -> dict[str, Any] | None:
    """Our first row of Table 8 that has a mean, among those with the fewest marks."""
    if not (rows := scores.our_english_rows("8")):
        return None
    row, mean = min(rows, key=lambda row: len(row[0][0].marks))
    return {
        "mean": f"{mean:.2f}",
        "row": row,
        "seeds": extent((len(series.trials) for series in row), "d"),
        "joint": row[0].run.data.joint,
        "wins": sum(series.f1 > scores.best_published("8", series.domain) for series in row),
    }
