"""The grid of runs under a profile, and the part of it that a selection asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from roast_absa.corpus import census, own_datasets, release, sample
from roast_absa.corpus.domains import DOMAINS, ENGLISH, JOINT
from roast_absa.errors import RoastError, check_name
from roast_absa.experiments import data
from roast_absa.experiments.run import Run, setting_names
from roast_absa.methods import registry
from roast_absa.methods.recipes import PROFILES
from roast_absa.methods.spec import Spec
from roast_absa.reviews import TASKS, Task

SEEDS = {"quick": (0,), "laptop": (0,), "paper": (0, 1, 2, 3, 4)}


@dataclass(frozen=True)
class Selection:
    """A profile, narrowed by filters. An empty filter lets the profile's whole range through."""

    profile: str = "quick"
    methods: Sequence[str] = ()
    tasks: Sequence[Task] = ()
    domains: Sequence[str] = ()
    seeds: Sequence[int] = ()
    #: Nothing is added to these. Without any, a method takes its shortcuts except under the paper profile.
    settings: Sequence[str] = ()
    #: (I, N) keeps the Ith of N shares of the runs, counting from 1.
    shard: tuple[int, int] | None = None

    @property
    def filtered(self) -> bool:
        return any((self.methods, self.tasks, self.domains, self.seeds, self.settings, self.shard))

    def check(self) -> None:
        """Refuse an unknown name."""
        check_name("profile", self.profile, PROFILES)
        if self.shard and not 1 <= self.shard[0] <= self.shard[1]:
            raise RoastError("There is no shard {}/{}: in I/N, I counts from 1 to N.".format(*self.shard))
        variants = [name for setting in self.settings for name in setting.split("+") if name]
        known = sample.DOMAINS if self.profile == "quick" else DOMAINS
        for kind, names, choices in (
            ("method", self.methods, registry.specs()),
            ("task", self.tasks, TASKS),
            (
                "sample domain" if self.profile == "quick" else "domain",
                self.domains,
                (*known, JOINT, *own_datasets.folders()),
            ),
            ("setting", variants, setting_names()),
        ):
            for name in names:
                check_name(kind, name, choices)


def runs(selection: Selection) -> list[Run]:
    """The selected runs, widest coverage first: seed by seed, universal methods, then the ROAST task."""
    selection.check()
    candidates = list(dict.fromkeys(_candidates(selection)))
    chosen = [run for run in candidates if not run.conflict()]
    if not chosen:
        reason = candidates[0].conflict() if candidates else "No run matches these options together."
        raise RoastError(reason)
    if selection.shard:
        # Finished runs are dealt too, so that a job's share does not depend on when it starts.
        # Sorting puts runs of like cost side by side, so that each share gets its part of them.
        number, count = selection.shard
        share = set(sorted(chosen)[number - 1 :: count])
        chosen = [run for run in chosen if run in share]
    return sorted(chosen, key=lambda run: (run.seed, not run.spec.universal, TASKS.index(run.task)))


def obstacle(run: Run) -> str | None:
    """Why a run cannot be made: it needs a file that neither the corpus nor the census has."""
    absent = [
        part for part in data.parts(run) if part.released and not (census.has(*part) or release.has(*part))
    ]
    if not absent:
        return None
    files = ", ".join(f"{part.domain}/{part.view}/{part.split}.txt" for part in absent)
    return f"needs {files}, which this copy of the corpus lacks (`roast download` fetches it)"


def _candidates(selection: Selection) -> Iterator[Run]:
    profile = selection.profile
    specs = [registry.spec(name) for name in selection.methods or registry.specs()]
    for seed, spec in product(selection.seeds or SEEDS[profile], specs):
        for task, domain in product(_tasks(selection, spec), _domains(selection, spec)):
            for setting in selection.settings or _default_settings(spec, domain, profile):
                run = Run(spec.name, task, domain, profile, seed, setting)
                if run.domain == JOINT and not run.data.joint:
                    continue
                yield _on_triplets_if_needed(run) if task == "aste" else run


def _tasks(selection: Selection, spec: Spec) -> Sequence[Task]:
    own = spec.tasks
    if selection.profile == "quick" and not selection.tasks:
        return own[:1]
    return selection.tasks or own


def _domains(selection: Selection, spec: Spec) -> Sequence[str]:
    if selection.profile == "quick":
        return selection.domains or sample.DOMAINS[:1]
    domains = selection.domains or (JOINT, *DOMAINS)
    if spec.english_only and not (selection.methods and selection.domains):
        return [domain for domain in domains if domain in ENGLISH or own_datasets.is_english(domain)]
    return domains


def _default_settings(spec: Spec, domain: str, profile: str) -> Sequence[str]:
    if domain == JOINT:
        shipped = ("shipped",) if spec.shipped and profile == "laptop" else ()
        return (*shipped, "joint") if spec.universal else ()
    return ("",) if profile == "paper" else ("+".join(spec.shortcuts),)


def _on_triplets_if_needed(run: Run) -> Run:
    """An ASTE run whose domain has no training quads can still learn from the `aste2` files."""
    if run.data_name or not obstacle(run):
        return run
    fallback = Run(run.method, "aste", run.domain, run.profile, run.seed, f"{run.setting}+aste2-train")
    return run if obstacle(fallback) else fallback
