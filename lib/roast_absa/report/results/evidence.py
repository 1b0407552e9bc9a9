"""The run records, read and scored once, and grouped into the series that tables show."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress
from statistics import fmean, stdev
from typing import TypeVar

from roast_absa import scoring
from roast_absa.corpus.domains import DOMAINS
from roast_absa.experiments import records
from roast_absa.experiments.records import Evaluation, Record
from roast_absa.experiments.run import Run
from roast_absa.files import home
from roast_absa.methods import SHIPPED, registry
from roast_absa.report.results import naming
from roast_absa.reviews import TASKS, Review, Task
from roast_absa.scoring import Score

Item = TypeVar("Item")
Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Trial:
    """One run's predictions for one task on one test set."""

    record: Record
    evaluation: Evaluation

    @cached_property
    def gold(self) -> list[Review]:
        return self.record.gold(self.evaluation)

    @cached_property
    def counts(self) -> list[Score]:
        """For each test review, in the order of `gold`."""
        return scoring.per_review(self.gold, self.evaluation.predictions, self.evaluation.task)

    @cached_property
    def score(self) -> Score:
        return scoring.total(self.counts)

    @cached_property
    def unseen(self) -> Score:
        """The score on the reviews that have no copy in the training data."""
        return scoring.total(compress(self.counts, self.evaluation.unseen))


@dataclass(frozen=True, eq=False)
class Series:
    """Trials that differ in their seed alone, lowest seed first."""

    trials: tuple[Trial, ...]

    @property
    def first(self) -> Trial:
        return self.trials[0]

    @cached_property
    def run(self) -> Run:
        """The run, with seed 0 standing for all."""
        return replace(self.first.record.run, seed=0)

    @property
    def method(self) -> str:
        return self.run.method

    @property
    def ours(self) -> bool:
        """Whether it is of the project's own method."""
        return self.run.spec.origin == "project"

    @property
    def is_baseline(self) -> bool:
        """Whether it is of one of the paper's methods."""
        return self.run.spec.origin == "paper"

    @property
    def task(self) -> Task:
        return self.first.evaluation.task

    @property
    def domain(self) -> str:
        """The domain that was tested."""
        return self.first.evaluation.domain

    @property
    def data(self) -> str:
        """The setting that chose the data; empty for a domain's own official split."""
        return self.run.data_name

    @property
    def official(self) -> bool:
        """Whether it was tested on the release's test file of quads."""
        return self.run.data.official

    @property
    def label(self) -> str:
        return naming.system(self.method, self.data)

    @property
    def model(self) -> str:
        return naming.model(self.first.record.settings, self.run.shortcuts)

    @cached_property
    def marks(self) -> str:
        """Empty if it has the backbone and schedule of the paper profile."""
        return naming.marks(self.first.record)

    @property
    def f1(self) -> float:
        return self.mean(lambda trial: trial.score.f1)

    @property
    def deviation(self) -> float | None:
        """The sample standard deviation of F1 over seeds; None for a single seed."""
        return stdev(trial.score.f1 for trial in self.trials) if len(self.trials) > 1 else None

    @property
    def summary(self) -> str:
        """Mean F1, and its deviation if there are several seeds."""
        spread = "" if self.deviation is None else f" ± {self.deviation:.2f}"
        return f"{self.f1:.2f}{spread}"

    def mean(self, measure: Callable[[Trial], float]) -> float:
        return fmean(map(measure, self.trials))


@dataclass(frozen=True)
class Evidence:
    """What `data/runs/` holds."""

    #: Of every fresh record.
    trials: list[Trial]
    #: On the paper's domains, and on the user's own datasets, in the order of the tables.
    series: list[Series]
    own_series: list[Series]
    #: Each run that has only stale records, and what has changed since.
    stale: dict[Run, list[str]]


def current() -> Evidence:
    """The records as they are now. They are read again only if a file that decides them has changed."""
    folders = (records.folder(), home() / "data" / "census", home() / "data" / "datasets", SHIPPED)
    files = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    files += registry.extension_files()
    return _read((home(), *((path, path.stat().st_size, path.stat().st_mtime_ns) for path in files)))


def in_domain() -> list[Series]:
    """Every series that was tested on a domain that it was trained on."""
    return [series for series in current().series if not series.first.evaluation.transfer]


def chosen() -> list[Series]:
    """For each method, choice of data, task and domain, the series closest to the paper's recipe."""
    rivals = grouped(in_domain(), lambda series: (series.method, series.data, series.task, series.domain))
    return [min(group, key=distance) for group in rivals.values()]


def widest() -> list[Series]:
    """Of the chosen series on official test sets, each system's fullest task in each domain."""
    official = (series for series in chosen() if series.official)
    groups = grouped(official, lambda series: (series.method, series.data, series.domain))
    return [min(group, key=lambda series: TASKS.index(series.task)) for group in groups.values()]


def distance(series: Series) -> tuple[bool, int, str]:
    """Sorts the paper profile first, and then the run with the fewest departures from its recipe."""
    return series.run.profile != "paper", len(series.run.variants), series.run.setting


def grouped(items: Iterable[Item], name: Callable[[Item], Name]) -> dict[Name, list[Item]]:
    """The items under their names, both in the order of first appearance."""
    groups = defaultdict(list)
    for item in items:
        groups[name(item)].append(item)
    return dict(groups)


@lru_cache(maxsize=1)
def _read(_state: Hashable) -> Evidence:
    surveyed = records.survey()
    fresh = {record.run: record for record, changes in surveyed if not changes}
    stale = {record.run: changes for record, changes in surveyed if record.run not in fresh}
    trials = [Trial(fresh[run], evaluation) for run in sorted(fresh) for evaluation in fresh[run].evaluations]
    groups = grouped(
        trials,
        lambda trial: (replace(trial.record.run, seed=0), trial.evaluation.task, trial.evaluation.domain),
    )
    series = sorted((Series(tuple(group)) for group in groups.values()), key=_place)
    by_origin = grouped(series, lambda each: each.run.own_dataset)
    return Evidence(trials, by_origin.get(False, []), by_origin.get(True, []), stale)


def _place(series: Series) -> tuple[object, ...]:
    system = list(registry.specs()).index(series.method), naming.DATA.index(series.data)
    return (
        *system,
        TASKS.index(series.task),
        0 if series.run.own_dataset else list(DOMAINS).index(series.domain),
        distance(series),
    )
