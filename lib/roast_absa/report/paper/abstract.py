"""The figures that the paper's abstract quotes, each taken from the cells behind the tables."""

from collections.abc import Sequence
from typing import Any

from roast_absa.corpus import domains
from roast_absa.report.cells import Cell
from roast_absa.report.results import evidence, naming, original_scorer, scores
from roast_absa.wording import extent, listed


def facts(corpus_cells: Sequence[Cell]) -> dict[str, Any]:
    """For `templates/text.jinja`. A fact that no record supports is None."""
    best, best_mean = scores.best_published_mean("8")
    printed = [cell for cell in scores.result_cells() if cell.published]
    rerun = [cell.series for cell in printed if cell.series]
    gains = [original_scorer.gain(series) for series in original_scorer.series()]
    return {
        "best": naming.system(best),
        "best_mean": f"{best_mean:.2f}",
        "counts": _counts(corpus_cells),
        "cells": len(printed),
        "rerun": len(rerun),
        "full_size": sum(not series.marks for series in rerun),
        "leak": _worst_leak(corpus_cells),
        "scorer_gain": extent(gains, "+.1f") if gains else None,
        "ours": _ours(),
    }


def _counts(cells: Sequence[Cell]) -> dict[str, Any]:
    measured = [cell for cell in cells if cell.published and cell.measured]
    differing = [cell for cell in measured if cell.measured != cell.published]
    tables = evidence.grouped(differing, lambda cell: cell.table)
    return {
        "measured": len(measured),
        "equal": len(measured) - len(differing),
        "differing_tables": listed(tables),
    }


def _worst_leak(cells: Sequence[Cell]) -> dict[str, str]:
    """The row of the leakage table whose test set has the largest share of training reviews."""
    rows = evidence.grouped((cell for cell in cells if cell.table == "leakage"), lambda cell: cell.row)
    values = [
        {"domain": domains.LABELS[row]} | {c.column: c.measured for c in own} for row, own in rows.items()
    ]
    return max(values, key=lambda row: float(row["test_in_train_percent"] or 0))


def _ours() -> dict[str, Any] | None:
    """Our first row of Table 8 that has a mean, among those with the fewest marks."""
    if not (rows := scores.our_english_rows("8")):
        return None
    series, mean = min(rows, key=lambda row: len(row[0][0].marks))
    first = series[0]
    return {
        "mean": f"{mean:.2f}",
        "model": first.model,
        "seeds": len(first.trials),
        "joint": first.run.data.joint,
    }
