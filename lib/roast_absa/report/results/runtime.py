"""Table 11: minutes per epoch, published beside measured; and memory and speed, which the paper lacks."""

from dataclasses import dataclass
from statistics import fmean

import pandas as pd

from roast_absa.corpus import domains
from roast_absa.corpus.domains import DOMAINS, JOINT
from roast_absa.display.table import Table
from roast_absa.experiments.run import Run
from roast_absa.methods import Spec, registry
from roast_absa.report.cells import Cell, notes, published_value
from roast_absa.report.results import comparison, evidence, layout, naming
from roast_absa.report.results.comparison import Pair
from roast_absa.report.results.evidence import Series, Trial
from roast_absa.reviews import TASKS
from roast_absa.wording import bracketed

SHARED = "*"
SHARED_NOTE = (
    f"{SHARED}: the run shared its machine. On a CPU the figure is from processor time, summed over threads, "
    "which leaves out other programs but not their load on caches and memory; on a GPU it is an upper bound "
    "on the time."
)

_NUMBER = "11"
_COLUMNS = (*DOMAINS, JOINT)
_JOINT_NOTE = "An epoch of a joint model covers all four English domains."

_Row = dict[str, Series | None]


@dataclass(frozen=True)
class Cost:
    epoch_seconds: float
    training_device: str
    training_shared: bool
    reviews_per_second: float
    device: str
    shared: bool
    #: The most that training or prediction held.
    peak_gib: float

    @property
    def epoch_minutes(self) -> str:
        return f"{self.epoch_seconds / 60:.2f}"

    @property
    def epoch_mark(self) -> str:
        return SHARED if self.training_shared else ""


def trial_cost(trial: Trial) -> Cost:
    record, evaluation, training = trial.record, trial.evaluation, trial.record.training
    shared = record.workers > 1
    # The shipped model was trained before its run, and nothing vouches that it then had the machine alone.
    training_shared = shared or record.run.shipped is not None
    by_processor = training_shared and not training.on_gpu
    epochs = training.epoch_cpu_seconds if by_processor else training.epoch_seconds
    seconds = evaluation.cpu_seconds if shared and not record.on_gpu else evaluation.seconds
    return Cost(
        epoch_seconds=fmean(epochs),
        training_device=training.device,
        training_shared=training_shared,
        reviews_per_second=len(evaluation.predictions) / seconds,
        device=record.device,
        shared=shared,
        peak_gib=max(record.peak_gib, training.peak_gib),
    )


def series_cost(series: Series) -> Cost:
    """The mean over seeds that ran under the same conditions: alone if any did, on the commonest device."""
    alike = evidence.grouped(map(trial_cost, series.trials), lambda cost: (cost.shared, cost.device))
    group = min(alike.values(), key=lambda costs: (costs[0].shared, -len(costs)))
    return Cost(
        epoch_seconds=fmean(cost.epoch_seconds for cost in group),
        training_device=group[0].training_device,
        training_shared=group[0].training_shared,
        reviews_per_second=fmean(cost.reviews_per_second for cost in group),
        device=group[0].device,
        shared=group[0].shared,
        peak_gib=max(cost.peak_gib for cost in group),
    )


def cells() -> list[Cell]:
    """The rows of `tables/cells.csv` for Table 11."""
    return [_cell(row, column, series) for row, found in _rows().items() for column, series in found.items()]


def table() -> Table:
    rows = _rows()
    places = [(row, column, series) for row, found in rows.items() for column, series in found.items()]
    shown, pairs = [series for _, _, series in places if series], [_pair(*place) for place in places]
    empty = [
        Cell(_NUMBER, row, column, note=layout.hindrance(_runs(row, column)) or "")
        for row, column, series in places
        if not series
    ]
    remarks = (
        "Paper: as published, on a Tesla P40. Ours: measured here. Device, backbone and batch size differ, "
        f"so the ratio of two times is not a speed-up. {naming.NOT_RUN}: not run. {layout.OOM_NOTE}",
        *_caveats(shown),
        *naming.legend((series.marks for series in shown), (series.data for series in shown)),
        *comparison.recipes(pairs),
        *notes(empty, _labels()),
    )
    data = pd.DataFrame(
        [
            [p.row, p.column, p.published, p.measured if p.recipe else "", p.marks, p.recipe, p.condition]
            for p in pairs
        ],
        columns=["Method", "Domain", "Published", "Measured", "Marks", "Recipe", "Device"],
    )
    columns = [domains.LABELS[column] for column in _COLUMNS]
    caption = "Minutes of training per epoch"
    return comparison.table("table11_runtime", caption, "Table 11.", columns, pairs, remarks, data)


