"""What decides a training run, what the run reports, and the file that describes a saved model."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from roast_absa.errors import InputError, RoastError
from roast_absa.reviews import Task

#: Raise it when a change to the shared training loop changes results. That makes every record stale.
LOOP_VERSION = 1
MODEL_FORMAT = 1
DESCRIPTION_FILE = "model.json"


@dataclass(frozen=True)
class Settings:
    """Everything that can change a trained model, apart from its data. Its spec holds the values."""

    method: str
    task: Task
    backbone: str
    epochs: int
    batch_size: int
    learning_rate: float
    #: For parameters that the backbone does not bring; None uses `learning_rate`.
    head_learning_rate: float | None = None
    #: A share of all steps if below 1, else a number of steps.
    warmup: float = 0
    schedule: Literal["linear", "constant"] = "linear"
    weight_decay: float = 0
    clip: float | None = 1.0
    #: Keep the last epoch, or the one with the best F1 on dev reviews that are not in train.
    checkpoint: Literal["last", "dev"] = "last"
    seed: int = 0
    #: Choices that only this method has.
    options: dict[str, Any] = field(default_factory=dict)


@dataclass
class Training:
    """Measurements of one `fit`."""

    device: str = ""
    reviews: int = 0
    #: Distinct gold tuples in the training data, and those of them that the method cannot express.
    gold: int = 0
    inexpressible: int = 0
    losses: list[float] = field(default_factory=list)
    epoch_seconds: list[float] = field(default_factory=list)
    #: Processor time of each epoch, over all threads. Unlike wall time it leaves out other programs.
    epoch_cpu_seconds: list[float] = field(default_factory=list)
    dev_f1: list[float] = field(default_factory=list)
    chosen_epoch: int = 0
    peak_gib: float = 0
    on_gpu: bool = False


def read_description(folder: Path) -> dict[str, Any]:
    """The settings, training measurements and labels of a saved model."""
    path = folder / DESCRIPTION_FILE
    if not path.is_file():
        raise RoastError(f"{folder} is not a saved model: it has no {DESCRIPTION_FILE}.")
    try:
        description: dict[str, Any] = json.loads(path.read_bytes())
    except ValueError as error:
        raise InputError(path, getattr(error, "lineno", None), f"not valid JSON ({error})") from error
    if not isinstance(description, dict) or not {"format", "settings", "state"} <= description.keys():
        raise InputError(path, None, "does not describe a ROAST model")
    if description["format"] != MODEL_FORMAT:
        problem = f"model format {description['format']} needs a newer release; this one reads {MODEL_FORMAT}"
        raise InputError(path, None, problem)
    return description
