"""The two files for programs: `tables/cells.csv` and `tables/runs.csv`."""

from collections.abc import Iterable
from dataclasses import asdict

import pandas as pd

from roast_absa.files import home, write_text
from roast_absa.report.cells import Cell, published_cells
from roast_absa.report.results import evidence, runtime
from roast_absa.report.results.evidence import Trial

_RUN_COLUMNS = (
    *("method", "task", "domain", "trained_on", "backbone", "profile", "setting", "seed", "device"),
    *("f1", "f1_unseen", "epoch_s", "peak_gib", "reviews_per_s"),
    *("precision", "recall", "transfer", "epochs", "training_device", "training_shared", "shared", "record"),
)


def runs() -> pd.DataFrame:
    """One row for each fresh run, task and test domain, a user's own methods and datasets included."""
    return pd.DataFrame(map(_run_row, evidence.current().trials), columns=_RUN_COLUMNS)


def write(cells: Iterable[Cell]) -> None:
    """The paper's cells come first, in its order, and then ours."""
    places = {(cell.table, cell.row, cell.column): at for at, cell in enumerate(published_cells())}
    ordered = sorted(cells, key=lambda cell: places.get((cell.table, cell.row, cell.column), len(places)))
    for name, frame in {"cells": pd.DataFrame(map(asdict, ordered)), "runs": runs()}.items():
        text = frame.to_csv(index=False, float_format="%.2f", lineterminator="\n")
        write_text(home() / "tables" / f"{name}.csv", text)


def _run_row(trial: Trial) -> list[object]:
    record, test, run, cost = trial.record, trial.evaluation, trial.record.run, runtime.trial_cost(trial)
    return [
        *(run.method, test.task, test.domain, record.trained_on, record.settings.backbone),
        *(run.profile, run.setting, run.seed, record.device),
        *(trial.score.f1, trial.unseen.f1 if any(test.unseen) else None),
        *(cost.epoch_seconds, cost.peak_gib, cost.reviews_per_second),
        *(trial.score.precision, trial.score.recall, test.transfer, record.settings.epochs),
        *(cost.training_device, cost.training_shared, cost.shared, record.path.name),
    ]