def cost_table() -> Table:
    """Time, memory and speed of each system in each domain."""
    shown = evidence.widest()
    return layout.per_series(
        "table11_costs",
        "Time, peak memory and speed of each measured method",
        ["Backbone", "Min/epoch", "Peak GiB", "Reviews/s", "Device"],
        shown,
        _costs,
        (
            "Peak GiB: of training and prediction; the whole process on a CPU, tensors on a GPU.",
            "Reviews/s: one pass over the test set, from text to tuples, with the model already loaded.",
            *_caveats(shown),
        ),
        "Table 11, continued.",
    )


def _rows() -> dict[str, _Row]:
    """For each row and column, the series that is timed there; None where one is due but missing."""
    rivals = evidence.grouped(
        evidence.in_domain(), lambda s: (naming.row_id(_timed_as(s.run.spec)[0], s.data), s.run.domain)
    )
    rows: dict[str, _Row] = {}
    ours = [spec.name for spec in registry.specs().values() if spec.origin == "project"]
    for name in dict(map(_timed_as, registry.specs().values())):
        for row in (naming.row_id(name, data) for data in naming.DATA):
            for column in _COLUMNS:
                due = published_value(_NUMBER, row, column) or (row in ours and column != JOINT)
                if due or (row, column) in rivals:
                    timed = min(rivals.get((row, column), []), key=_preference, default=None)
                    rows.setdefault(row, {})[column] = timed
    return rows


def _timed_as(spec: Spec) -> tuple[str, str]:
    """The id and the label of a method's row."""
    return spec.timed_as or (spec.name, spec.label)


def _labels() -> dict[str, str]:
    return dict(map(_timed_as, registry.specs().values())) | domains.LABELS


def _runs(row: str, column: str) -> list[Run]:
    """The runs that would each fill a cell."""
    specs = [spec for spec in registry.specs().values() if _timed_as(spec)[0] == row]
    return [Run(spec.name, task, column, "paper") for spec in specs for task in spec.tasks]


def _caveats(shown: list[Series]) -> list[str]:
    applies = {
        _JOINT_NOTE: any(series.run.domain == JOINT for series in shown),
        SHARED_NOTE: any(series_cost(series).training_shared for series in shown),
    }
    return [note for note in applies if applies[note]]


def _preference(series: Series) -> tuple[object, ...]:
    profile, *rest = evidence.distance(series)
    return profile, TASKS.index(series.task), series_cost(series).shared, *rest


def _cell(row: str, column: str, series: Series | None) -> Cell:
    place = _NUMBER, row, column, published_value(_NUMBER, row, column)
    if series is None:
        return Cell(*place, "", layout.why_absent(_runs(row, column)))
    cost = series_cost(series)
    sentences = [f"Measured with {_recipe(series)}; {cost.training_device}; the paper used a Tesla P40."]
    sentences += naming.legend(series.marks, [series.data])
    sentences += _caveats([series])
    return Cell(*place, cost.epoch_minutes, " ".join(sentences))


def _recipe(series: Series) -> str:
    spec = series.run.spec
    member = spec.label.removeprefix(_timed_as(spec)[1]).lstrip("-")  # Which of the methods that share a row.
    task = "" if series.task == spec.tasks[0] else series.task.upper()
    parts = [naming.backbone(series.first.record.settings), member, *series.run.shortcuts, task]
    return ", ".join(filter(None, parts))


def _pair(row: str, column: str, series: Series | None) -> Pair:
    name, _, data = row.partition("+")
    place = naming.with_data(_labels()[name], data), domains.LABELS[column]
    printed = published_value(_NUMBER, row, column)
    if series is None:
        return Pair(*place, printed, naming.NOT_RUN)
    cost = series_cost(series)
    marks = series.marks + cost.epoch_mark
    return Pair(*place, printed, cost.epoch_minutes, marks, _recipe(series), cost.training_device)


def _minutes(series: Series) -> str:
    cost = series_cost(series)
    return cost.epoch_minutes + cost.epoch_mark


def _costs(series: Series) -> list[object]:
    cost = series_cost(series)
    elsewhere = "" if cost.training_device == cost.device else f"trained on {cost.training_device}"
    return [
        naming.backbone(series.first.record.settings),
        _minutes(series),
        f"{cost.peak_gib:.1f}",
        f"{cost.reviews_per_second:.1f}{SHARED if cost.shared else ''}",
        bracketed(cost.device, elsewhere),
    ]
