"""A run: one method, task, domain, profile and seed, under optional named settings."""

from dataclasses import dataclass, replace
from pathlib import Path

from roast_absa.corpus import own_datasets
from roast_absa.corpus.domains import DOMAINS, ENGLISH, JOINT
from roast_absa.errors import RoastError, check_name
from roast_absa.methods import recipes, registry
from roast_absa.methods.settings import Settings, read_description
from roast_absa.methods.spec import Spec
from roast_absa.reviews import TASKS, Task
from roast_absa.wording import listed


@dataclass(frozen=True)
class DataSetting:
    """A named choice of the data that a run reads."""

    #: Its name in a table's row, and what that means.
    label: str
    meaning: str
    #: It covers the four English domains with one model.
    joint: bool = False
    #: It learns from the release's word-index triplets.
    triplets: bool = False
    #: It is tested on the release's test file of quads.
    official: bool = True
    #: Raise it when `data.load` prepares other reviews for this setting. That makes its records stale.
    version: int = 1


#: A run has at most one of these. It may add `short` and its method's shortcuts.
DATA_SETTINGS = {
    "joint": DataSetting(
        "joint",
        "one model trained on all four English domains, so on more data than the paper's.",
        joint=True,
    ),
    "shipped": DataSetting(
        "shipped, joint",
        "the packaged corpus model, trained on four English domains.",
        joint=True,
    ),
    "aste2-train": DataSetting(
        "aste2-train",
        "trained on the aste2 reviews outside dev and test, and tested on the official test set.",
        triplets=True,
        version=2,
    ),
    "aste2": DataSetting(
        "aste2",
        "trained and tested on the release's aste2 files: another split, no implicit phrases.",
        triplets=True,
        official=False,
    ),
    "resplit": DataSetting(
        "resplit", "trained and tested on a new split that keeps copies of a review together.", official=False
    ),
}
_USUAL_DATA = DataSetting("", "")


def setting_names() -> list[str]:
    """Every name that a run's `setting` may hold."""
    shortcuts = (name for spec in registry.specs().values() for name in spec.shortcuts)
    return list(dict.fromkeys([*DATA_SETTINGS, recipes.SHORT, *shortcuts]))


@dataclass(frozen=True, order=True)
class Run:
    """The parameters of a method's notebook. Two spellings of the same work compare equal."""

    method: str
    task: Task
    domain: str
    profile: str = "quick"
    seed: int = 0
    #: Names from `setting_names`, joined by "+".
    setting: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "setting", "+".join(sorted(self.variants)))
        if self.data.joint:
            object.__setattr__(self, "domain", JOINT)
        if self.serves_all_tasks and self.task in TASKS:
            object.__setattr__(self, "task", "roast")

    @property
    def spec(self) -> Spec:
        return registry.spec(self.method)

    @property
    def variants(self) -> set[str]:
        """The names in `setting`."""
        return set(self.setting.split("+")) - {""}

    @property
    def data_name(self) -> str:
        """The setting that chooses the data; empty for a domain's own official split."""
        return min(self.variants & DATA_SETTINGS.keys(), default="")

    @property
    def data(self) -> DataSetting:
        return DATA_SETTINGS.get(self.data_name, _USUAL_DATA)

    @property
    def shortcuts(self) -> list[str]:
        """The method's cheaper ways of training that this run takes."""
        return [name for name in self.spec.shortcuts if name in self.variants]

    @property
    def shipped(self) -> Path | None:
        """The folder of the trained model that the run only tests, if it is such a run."""
        return self.spec.shipped if "shipped" in self.variants else None

    @property
    def serves_all_tasks(self) -> bool:
        """Whether one model, trained on quads, is tested on all three tasks."""
        spec = registry.find(self.method)  # A record may name a method that is no longer here.
        return spec is not None and spec.universal and not self.data.triplets

    @property
    def tasks(self) -> tuple[Task, ...]:
        """The tasks that the run is tested on in its own domains."""
        return TASKS if self.serves_all_tasks else (self.task,)

    @property
    def own_dataset(self) -> bool:
        """Whether the domain is one of the user's rather than the paper's."""
        return self.domain not in (JOINT, *DOMAINS)

    @property
    def english(self) -> bool:
        """Whether the run takes an English backbone rather than a multilingual one."""
        return self.domain in (JOINT, *ENGLISH) or (self.own_dataset and own_datasets.is_english(self.domain))

    @property
    def name(self) -> str:
        """Names the run's files."""
        parts = (self.method, self.task, self.domain, self.profile, self.setting, f"seed{self.seed}")
        return ".".join(part for part in parts if part)

    def recipe(self) -> Settings:
        """What the model is trained with. Raises `RoastError` for a run that makes no sense."""
        self.check()
        if self.shipped:
            return recipes.completed(Settings(**read_description(self.shipped)["settings"]))
        variant = "+".join(sorted(self.variants - DATA_SETTINGS.keys()))
        settings = recipes.recipe(self.method, self.profile, self.task, english=self.english, variant=variant)
        return replace(settings, seed=self.seed)

    def check(self) -> None:
        """Raise `RoastError` unless the names are known and go together."""
        check_name("task", self.task, TASKS)
        check_name("profile", self.profile, recipes.PROFILES)
        for name in self.variants:
            check_name("setting", name, setting_names())
        if not self.data.joint:
            check_name("domain", self.domain, (*DOMAINS, *own_datasets.folders()))
        if conflict := self.conflict():
            raise RoastError(conflict)

    def conflict(self) -> str | None:
        """Why the run's parts do not go together, if they do not."""
        data = sorted(self.variants & DATA_SETTINGS.keys())
        if self.task not in self.spec.tasks:
            return f"{self.method} does {listed(self.spec.tasks)}, not {self.task}."
        if len(data) > 1:
            return f"The settings {listed(data)} each choose the data, so they cannot be combined."
        for name in sorted(self.variants):
            if not _takes(self.spec, name):
                takers = (spec.name for spec in registry.specs().values() if _takes(spec, name))
                return f"The setting {name} is only for {listed(takers)}."
        if data and self.own_dataset:
            return f"The setting {data[0]} is only for the paper's domains."
        if self.data.triplets and self.task != "aste":
            return f"The setting {data[0]} is only for task aste."
        if data and not self.data.joint and self.profile == "quick":
            return f"The setting {data[0]} needs the real corpus: choose the laptop or paper profile."
        if self.shipped and (self.setting != "shipped" or self.seed):
            return "The shipped model is already trained: it takes no seed and no other setting."
        return None


def _takes(spec: Spec, setting: str) -> bool:
    if setting == "shipped":
        return spec.shipped is not None
    if setting in DATA_SETTINGS:
        return spec.universal or not DATA_SETTINGS[setting].joint
    return setting in (recipes.SHORT, *spec.shortcuts)
