"""What decides a training run, what the run reports, and the file that describes a saved model."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from roast_absa.errors import InputError, RoastError
from roast_absa.reviews import Task

#: Raise it when a change to the shared training loop changes results. That makes every record stale.
LOOP_VERSION = 1
#: Format 1 has no checksums, and is otherwise the same.
MODEL_FORMAT = 2
DESCRIPTION_FILE, WEIGHTS_FILE, BACKBONE_FOLDER = "model.json", "weights.safetensors", "backbone"
_CHANGED = "damaged or edited since the model was saved, as its checksum shows. Restore it from a copy."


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


def write_description(folder: Path, settings: Settings, training: Training, state: dict[str, Any]) -> None:
    """Describe the model in a folder, with checksums of the files there and of the description itself."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    description = {
        "format": MODEL_FORMAT,
        "settings": asdict(settings),
        "training": asdict(training),
        "state": state,
        "files": {path.relative_to(folder).as_posix(): _file_checksum(path) for path in files},
    }
    text = json.dumps(description | {"checksum": _own_checksum(description)}, indent=1)
    (folder / DESCRIPTION_FILE).write_bytes(f"{text}\n".encode())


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
    if (format := description["format"]) not in range(1, MODEL_FORMAT + 1):
        problem = f"model format {format} needs a newer release; this one reads up to {MODEL_FORMAT}"
        raise InputError(path, None, problem)
    stored = description.pop("checksum", None)
    if (stored or format > 1) and stored != _own_checksum(description):
        advice = "To rename categories, rename them in the labels and train again."
        raise InputError(path, None, f"{_CHANGED} {advice}")
    return description


def check_files(folder: Path) -> None:
    """Refuse a saved model that has lost a file, or whose files differ from those that were saved.

    The copy of the base checkpoint may be left out as a whole, since the hub has it too.
    """
    for name, checksum in read_description(folder).get("files", {}).items():
        path = folder / name
        if path.parent.is_dir() and not path.is_file():
            raise InputError(path, None, "missing from the saved model. Copy the whole folder again.")
        if path.is_file() and _file_checksum(path) != checksum:
            raise InputError(path, None, _CHANGED)


def _file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _own_checksum(description: dict[str, Any]) -> str:
    """Of the values and their order, so that other indentation or line ends do no harm."""
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()
