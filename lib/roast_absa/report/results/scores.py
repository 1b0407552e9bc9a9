"""Tables 6–9: the F1 of every method, published beside measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import pandas as pd

from roast_absa.corpus import domains
from roast_absa.corpus.domains import DOMAINS, ENGLISH
from roast_absa.display.table import Table
from roast_absa.experiments.run import DATA_SETTINGS, Run
from roast_absa.methods import registry
from roast_absa.report.cells import Cell, notes, published_cells, published_value
from roast_absa.report.results import comparison, evidence, naming
from roast_absa.report.results.comparison import Pair
from roast_absa.report.results.evidence import Series
from roast_absa.report.results.layout import OOM_NOTE, hindrance, why_absent
from roast_absa.reviews import Task
from roast_absa.wording import counted

MEAN, _MEAN_LABEL = "mean", "Mean"
_DATA_COLUMNS = ("Method", "Task", "Domain", "Published", "Measured", "Deviation", "Seeds", "Marks", "Recipe")
_SPLITS_NOTE = (
    "The release has two splits for ASTE, and the paper does not say which each method used. Ours is that of "
    "the other tasks, implicit phrases included, unless a row names another."
)
_TASKS: tuple[Task, ...] = ("aste", "tasd", "roast")


@dataclass(frozen=True)
class _Shape:
    name: str
    title: str
    #: The task and domain of each column id.
    columns: dict[str, tuple[Task, str]]

    @property
    def english(self) -> bool:
        return tuple(self.columns) == ENGLISH

    @property
    def labels(self) -> dict[str, str]:
        return {
            column: domains.LABELS[domain] if self.english else f"{task.upper()} {DOMAINS[domain].language}"
            for column, (task, domain) in self.columns.items()
        }


_SHAPES = {
    **{
        number: _Shape(
            f"table0{number}_{task}",
            f"{task.upper()} F1 on the English domains",
            {domain: (task, domain) for domain in ENGLISH},
        )
        for number, task in zip("678", _TASKS, strict=True)
    },
    "9": _Shape(
        "table09_hindi_telugu",
        "F1 on the Hindi phone reviews and the Telugu movie reviews",
        {
            f"{task}_{domain}": (task, domain)
            for task in _TASKS
            for domain in DOMAINS
            if domain not in ENGLISH
        },
    ),
}
NUMBERS = tuple(_SHAPES)


@dataclass(frozen=True)
class ResultCell:
    """One cell: what the paper prints there, and the series that measures it, if any."""

    table: str
    column: str
    method: str
    data: str
    task: Task
    domain: str
    published: str
    series: Series | None

    @property
    def row(self) -> str:
        return naming.row_id(self.method, self.data)

    @property
    def system(self) -> str:
        return naming.system(self.method, self.data)

    @property
    def official(self) -> bool:
        """Whether its test set is the one that the paper's figures are set against."""
        return not self.data or DATA_SETTINGS[self.data].official

    @property
    def run(self) -> Run:
        """The run that would fill it as the paper did."""
        return Run(self.method, self.task, self.domain, "paper")

    @property
    def gap(self) -> float | None:
        """Measured minus published, where both are numbers."""
        if self.series is None or self.published in ("", "OOM"):
            return None
        return self.series.f1 - float(self.published)


def result_cells(number: str | None = None) -> list[ResultCell]:
    """The published cells, SpanPair's per domain, and any others that were measured."""
    measured = {(s.method, s.data, s.task, s.domain): s for s in evidence.chosen()}
    found = []
    for table in [number] if number else NUMBERS:
        for method, data, column, task, domain in _places(table):
            printed = "" if data else published_value(table, method, column)
            series = measured.get((method, data, task, domain))
            if printed or series or (registry.spec(method).origin == "project" and not data):
                found.append(ResultCell(table, column, method, data, task, domain, printed, series))
    return found


def cells() -> list[Cell]:
    """The rows of `tables/cells.csv` for Tables 6–9."""
    found: list[Cell] = []
    for row in evidence.grouped(result_cells(), lambda place: (place.table, place.row)).values():
        found += map(_cell, row)
        measured = [place.series for place in row if place.series]
        if (mean := english_mean(measured)) is not None:
            note = f"Mean of the four English cells. {_describe(measured[0])}"
            found.append(Cell(row[0].table, row[0].row, MEAN, "", f"{mean:.2f}", note))
    return found


