"""All that the rest of the project knows about a method. Importing this does not import torch."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from roast_absa.methods.backbones import BERT, MINILM_3
from roast_absa.reviews import Task

#: Values for the fields of `Settings`. Its `options` are merged with earlier ones, name by name.
Recipe = Mapping[str, Any]

#: What the baselines on BERT have in common, under the paper profile and under the laptop profile.
FULL_ENCODER: dict[str, Any] = {"backbone": BERT, "weight_decay": 0.01, "checkpoint": "dev"}
SMALL_ENCODER: dict[str, Any] = {
    "backbone": MINILM_3,
    "learning_rate": 1e-4,
    "checkpoint": "last",
    "options": {"frozen_embeddings": True},
}


@dataclass(frozen=True)
class Spec:
    """A method's names, tasks and settings, and how the grid and the tables treat it."""

    #: Its name in commands and records, and its name in tables.
    name: str
    label: str
    #: Its subclass of `Method`, or "module:Class" so that torch is imported only when the class is needed.
    implementation: type[Any] | str
    tasks: tuple[Task, ...]
    #: By profile. Each states what it changes in the one before: `laptop` in `paper`, `quick` in `laptop`.
    recipes: Mapping[str, Recipe]
    #: The values of the options that no recipe sets. They belong here, where a record's key sees them.
    options: Mapping[str, Any] = field(default_factory=dict)
    #: Raise it when a change to the method's code changes its results. That makes its records stale.
    version: int = 1
    #: The notebook that explains it, if it has one.
    notebook: str | None = None

    #: The paper's methods are the baselines, against which ours and a researcher's own are tested.
    origin: Literal["paper", "project", "extension"] = "extension"
    #: Settings that only this method has, each a cheaper way to train it than the paper profile's.
    shortcuts: Mapping[str, Recipe] = field(default_factory=dict)
    #: The grid leaves it out of Hindi and Telugu, unless both it and the domain are named.
    english_only: bool = False
    #: One model, trained on quads, serves every task and several domains, and is also tested on the others.
    universal: bool = False
    #: The folder of a trained model that comes with the package.
    shipped: Path | None = None
    #: The name and label of its row in Table 11, where the paper times several methods as one.
    timed_as: tuple[str, str] | None = None
    #: How tables name the options that set the network's size, such as {"layers": "{} layers"}.
    sizes: Mapping[str, str] = field(default_factory=dict)
    #: Whether its original came with the scorer that `generative.original_scorer` emulates.
    has_original_scorer: bool = False
    #: An assumption for planning, never a result: the seconds that an H100 takes for one epoch of the
    #: paper recipe on 1,000 reviews. docs/performance.md derives those of the package's methods.
    assumed_gpu_seconds: float | None = None

    def method_class(self) -> Any:
        """The subclass of `Method`."""
        found = self.implementation
        return pkgutil.resolve_name(found) if isinstance(found, str) else found
