"""Anyone's predictions on the official test sets, beside the paper's best score and ours.

The gold comes from the census and our scores from the run records, so neither the corpus nor torch is needed.
"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from roast_absa import files, scoring
from roast_absa.corpus import census
from roast_absa.corpus.domains import DOMAINS, LABELS
from roast_absa.display.table import Table
from roast_absa.errors import RoastError
from roast_absa.formats import registry
from roast_absa.report.results import evidence, naming, scores
from roast_absa.report.results.evidence import Series
from roast_absa.reviews import POLARITIES, TASKS, Review, Task
from roast_absa.scoring import Score, diagnosis, significance
from roast_absa.scoring.evaluation import Evaluation, evaluate
from roast_absa.wording import listed

_ENDINGS = (".jsonl", ".txt")
_ROW = "roast-benchmark"


@dataclass(frozen=True)
class Best:
    """The highest F1 on one domain and task, and the system that has it."""

    system: str
    f1: float

    def __str__(self) -> str:
        return f"{self.f1:.2f} {self.system}"


@dataclass(frozen=True)
class Standing:
    """The predictions' score on one domain and task. `gain` is over `ours`, where we have a run."""

    domain: str
    task: Task
    evaluation: Evaluation
    published: Best | None
    ours: Best | None
    gain: significance.Comparison | None

    def as_dict(self) -> dict[str, Any]:
        rivals = {"paper_best": self.published, "our_best": self.ours, "against": self.gain}
        fields = {"domain": self.domain, "f1_unseen": None, **self.evaluation.as_dict()}
        return fields | {name: None if rival is None else asdict(rival) for name, rival in rivals.items()}

    def cells(self) -> list[object]:
        official, unseen, gain = self.evaluation.official, self.evaluation.unseen, self.gain
        test = gain and f"{gain.difference:+.2f} ({gain.low:+.1f} to {gain.high:+.1f})"
        rest = (
            unseen and f"{unseen.score.f1:.2f}",
            self.published,
            self.ours,
            test,
            gain and f"{gain.p_value:.4f}",
        )
        return [
            *(LABELS[self.domain], self.task.upper(), official.score.f1),
            "{:.1f}–{:.1f}".format(*official.interval),
            *(str(value or naming.NOT_RUN) for value in rest),
        ]


@dataclass(frozen=True)
class Benchmark:
    """The standings of the system whose predictions are in `folder`, and what its author should know."""

    folder: Path
    standings: list[Standing]
    notes: list[str]

    def as_dict(self) -> dict[str, Any]:
        return {"results": [standing.as_dict() for standing in self.standings], "notes": self.notes}

    def table(self) -> Table:
        """One line for each domain and task."""
        header = [
            "Domain",
            "Task",
            "F1",
            "95% interval",
            "Unseen F1",
            "Paper's best",
            "Our best",
            "Gain",
            "p",
        ]
        notes = (
            *self.notes,
            "Unseen: the test reviews with no copy in the domain's training file. "
            "Gain and p: a paired test against our best.",
            *naming.legend(standing.ours.system for standing in self.standings if standing.ours),
        )
        frame = pd.DataFrame([standing.cells() for standing in self.standings], columns=header)
        return Table("standings", f"{self._name} on the official test sets", frame, notes)

    def row(self) -> Table:
        """For each task, the system's line as Tables 6–9 would have it, above the two that it is to beat."""
        domains = list(dict.fromkeys(standing.domain for standing in self.standings))
        lines = []
        for task, group in evidence.grouped(self.standings, lambda standing: standing.task).items():
            systems = {
                self._name: {each.domain: each.evaluation.official.score.f1 for each in group},
                "Best published": {each.domain: each.published.f1 for each in group if each.published},
                "Best in roast-absa": {each.domain: each.ours.f1 for each in group if each.ours},
            }
            for system, f1 in systems.items():
                cells = (f"{f1[domain]:.2f}" if domain in f1 else naming.NOT_RUN for domain in domains)
                lines.append([task.upper(), system, *cells])
        frame = pd.DataFrame(lines, columns=["Task", "System", *(LABELS[domain] for domain in domains)])
        return Table(_ROW, "Exact-match F1 on the official ROAST test sets", frame, grouped=True)

    def write(self, force: bool = False) -> list[Path]:
        """Write `row` into the folder as Markdown and LaTeX, and return the two paths."""
        row = self.row()
        texts = {self.folder / f"{_ROW}.md": row.markdown(), self.folder / f"{_ROW}.tex": row.latex()}
        for path, text in texts.items():
            files.protect(path, force, _ROW)
            files.write_text(path, text)
            files.remember(path, _ROW)
        return list(texts)

    @property
    def _name(self) -> str:
        return self.folder.resolve().name