def table(number: str) -> Table:
    """Table 6, 7, 8 or 9."""
    shape, found = _SHAPES[number], result_cells(number)
    rows = evidence.grouped(found, lambda place: place.row).values()
    pairs = [pair for row in rows for pair in _pairs(shape, row)]
    shown = [place.series for place in found if place.series]
    explained = {
        "Paper: as published. Ours: measured here. Bold: the highest F1 on that test set.": True,
        "±: the standard deviation over seeds.": any(len(series.trials) > 1 for series in shown),
        f"{naming.NOT_RUN}: not run.": len(shown) < len(found),
        OOM_NOTE: any(place.published == "OOM" for place in found),
        "Mean: our average of the four domains, if one recipe covers them.": shape.english,
    }
    empty = [
        Cell(number, place.row, place.column, note=hindrance([place.run]) or "")
        for place in found
        if not place.series
    ]
    remarks = (
        " ".join(text for text, applies in explained.items() if applies),
        *naming.legend((series.marks for series in shown), (series.data for series in shown)),
        *comparison.recipes(pairs),
        *notes(empty, naming.labels() | shape.labels),
        *([_SPLITS_NOTE] if number == "6" else []),
    )
    data = pd.DataFrame(map(_data_row, found), columns=_DATA_COLUMNS, dtype=object)
    columns = [*shape.labels.values(), _MEAN_LABEL]
    return comparison.table(shape.name, shape.title, f"Table {number}.", columns, pairs, remarks, data)


def english_mean(series: Sequence[Series]) -> float | None:
    """The mean F1, if these cover the four English domains with one recipe."""
    whole = tuple(each.domain for each in series) == ENGLISH and len({each.model for each in series}) == 1
    return fmean(each.f1 for each in series) if whole else None


def published_mean(number: str, method: str) -> float | None:
    """The mean of the paper's four English figures, if it has them all."""
    printed = [published_value(number, method, domain) for domain in ENGLISH]
    return None if {"", "OOM"} & set(printed) else fmean(map(float, printed))


def best_published_mean(number: str) -> tuple[str, float]:
    """The method with the highest mean of its four English figures, and that mean."""
    means = {cell.row: published_mean(number, cell.row) or 0.0 for cell in published_cells(number)}
    return max(means.items(), key=lambda pair: pair[1])


def best_published(number: str, column: str) -> float:
    printed = (cell.published for cell in published_cells(number) if cell.column == column)
    return max(float(value) for value in printed if value != "OOM")


def our_english_rows(number: str) -> list[tuple[list[Series], float]]:
    """Each row of our own method that covers the four official English test sets, with its mean F1."""
    ours = (cell.series for cell in result_cells(number) if cell.series and cell.series.ours)
    rows = evidence.grouped((series for series in ours if series.official), lambda series: series.label)
    return [(row, mean) for row in rows.values() if (mean := english_mean(row)) is not None]


def _places(number: str) -> Iterator[tuple[str, str, str, Task, str]]:
    for method in dict.fromkeys([*(cell.row for cell in published_cells(number)), *registry.specs()]):
        for data in naming.DATA:
            for column, (task, domain) in _SHAPES[number].columns.items():
                yield method, data, column, task, domain


def _cell(place: ResultCell) -> Cell:
    head = place.table, place.row, place.column, place.published
    if not (series := place.series):
        return Cell(*head, "", why_absent([place.run]))
    spread = "" if series.deviation is None else f", deviation {series.deviation:.2f}"
    sentences = [f"{counted(len(series.trials), 'seed')}{spread}.", _describe(series)]
    if place.published == "OOM":
        sentences.append("The paper's run did not fit in memory.")
    elif place.gap is not None:
        caveat = ", which is no test of the paper's figure" if series.marks else ""
        sentences.append(f"{place.gap:+.2f} from the paper{caveat}.")
    return Cell(*head, f"{series.f1:.2f}", " ".join(sentences))


def _describe(series: Series) -> str:
    used, full = series.first.record.settings, naming.paper_settings(series.first.record)
    sentences = [f"Measured with {series.model}."]
    if series.marks:
        sentences.append(f"{series.marks}: the paper profile has {naming.model(full)}.")
    if changed := [
        f"{name}={value}" for name, value in used.options.items() if full.options.get(name) != value
    ]:
        sentences.append(f"Options unlike the paper profile's: {', '.join(changed)}.")
    return " ".join([*sentences, *naming.legend("", [series.data])])


def _pairs(shape: _Shape, row: list[ResultCell]) -> Iterator[Pair]:
    """A method's cells, and its mean."""
    first = row[0]
    blank = Pair(first.system, _MEAN_LABEL, ranked=first.official)
    for place in row:
        pair = replace(blank, column=shape.labels[place.column], published=place.published)
        if series := place.series:
            seeds = counted(len(series.trials), "seed")
            yield replace(
                pair, measured=series.summary, marks=series.marks, recipe=series.model, condition=seeds
            )
        else:
            yield replace(pair, measured=naming.NOT_RUN)
    if shape.english:
        measured = [place.series for place in row if place.series]
        printed = None if first.data else published_mean(first.table, first.method)
        mean = english_mean(measured)
        marks = "" if mean is None else measured[0].marks
        yield replace(blank, published=_number(printed), measured=_number(mean), marks=marks)


def _data_row(place: ResultCell) -> list[object]:
    s = place.series
    ours = [s.f1, s.deviation, len(s.trials), s.marks, s.model] if s else [None] * 5
    return [place.system, place.task.upper(), domains.LABELS[place.domain], place.published, *ours]


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"
