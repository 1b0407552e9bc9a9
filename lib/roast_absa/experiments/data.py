"""The reviews that a run trains and is tested on."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from roast_absa.corpus import census, domains, own_datasets, release, sample, splits, word_labels
from roast_absa.corpus.domains import JOINT
from roast_absa.errors import RoastError
from roast_absa.experiments.run import Run
from roast_absa.reviews import Review, unseen
from roast_absa.wording import bracketed

#: The views of parts that are not in the release, and so not in the census.
SAMPLE, DATASET = "sample", "dataset"


class Part(NamedTuple):
    """One split of one domain: in the release's `quads` or `aste2` view, the sample or a user's dataset."""

    domain: str
    split: str
    view: str

    @property
    def released(self) -> bool:
        return self.view not in (SAMPLE, DATASET)

    def load(self) -> list[Review]:
        """Its reviews, with their text."""
        if self.released:
            return release.load(*self)
        if self.view == SAMPLE:
            return sample.load(self.domain, self.split)
        return own_datasets.load(self.domain, self.split)

    def redacted(self) -> list[Review]:
        """Its reviews without their text, which needs no corpus."""
        return census.load(*self) if self.released else [census.redact(review) for review in self.load()]

    def words(self) -> int:
        """Its size in white-space tokens."""
        return sum(census.tokens(*self) if self.released else [len(r.text.split()) for r in self.load()])


@dataclass(frozen=True)
class Data:
    """What a run reads. `tests` has the run's own domains first, then those it is transferred to."""

    train: list[Review]
    dev: list[Review]
    tests: dict[str, list[Review]]


def view(run: Run) -> str:
    """Where the run's test reviews come from."""
    if run.own_dataset:
        return DATASET
    if run.profile == "quick":
        return SAMPLE
    return "aste2" if "aste2" in run.variants else "quads"


def own_domains(run: Run) -> list[str]:
    """The domains that the run trains on."""
    if run.domain == JOINT:
        return [domain for domain in _domains(run) if domain in domains.ENGLISH]
    if run.domain not in _domains(run) and not run.own_dataset:
        known = ", ".join(_domains(run))
        raise RoastError(f"The sample has no {run.domain}. With the quick profile, choose from: {known}.")
    return [run.domain]


def transfer_domains(run: Run) -> list[str]:
    """The other domains, in the languages that its backbone reads, on which SpanPair is tested too."""
    if not run.spec.universal or run.own_dataset:
        return []
    readable = [domain for domain in _domains(run) if domain in domains.ENGLISH or not run.english]
    return [domain for domain in readable if domain not in own_domains(run)]


def trained_on(run: Run) -> str:
    """The training data, as tables name it."""
    origins = {"aste2-train": "aste2 reviews outside dev and test", "aste2": "aste2", "resplit": "resplit"}
    return bracketed(run.domain, SAMPLE if view(run) == SAMPLE else origins.get(run.data_name, ""))


def parts(run: Run) -> list[Part]:
    """Everything that the run reads."""
    own = [Part(domain, split, view(run)) for domain in own_domains(run) for split in release.SPLITS]
    if "aste2-train" in run.variants:
        own = [*(part._replace(view="aste2") for part in own), *own[1:]]
    return own + [Part(domain, "test", view(run)) for domain in transfer_domains(run)]


def load(run: Run) -> Data:
    """The run's reviews, with their text."""
    own = {domain: _load_domain(run, domain) for domain in own_domains(run)}
    return Data(
        train=[review for train, _, _ in own.values() for review in train],
        dev=[review for _, dev, _ in own.values() for review in dev],
        tests={domain: test for domain, (_, _, test) in own.items()}
        | {domain: Part(domain, "test", view(run)).load() for domain in transfer_domains(run)},
    )


def digest(redacted: Iterable[Review]) -> str:
    """A hash of redacted reviews and their labels, in order. Offsets, which are inferred, stay out."""
    content = [(review.text, [quad.key() for quad in review.quads]) for review in redacted]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _domains(run: Run) -> tuple[str, ...]:
    return tuple(sample.DOMAINS if run.profile == "quick" else domains.DOMAINS)


def _load_domain(run: Run, domain: str) -> list[list[Review]]:
    """Train, dev and test."""
    if "resplit" in run.variants:
        return list(splits.resplit(domain).values())
    loaded = [part.load() for part in parts(run) if part.domain == domain]
    if "aste2-train" in run.variants:
        *triplets, dev, test = loaded
        train = unseen((review for split in triplets for review in split), dev + test)
        return [[word_labels.trim(review) for review in train], dev, test]
    return loaded
