"""Carrying out one run: train, predict every test set, write the record."""

import os
import platform
import time
import zlib
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roast_absa import methods
from roast_absa.corpus import census
from roast_absa.experiments import data, records
from roast_absa.experiments.keys import key_from_corpus
from roast_absa.experiments.records import Evaluation, Record
from roast_absa.experiments.run import Run
from roast_absa.files import home
from roast_absa.methods import backbones
from roast_absa.reviews import POLARITIES, Review, Task, unseen

if TYPE_CHECKING:
    import pandas as pd

    from roast_absa.methods.base import Method

#: Tells a run how many runs share its device.
WORKERS_VARIABLE = "ROAST_WORKERS"

_LIBRARIES = ("roast-absa", "torch", "transformers", "tokenizers", "numpy")


@dataclass(frozen=True)
class Outcome:
    """A finished run, with the text that its record leaves out."""

    model: "Method[Any]"
    record: Record
    train: list[Review]
    dev: list[Review]
    #: The test reviews of the run's own domains, and the predictions for them on its task.
    test: list[Review]
    predictions: list[Review]

    def summary(self) -> "pd.DataFrame":
        """Scores in percent, one row for each test domain and task."""
        import pandas as pd

        rows = [
            {
                "domain": evaluation.domain,
                "task": evaluation.task,
                "reviews": len(evaluation.predictions),
                "precision": (whole := self.record.score(evaluation)).precision,
                "recall": whole.recall,
                "f1": whole.f1,
                "f1_unseen": self.record.score(evaluation, unseen=True).f1,
            }
            for evaluation in self.record.evaluations
        ]
        return pd.DataFrame(rows).round(2)


def execute(run: Run) -> Outcome:
    """Train the run's model, test it and write its record. After a kill it goes on from its last epoch."""
    from roast_absa.methods.devices import device, device_name, peak_gib

    started = time.perf_counter()
    key, reviews, own = key_from_corpus(run), data.load(run), data.own_domains(run)
    progress = progress_path(run)
    if run.shipped:
        model = methods.load(run.shipped)
    else:
        model = methods.create(key.settings).fit(reviews.train, reviews.dev, progress=progress)
        started -= model.resumed_seconds
    evaluations, predictions = [], []
    for domain in reviews.tests:
        tasks: tuple[Task, ...] = run.tasks if domain in own else ("aste",)
        for task in tasks:
            evaluation, predicted = _evaluate(model, run, reviews, domain, task)
            evaluations.append(evaluation)
            if domain in own and task == run.task:
                predictions += predicted
    record = Record(
        format=records.RECORD_FORMAT,
        run=run,
        key=key,
        trained_on=data.trained_on(run),
        training=model.training,
        device=device_name(),
        workers=int(os.environ.get(WORKERS_VARIABLE, 1)),
        peak_gib=peak_gib(),
        seconds=time.perf_counter() - started,
        libraries={"python": platform.python_version()}
        | {name: version(name) for name in _LIBRARIES}
        | {"backbone": backbones.commit(key.settings.backbone)},
        evaluations=evaluations,
        on_gpu=device().type == "cuda",
    )
    records.write(record)
    progress.unlink(missing_ok=True)
    test = [review for domain in own for review in reviews.tests[domain]]
    return Outcome(model, record, reviews.train, reviews.dev, test, predictions)


def progress_path(run: Run) -> Path:
    """Where an unfinished run keeps its state."""
    return home() / "build" / "progress" / f"{run.name}.pt"


def _evaluate(
    model: "Method[Any]", run: Run, reviews: data.Data, domain: str, task: Task
) -> tuple[Evaluation, list[Review]]:
    test = reviews.tests[domain]
    started, cpu_started = time.perf_counter(), time.process_time()
    predicted = model.predict(test, task)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    new = {review.text for review in unseen(test, reviews.train)}
    categories = {quad.key()[1] for review in reviews.train + test for quad in review.quads}
    labels = {None, *POLARITIES, *categories}
    evaluation = Evaluation(
        domain=domain,
        task=task,
        view=data.view(run),
        transfer=domain not in data.own_domains(run),
        seconds=seconds,
        cpu_seconds=cpu_seconds,
        predictions=[_stored(review, labels) for review in predicted],
        unseen=[review.text in new for review in test],
        diagnostics=list(getattr(model, "diagnostics", [])),
    )
    return evaluation, predicted


def _stored(review: Review, labels: set[str | None]) -> Review:
    """Without its text, and with scores rounded so that they compress."""
    quads = [
        replace(
            quad,
            category=quad.category if quad.key()[1] in labels else _hidden(quad.key()[1]),
            polarity=quad.polarity if quad.polarity in labels else _hidden(quad.polarity),
            score=None if quad.score is None else round(quad.score, 3),
        )
        for quad in review.quads
    ]
    return census.redact(replace(review, quads=tuple(quads)))


def _hidden(label: str | None) -> str:
    """A generated label that the data does not have may be a piece of the review."""
    return f"#{zlib.crc32(str(label).encode()):08x}"
