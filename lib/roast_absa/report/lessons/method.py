"""What the records say about the methods of one notebook."""

from collections import Counter
from collections.abc import Sequence

from IPython.display import Markdown

from roast_absa import scoring
from roast_absa.corpus import domains
from roast_absa.experiments import Outcome
from roast_absa.report.cells import published_value
from roast_absa.report.lessons.explained import Explained, explain, say
from roast_absa.report.results import errors, evidence, layout, naming, original_scorer, runtime, uncertainty
from roast_absa.report.results.evidence import Series
from roast_absa.report.results.scores import ResultCell, best_published, result_cells
from roast_absa.reviews import TASKS

_CLAUSES = {"clauses": "Clauses", "malformed": "Malformed", "repeated": "Repeated", "unaligned": "Invented"}


def scores(*methods: str, task: str | None = None) -> Explained:
    """Each recorded F1 beside the published one, or beside the best if the paper lacks the method."""
    cells = [cell for cell in result_cells() if cell.method in methods and task in (None, cell.task)]
    printed = {cell.series: _published(cell) for cell in cells if cell.series and cell.series.official}
    shown = [series for series in evidence.chosen() if series in printed]
    gaps = {
        series: series.f1 - float(printed[series]) for series in shown if printed[series] not in ("", "OOM")
    }
    in_paper = all(series.is_baseline for series in shown)

    def row(series: Series) -> list[object]:
        precision = series.mean(lambda trial: trial.score.precision)
        recall = series.mean(lambda trial: trial.score.recall)
        gap = f"{gaps[series]:+.2f}" if series in gaps else ""
        return [series.model, len(series.trials), precision, recall, series.f1, printed[series], gap]

    table = layout.per_series(
        "method_scores",
        "Scores on the official test sets",
        ["Model", "Seeds", "Precision", "Recall", "F1", "Published" if in_paper else "Best published", "Gap"],
        shown,
        row,
        [layout.OOM_NOTE] if "OOM" in printed.values() else [],
    )
    by_task = evidence.grouped(sorted(shown, key=lambda s: TASKS.index(s.task)), lambda series: series.task)
    absent = sum(bool(cell.published) and not cell.series for cell in cells)
    values = {"by_task": by_task, "gaps": list(gaps.values()), "absent": absent, "in_paper": in_paper}
    return explain(table, "method_scores", shown=shown, **values)


def costs(*methods: str) -> Explained:
    """Time and memory, beside the paper's time."""
    cost = {series: runtime.series_cost(series) for series in _recorded(*methods)}
    printed = {s: published_value("11", (s.run.spec.timed_as or [s.method])[0], s.domain) for s in cost}
    table = layout.per_series(
        "method_costs",
        "The cost of training",
        ["Device", "Peak GiB", "Minutes an epoch", "Published minutes"],
        list(cost),
        lambda s: [
            cost[s].training_device,
            f"{cost[s].peak_gib:.1f}",
            cost[s].epoch_minutes + cost[s].epoch_mark,
            printed[s],
        ],
        [
            *([layout.OOM_NOTE] if "OOM" in printed.values() else []),
            *([runtime.SHARED_NOTE] if any(each.training_shared for each in cost.values()) else []),
        ],
    )
    fitted = dict.fromkeys(domains.LABELS[series.domain] for series in cost if printed[series] == "OOM")
    return explain(table, "method_costs", costs=list(cost.values()), fitted=fitted)


def clauses(method: str) -> Explained:
    """What became of the clauses that a generative method wrote."""
    counts = {series: _diagnostics(series) for series in _recorded(method)}
    table = layout.per_series(
        "method_clauses",
        "The clauses that were written for the test reviews",
        [*_CLAUSES.values(), "Outputs cut off"],
        list(counts),
        lambda series: [counts[series][name] for name in (*_CLAUSES, "cut")],
        [
            "Malformed: the clause gave no tuple. Repeated: it gave one again. Invented: its tuple has a "
            "phrase that is not in the review. Cut off: the output reached its limit of length."
        ],
    )
    return explain(table, "method_clauses", total=sum(counts.values(), Counter[str]()))


