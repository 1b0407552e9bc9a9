"""The tables of results, each followed by what to see in it."""

from collections.abc import Iterable

from roast_absa.display.table import Table
from roast_absa.report.lessons.explained import Explained, explain, say
from roast_absa.report.results import errors, evidence, naming, runtime, scores, uncertainty


def with_findings(table: Table, *findings: Iterable[str]) -> Explained:
    """A table with sentences of the paper about it."""
    return Explained(table, "\n\n".join(sentence for sentences in findings for sentence in sentences))


def score_table(number: str) -> Explained:
    """Table 6, 7, 8 or 9: who leads in the paper, how our reruns compare, and where our method is ahead."""
    cells = scores.result_cells(number)
    best = {cell.column: scores.best_published(number, cell.column) for cell in cells}
    printed = [cell for cell in cells if cell.published not in ("", "OOM")]
    leaders = [naming.system(cell.method) for cell in printed if float(cell.published) == best[cell.column]]
    ours = [(c.column, c.series) for c in cells if c.series and c.series.ours and c.series.official]
    ahead = {
        name: [series.f1 > best[column] for column, series in row]
        for name, row in evidence.grouped(ours, lambda place: place[1].label).items()
    }
    values = {
        "leaders": evidence.grouped(leaders, str),
        "columns": len(best),
        "printed": len(printed),
        "rerun": [cell for cell in printed if cell.series],
        "ahead": ahead,
    }
    return Explained(scores.table(number), say("score_table", **values))


def intervals() -> Explained:
    halves = [(high - low) / 2 for low, high in map(uncertainty.interval, evidence.in_domain())]
    return explain(uncertainty.scores_table(), "intervals", halves=halves)


def costs() -> Explained:
    """The cost table, and the run that needed the most memory."""
    peaks = {series: runtime.series_cost(series).peak_gib for series in evidence.widest()}
    most = max(peaks, key=peaks.__getitem__, default=None)
    return explain(runtime.cost_table(), "costs", peaks=peaks, most=most)


def lengths() -> Explained:
    occupied = ([score.f1 for score in errors.by_length(s).values() if score.gold] for s in evidence.widest())
    return explain(errors.length_table(), "lengths", drops=[f1[0] - f1[-1] for f1 in occupied])


def implicitness() -> Explained:
    kinds = evidence.grouped(
        (pair for series in evidence.widest() for pair in errors.by_implicitness(series).items()),
        lambda pair: pair[0],
    )
    f1 = {kind: [score.f1 for _, score in pairs if score.gold] for kind, pairs in kinds.items()}
    return explain(errors.implicit_table(), "implicitness", f1=f1)


def inexpressible() -> Explained:
    trainings = {series: series.first.record.training for series in evidence.chosen()}
    shares = {series: 100 * own.inexpressible / own.gold for series, own in trainings.items()}
    losing = [series for series, share in shares.items() if share >= 1]
    names, lost = dict.fromkeys(series.run.spec.label for series in losing), [shares[s] for s in losing]
    return explain(errors.inexpressible_table(), "inexpressible", names=names, lost=lost)
