"""How firm the scores of Tables 6–9 are: intervals, F1 on unseen reviews, and paired tests."""

from dataclasses import dataclass
from functools import lru_cache

from roast_absa import scoring
from roast_absa.corpus import domains
from roast_absa.display.table import Table
from roast_absa.methods import registry
from roast_absa.report.results import evidence, layout
from roast_absa.report.results.evidence import Series
from roast_absa.scoring import Score, significance

#: A paired test with a smaller p-value counts as deciding.
LEVEL = 0.05


@dataclass(frozen=True)
class Duel:
    """Our method, or an extension, against the best rerun baseline, each pooled over equally many seeds."""

    ours: Series
    baseline: Series
    seeds: int
    outcome: significance.Comparison


@lru_cache(maxsize=1024)
def interval(series: Series) -> tuple[float, float]:
    """The 95% bootstrap interval of the mean F1 over seeds, resampling test reviews."""
    return significance.mean_interval([trial.counts for trial in series.trials])


def scores_table() -> Table:
    """Every series, including those that a fuller one displaces from Tables 6–9."""
    return _scores_table("scores", "Every measured score", evidence.in_domain())


def dataset_tables() -> list[Table]:
    """The same for each of the user's own datasets that has a record."""
    by_dataset = evidence.grouped(evidence.current().own_series, lambda series: series.domain)
    return [
        _scores_table(f"dataset_{name}", f"Every score on {name}", shown)
        for name, shown in by_dataset.items()
    ]


def _scores_table(name: str, subject: str, shown: list[Series]) -> Table:
    return layout.per_series(
        name,
        f"{subject}, with its 95% interval and its F1 on unseen reviews",
        ["Model", "Seeds", "Precision", "Recall", "F1", "Interval", "Unseen F1", "Unseen reviews"],
        shown,
        _scores,
        (
            f"Interval: {significance.RESAMPLES:,} bootstrap samples of the test reviews. "
            "It leaves out the variation between seeds.",
            "Unseen: the test reviews that have no copy in the run's training data.",
        ),
    )


def duels() -> list[Duel]:
    """One for each series of ours or of an extension whose task and test set a baseline was also run on."""
    baselines = [series for series in evidence.in_domain() if series.is_baseline]
    rivals = evidence.grouped(baselines, _test_set)
    return [
        compare(ours, max(rivals[_test_set(ours)], key=lambda series: series.f1))
        for ours in evidence.chosen()
        if not ours.is_baseline and _test_set(ours) in rivals
    ]


@lru_cache(maxsize=1024)
def compare(ours: Series, baseline: Series) -> Duel:
    """The paired test of two series on one test set."""
    # The test swaps the two systems' counts, which is fair only if each sums equally many runs.
    seeds = min(len(ours.trials), len(baseline.trials))
    return Duel(
        ours, baseline, seeds, significance.paired_test(_pooled(ours, seeds), _pooled(baseline, seeds))
    )


def paired_table() -> Table:
    found = duels()
    tested = " or ".join(
        dict.fromkeys([registry.DEFAULT.label, *(duel.ours.run.spec.label for duel in found)])
    )
    rows = [
        [
            duel.ours.label + duel.ours.marks,
            duel.ours.task.upper(),
            domains.LABELS[duel.ours.domain],
            f"{duel.baseline.label}{duel.baseline.marks}: {duel.baseline.model}",
            duel.seeds,
            f"{duel.outcome.difference:+.2f}",
            f"{duel.outcome.low:+.2f} to {duel.outcome.high:+.2f}",
            f"{duel.outcome.p_value:.4f}",
        ]
        for duel in found
    ]
    notes = [
        f"Gain: {tested}'s F1 minus the baseline's on the same reviews, each pooled over that many seeds.",
        "The interval is a paired bootstrap. p is by approximate randomisation: two-sided, not corrected for "
        f"the number of tests, and never below 1/{significance.RESAMPLES + 1}.",
    ]
    if any(duel.baseline.marks for duel in found):
        notes.append(
            "A marked baseline is a reduced run. Beating it says little about the method as the paper "
            "trained it: compare with the published figures for that."
        )
    return layout.series_table(
        "paired_tests",
        f"{tested} against the best rerun baseline",
        ["Method", "Task", "Domain", "Baseline", "Seeds", "Gain", "95% interval", "p"],
        rows,
        [series for duel in found for series in (duel.ours, duel.baseline)],
        notes,
    )


def _scores(series: Series) -> list[object]:
    unseen = series.first.evaluation.unseen
    return [
        series.model,
        len(series.trials),
        series.mean(lambda trial: trial.score.precision),
        series.mean(lambda trial: trial.score.recall),
        series.f1,
        "{:.1f}–{:.1f}".format(*interval(series)),
        series.mean(lambda trial: trial.unseen.f1) if any(unseen) else None,
        f"{sum(unseen)}/{len(unseen)}",
    ]


def _test_set(series: Series) -> tuple[str, str, str]:
    return series.task, series.domain, "" if series.official else series.data


def _pooled(series: Series, seeds: int) -> list[Score]:
    return list(map(scoring.total, zip(*(trial.counts for trial in series.trials[:seeds]), strict=True)))