def score(folder: Path | str, task: Task | None = None) -> Benchmark:
    """Score each `<domain>.jsonl` or `<domain>.txt` on this task, or on every task that its labels allow."""
    found, notes = _files(Path(folder))
    standings = []
    for domain, path in found.items():
        gold = census.load(domain, "test")
        by_id = {id: review for number, review in enumerate(gold, 1) for id in (review.id, str(number))}
        answers = registry.predictions(path, by_id)
        # The id decides between copies of one text.
        named = (replace(r, id=by_id[r.id].id) if r.id in by_id else r for r in answers.reviews)
        predicted = list(map(census.redact, named))
        try:
            own = [
                _standing(domain, each, gold, predicted) for each in ([task] if task else _tasks(predicted))
            ]
        except RoastError as error:
            raise RoastError(f"{path}: {error}") from error
        causes = diagnosis.suspicions(answers.reviews)
        notes += [f"{path.name}: {note}" for note in (*answers.notes, *own[0].evaluation.notes, *causes)]
        standings += own
    return Benchmark(Path(folder), standings, notes)


def _files(folder: Path) -> tuple[dict[str, Path], list[str]]:
    """The file of each domain that has one, and a note on those that are named after no domain."""
    paths = sorted(path for path in folder.glob("[!.]*") if path.suffix.lower() in _ENDINGS)
    by_stem = evidence.grouped(paths, lambda path: path.stem.lower())
    found = {}
    for domain in (name for name in DOMAINS if name in by_stem):
        found[domain], *others = by_stem.pop(domain)
        if others:
            raise RoastError(f"{found[domain]} and {others[0].name} are both for {domain}. Keep one.")
    advice = f"Name each file DOMAIN.jsonl or DOMAIN.txt, after one of {', '.join(DOMAINS)}."
    if not found:
        raise RoastError(f"{folder} holds no predictions. {advice}")
    unknown = [path.name for group in by_stem.values() for path in group]
    return found, [f"Not scored: {listed(unknown)}. {advice}"] if unknown else []


def _tasks(predicted: Sequence[Review]) -> Sequence[Task]:
    quads = [quad for review in predicted for quad in review.quads if quad.polarity in POLARITIES]
    if quads and all(quad.category is None for quad in quads):
        return ["aste"]
    return ["tasd"] if quads and all(quad.opinion is None for quad in quads) else TASKS


def _standing(domain: str, task: Task, gold: list[Review], predicted: list[Review]) -> Standing:
    train = census.load(domain, "train") if census.has(domain, "train") else None
    evaluation = evaluate(gold, predicted, task, train)
    runs = [
        series
        for series in evidence.in_domain()
        if (series.domain, series.task) == (domain, task)
        and series.official
        and (series.ours or series.is_baseline)
    ]
    best = max(runs, key=lambda series: series.f1, default=None)
    ours = Best(best.label + best.marks, best.f1) if best else None
    gain = _paired_test(scoring.per_review(gold, predicted, task), best) if best else None
    return Standing(domain, task, evaluation, _published(domain, task), ours, gain)


def _published(domain: str, task: Task) -> Best | None:
    printed = (
        Best(naming.system(cell.method), float(cell.published))
        for cell in scores.result_cells()
        if (cell.domain, cell.task) == (domain, task) and cell.published not in ("", "OOM")
    )
    return max(printed, key=lambda best: best.f1, default=None)


def _paired_test(counts: Sequence[Score], best: Series) -> significance.Comparison:
    """Against all of our seeds pooled. The test swaps counts, so the entrant's are added as many times."""
    ours = zip(*(trial.counts for trial in best.trials), strict=True)
    theirs = ([count] * len(best.trials) for count in counts)
    return significance.paired_test(list(map(scoring.total, theirs)), list(map(scoring.total, ours)))
