"""Run records made up from the census, whose scores are known by construction."""

import random
from dataclasses import replace

from roast_absa.experiments import data, records
from roast_absa.experiments.keys import keys_from_census
from roast_absa.experiments.records import Evaluation, Record
from roast_absa.methods.settings import Training
from roast_absa.reviews import Span

CPU, GPU = "Test processor, 1 thread", "Test GPU"


def perfect(review, rng):
    return review.quads


def silent(review, rng):
    return ()


def noisy(skill):
    """Finds a quad with this chance. Else it drops it, or gets its opinion or its polarity wrong."""

    def predict(review, rng):
        for quad in review.quads:
            near = Span("#00000000", quad.opinion.spans if quad.opinion else ())
            wrong = rng.choice([None, replace(quad, opinion=near), replace(quad, polarity="conflict")])
            if found := quad if rng.random() < skill else wrong:
                yield replace(found, score=round(rng.uniform(0.2, 1), 3))

    return predict


def write(runs, predict=perfect, *, device=CPU, workers=1, diagnostics=None):
    """An epoch takes 120 s of wall time and 60 of processor time; a test set 10 and 5."""
    written = []
    for run, key in keys_from_census(runs).items():
        own = data.own_domains(run)
        evaluations = [
            _evaluation(run, domain, task, predict, diagnostics)
            for domain in own + data.transfer_domains(run)
            for task in (run.tasks if domain in own else ("aste",))
        ]
        training = Training(
            device, 100, 400, 3, [2.0, 1.0], [110.0, 130.0], [50.0, 70.0], [], 2, 1.5, device == GPU
        )
        record = Record(
            records.RECORD_FORMAT,
            run,
            key,
            data.trained_on(run),
            training,
            device,
            workers,
            2.0,
            300,
            {},
            evaluations,
            device == GPU,
        )
        records.write(record)
        written.append(record)
    return written


def _evaluation(run, domain, task, predict, diagnostics):
    rng = random.Random(f"{run.name} {domain}")
    gold = data.Part(domain, "test", data.view(run)).redacted()
    predictions = [
        replace(review, quads=tuple({q.key(task): q.project(task) for q in predict(review, rng)}.values()))
        for review in gold
    ]
    unseen = [at % 2 == 0 for at in range(len(gold))]
    transfer = domain not in data.own_domains(run)
    counts = [diagnostics] * len(gold) if diagnostics else []
    return Evaluation(domain, task, data.view(run), transfer, 10.0, 5.0, predictions, unseen, counts)
