"""Run records: what a run measured and predicted, without any review text."""

import io
import json
import lzma
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from roast_absa.corpus.release import SPLITS
from roast_absa.errors import InputError
from roast_absa.experiments import data
from roast_absa.experiments.keys import Key, keys_from_census
from roast_absa.experiments.record_upgrades import UPGRADES
from roast_absa.experiments.run import Run
from roast_absa.files import home, replacing
from roast_absa.methods.settings import Settings, Training
from roast_absa.reviews import Review, Task
from roast_absa.scoring import Score, score

RECORD_FORMAT = 2
SUFFIX = ".json.xz"

#: Of an unpacked record; the largest real ones hold a few MB.
_MAX_BYTES = 2**29


@dataclass(frozen=True)
class Evaluation:
    """A model's predictions for one task on one test set."""

    domain: str
    task: Task
    #: Where the gold is: the release's `quads` or `aste2` view, the `sample`, or a user's `dataset`.
    view: str
    #: True for a domain that the model was not trained on.
    transfer: bool
    #: Wall and processor time of predicting the whole test set.
    seconds: float
    cpu_seconds: float
    #: Redacted, one for each test review, with offsets and scores where the method gives them.
    predictions: list[Review]
    #: For each test review, whether it has no copy in the training data.
    unseen: list[bool]
    #: For each test review, what the method reported about its decoding; empty if it reports nothing.
    diagnostics: list[dict[str, Any]] = field(default_factory=list)

    @property
    def reviews_per_second(self) -> float:
        return len(self.predictions) / self.seconds


@dataclass(frozen=True)
class Record:
    """One finished run."""

    format: int
    run: Run
    key: Key
    trained_on: str
    training: Training
    #: The device that predicted. It also trained, except for the shipped model.
    device: str
    #: How many runs the grid had going at once on the device; timings are a run's own only if 1.
    workers: int
    #: Peak memory and wall time of the whole run: loading, training and every evaluation.
    peak_gib: float
    seconds: float
    libraries: dict[str, str]
    evaluations: list[Evaluation]
    on_gpu: bool = False
    #: The file that it was read from. That of an older format is named by the key as it was then.
    source: Path | None = field(default=None, compare=False)

    @property
    def settings(self) -> Settings:
        return self.key.settings

    @property
    def path(self) -> Path:
        return self.source or path_for(self.run, self.key)

    def gold(self, evaluation: Evaluation) -> list[Review]:
        """The redacted gold of an evaluation, in the order of its predictions. Needs no corpus."""
        test = data.Part(evaluation.domain, "test", evaluation.view)
        if "resplit" not in self.run.variants or evaluation.transfer:
            return test.redacted()
        pooled = {review.id: review for split in SPLITS for review in test._replace(split=split).redacted()}
        return [pooled[review.id] for review in evaluation.predictions]

    def score(self, evaluation: Evaluation, *, unseen: bool = False) -> Score:
        """The score on the whole test set, or on its reviews that have no copy in the training data."""
        kept = evaluation.unseen if unseen else [True] * len(evaluation.unseen)
        gold, predicted = (list(compress(x, kept)) for x in (self.gold(evaluation), evaluation.predictions))
        return score(gold, predicted, evaluation.task)


_RECORD = TypeAdapter(Record)


def folder(profile: str = "paper") -> Path:
    """Where a profile's records are. Runs on the sample stay apart from those behind the tables."""
    return home() / ("build" if profile == "quick" else "data") / "runs"


def path_for(run: Run, key: Key) -> Path:
    """Named by run and key, so that copying files between machines never hides a fresh record."""
    return folder(run.profile) / f"{run.name}.{key.digest}{SUFFIX}"


def write(record: Record) -> None:
    """Store a record under its run and key, whole or not at all."""
    with replacing(path_for(record.run, record.key)) as new:
        new.write_bytes(lzma.compress(_RECORD.dump_json(record, exclude={"source"})))


def read(path: Path) -> Record:
    """The record in a file."""
    return replace(decode(path.read_bytes(), path), source=path)


def decode(packed: bytes, path: Path | str) -> Record:
    """The record in the bytes of a file, of any released format. `path` names the file in errors."""
    try:
        with lzma.open(io.BytesIO(packed)) as file:
            stored = json.loads(file.read(_MAX_BYTES))
        if stored["format"] not in (*UPGRADES, RECORD_FORMAT):
            raise InputError(
                path, None, f"record format {stored['format']}; this release reads up to {RECORD_FORMAT}"
            )
        while stored["format"] in UPGRADES:
            UPGRADES[stored["format"]](stored)
        return _RECORD.validate_python(stored)
    except (lzma.LZMAError, EOFError, ValueError, LookupError, TypeError) as error:
        raise InputError(path, None, "not a whole run record. Copy it again, or delete it.") from error


def survey(profile: str = "paper") -> list[tuple[Record, list[str]]]:
    """Every record in a profile's folder, each with what has changed since; nothing if it is fresh."""
    found = [read(path) for path in sorted(folder(profile).glob(f"[!.]*{SUFFIX}"))]
    keys = keys_from_census({record.run for record in found})
    return [
        (record, key.differences(record.key) if (key := keys[record.run]) else ["method or data absent"])
        for record in found
    ]


def load_all() -> list[Record]:
    """The fresh records of runs on the real corpus, one for each run, in a fixed order."""
    return list({record.run: record for record, changes in survey() if not changes}.values())