def normalisation(method: str) -> Explained:
    """F1 before and after stray words and labels are replaced."""
    raw = {s: original_scorer.steps(s)[0] for s in original_scorer.series() if s.method == method}
    table = layout.per_series(
        "method_normalisation",
        "F1 of the same outputs, before and after normalisation",
        ["As written", "Normalised", "Gain"],
        list(raw),
        lambda series: [raw[series], series.f1, f"{series.f1 - raw[series]:+.2f}"],
    )
    return explain(table, "method_normalisation", gains=[series.f1 - f1 for series, f1 in raw.items()])


def scorers(method: str) -> Explained:
    """F1 under our scorer and under the one that came with the method."""
    gains = {s: original_scorer.gain(s) for s in original_scorer.series() if s.method == method}
    table = layout.per_series(
        "method_scorers",
        "F1 of the same outputs under the two scorers",
        ["Our scorer", "Original scorer", "Gain"],
        list(gains),
        lambda series: [series.f1, series.f1 + gains[series], f"{gains[series]:+.2f}"],
    )
    most = max(gains, key=gains.__getitem__, default=None)
    return explain(table, "method_scorers", gains=gains, most=most, labels=domains.LABELS)


def like_for_like(method: str) -> Explained:
    """Paired tests against the other methods that had the same backbone, schedule and data."""
    duels = [
        uncertainty.compare(ours, other)
        for ours in evidence.in_domain()
        for other in evidence.in_domain()
        if ours.method == method != other.method and _conditions(ours) == _conditions(other)
    ]
    return _paired("Paired tests against methods with the same backbone and epochs", duels)


def against_baselines(method: str, task: str) -> Explained:
    """Paired tests against the best baseline that was rerun on each test set."""
    duels = [duel for duel in uncertainty.duels() if (duel.ours.method, duel.ours.task) == (method, task)]
    return _paired("Paired tests against the best rerun baseline", duels)


def weak_spots(method: str) -> Explained:
    """The shipped model's F1 by the kind of quad and by the length of the review, over its domains."""
    shipped = [s for s in _recorded(method) if s.run.shipped and s.task == "roast"]
    parts = [errors.by_implicitness(series) | errors.by_length(series) for series in shipped]
    pooled = {name: scoring.total(part[name] for part in parts) for name in (parts[0] if parts else ())}
    rows = [
        [f"{name} words" if any(map(str.isdigit, name)) else name, score.gold, score.predicted, score.f1]
        for name, score in pooled.items()
    ]
    caption = "The corpus model on its test sets, by the kind of quad and by the length of the review"
    table = layout.series_table("weak_spots", caption, ["Part", "Gold", "Predicted", "ROAST F1"], rows, [])
    return explain(table, "weak_spots", pooled=pooled)


def training(outcome: Outcome) -> Markdown:
    """What a run in a notebook did, as far as that is the same on every machine."""
    run, model = outcome.record.run, outcome.model
    return Markdown(say("training", run=run, model=naming.model(model.settings), training=model.training))


def _recorded(*methods: str) -> list[Series]:
    return [series for series in evidence.chosen() if series.method in methods and series.official]


def _published(cell: ResultCell) -> str:
    in_paper = cell.run.spec.origin == "paper"
    return cell.published if in_paper else f"{best_published(cell.table, cell.column):.2f}"


def _diagnostics(series: Series) -> Counter[str]:
    total: Counter[str] = Counter()
    for review in series.first.evaluation.diagnostics:
        total.update(review)
    return total


def _conditions(series: Series) -> tuple[str, ...]:
    return series.task, series.domain, series.data, series.model


def _paired(caption: str, duels: Sequence[uncertainty.Duel]) -> Explained:
    rows = [
        [
            duel.ours.label + duel.ours.marks,
            domains.LABELS[duel.ours.domain],
            f"{duel.baseline.label}{duel.baseline.marks}: {duel.baseline.model}",
            f"{duel.outcome.difference:+.2f}",
            f"{duel.outcome.low:+.2f} to {duel.outcome.high:+.2f}",
            f"{duel.outcome.p_value:.4f}",
        ]
        for duel in duels
    ]
    header = ["Method", "Domain", "Against", "Gain in F1", "95% interval", "p"]
    shown = [series for duel in duels for series in (duel.ours, duel.baseline)]
    table = layout.series_table("method_paired", caption, header, rows, shown)
    decided = [duel.outcome.difference > 0 for duel in duels if duel.outcome.p_value < uncertainty.LEVEL]
    return explain(table, "method_paired", duels=duels, decided=decided, level=uncertainty.LEVEL)
