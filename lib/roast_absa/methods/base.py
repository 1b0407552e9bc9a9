"""The interface of a method: fit, predict, save, load."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from roast_absa.errors import InputError, RoastError
from roast_absa.files import replacing
from roast_absa.methods.backbones import copy_checkpoint
from roast_absa.methods.card import model_card
from roast_absa.methods.devices import device
from roast_absa.methods.progress import Progress
from roast_absa.methods.recipes import completed
from roast_absa.methods.settings import (
    BACKBONE_FOLDER,
    DESCRIPTION_FILE,
    WEIGHTS_FILE,
    Settings,
    Training,
    check_files,
    read_description,
    write_description,
)
from roast_absa.methods.training import train
from roast_absa.reviews import Review, Task, unseen
from roast_absa.writing_systems import shares

Example = TypeVar("Example")
#: A script counts as learnt if it makes up this share of the training text.
_SCRIPT_SHARE = 0.05


class Method(ABC, Generic[Example]):
    """A subclass says how it sees reviews, what its loss is and how it decodes; the rest is shared."""

    #: Holds the pretrained part as its attribute `backbone`; everything else trains at the head's rate.
    network: nn.Module
    #: Adam's epsilon, and whether it corrects its bias: some originals use a variant that does not.
    adam_epsilon = 1e-8
    adam_bias_correction = True
    #: Replaces the threshold of a method that returns the quads whose score passes one.
    min_score: float | None = None

    def __init__(self, settings: Settings) -> None:
        self.settings = completed(settings)
        self.training = Training()
        #: What was learnt besides weights, as JSON values: label lists, limits, thresholds.
        self.state: dict[str, Any] = {}
        #: The time of the epochs that `fit` took over from an earlier, unfinished training.
        self.resumed_seconds = 0.0
        self._base: Path | None = None

    def survey(self, reviews: Sequence[Review]) -> dict[str, Any]:
        """The `state` that `build` needs, read from the training data."""
        return {}

    @abstractmethod
    def build(self) -> nn.Module:
        """A new network for `settings` and `state`."""

    @abstractmethod
    def examples(self, reviews: Sequence[Review]) -> list[Example]:
        """What batches are made of. Counts in `training.inexpressible` the gold that it must leave out."""

    @abstractmethod
    def length(self, example: Example) -> int:
        """The size by which examples are grouped."""

    @abstractmethod
    def losses(self, batch: Sequence[Example]) -> Iterator[Tensor]:
        """Parts that sum to the batch's loss. Each is back-propagated before the next is asked for."""

    @abstractmethod
    def extract(self, reviews: Sequence[Review], task: Task) -> list[Review]:
        """The reviews, which come without labels, with their quads and perhaps with a domain."""

    def epoch_examples(self, examples: list[Example], epoch: int) -> list[Example]:
        """The examples of one epoch, equally many each time. A method that samples overrides this."""
        return examples

    def decays(self, name: str, parameter: Tensor) -> bool:
        """Whether weight decay applies to a parameter."""
        return parameter.ndim > 1

    def tune(self, dev: Sequence[Review]) -> None:
        """Choose decoding settings after training, on dev reviews that are not in train; maybe none."""

    def knows_words(self, text: str) -> bool:
        """Whether its vocabulary holds each word of a text whole, as far as it can tell."""
        return True

    def fit(
        self,
        reviews: Sequence[Review],
        dev: Sequence[Review] = (),
        init: Path | None = None,
        progress: Path | None = None,
        say: Callable[[str], object] = lambda message: None,
    ) -> Self:
        """Train on `reviews`, starting from the backbone or from the model saved in `init`.

        The file `progress` is written after each epoch. If it was left by the same training, this one goes on
        from there, to the result that it would have had, and `say` is told. The caller deletes the file once
        the result is safe.
        """
        if not any(review.quads for review in reviews):
            raise RoastError("The training data has no labelled opinions.")
        torch.manual_seed(self.settings.seed)
        gold = sum(len(review.keys(self.settings.task)) for review in reviews)
        self.training = Training(reviews=len(reviews), gold=gold)
        scripts = shares(" ".join(review.text for review in reviews))
        self.state = self.survey(reviews)
        self.state["scripts"] = sorted(name for name, share in scripts.items() if share >= _SCRIPT_SHARE)
        if init is not None:
            self._find_base(init)
        with self._using_base():
            self.network = self.build().to(device())
        if init is not None:
            self.inherit(type(self).load(init))
        dev = unseen(dev, reviews)
        train(
            self,
            self.examples(reviews),
            dev,
            Progress(progress, self, [*reviews, *dev], say) if progress else None,
        )
        self.tune(dev)
        return self

    def inherit(self, parent: Self) -> None:
        """Start from another model's backbone. Heads depend on the labels, so by default they start anew."""
        self.network.get_submodule("backbone").load_state_dict(
            parent.network.get_submodule("backbone").state_dict()
        )

    def predict(self, reviews: Sequence[Review], task: Task | None = None) -> list[Review]:
        """The reviews, in order, with predicted quads in place of any labels they had."""
        task = task or self.settings.task
        if self.settings.task not in ("roast", task):
            raise RoastError(f"This model was trained for {self.settings.task}, so it cannot do {task}.")
        blank = [replace(review, quads=(), tuples=()) for review in reviews]
        self.network.eval()
        with torch.inference_mode():
            found = self.extract(blank, task) if blank else []
        return [
            replace(review, quads=tuple({q.key(task): q.project(task) for q in review.quads}.values()))
            for review in found
        ]

    def save(self, folder: Path | str, *, standalone: bool = True) -> None:
        """Write safetensors, JSON and a model card. Replaces an earlier model, and nothing else.

        A standalone folder includes the base checkpoint, so that it loads without the hub.
        """
        folder = Path(folder)
        check_destination(folder)
        try:
            with replacing(folder) as new:
                self._write(new, standalone)
        except (OSError, SafetensorError) as error:
            reason = getattr(error, "strerror", None) or error
            raise RoastError(f"Cannot save the model in {folder}: {reason}.") from error

    def _write(self, folder: Path, standalone: bool) -> None:
        folder.mkdir()
        with self._using_base():
            self.save_weights(folder / WEIGHTS_FILE)
            if standalone:
                copy_checkpoint(self.settings.backbone, folder / BACKBONE_FOLDER)
        write_description(folder, self.settings, self.training, self.state)
        # The card comes after the checksums, since its owner may add to it.
        (folder / "README.md").write_text(model_card(self.settings, self.training, self.state), "utf-8")
        for path in folder.rglob("*.safetensors"):
            shutil.copymode(folder / DESCRIPTION_FILE, path)  # safetensors makes its files private.

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The model that `save` wrote."""
        description = read_description(folder)
        method = cls(Settings(**description["settings"]))
        method.training, method.state = Training(**description["training"]), description["state"]
        method._find_base(folder)
        try:
            with method._using_base():
                method.load_weights(folder / WEIGHTS_FILE)
        except SafetensorError as error:
            raise InputError(folder / WEIGHTS_FILE, None, f"damaged weights ({error})") from error
        return method

    def save_weights(self, path: Path) -> None:
        """Store the network."""
        save_model(self.network, str(path))

    def load_weights(self, path: Path) -> None:
        """Set `network` from what `save_weights` stored."""
        self.network = self.build().to(device())
        load_model(self.network, path)

    def _find_base(self, folder: Path) -> None:
        check_files(folder)
        if read_description(folder)["settings"]["backbone"] == self.settings.backbone:
            self._base = folder.resolve() / BACKBONE_FOLDER

    @contextmanager
    def _using_base(self) -> Iterator[None]:
        """Take the base checkpoint from the saved model that this one came from, if that has it."""
        settings = self.settings
        if self._base and self._base.is_dir():
            self.settings = replace(settings, backbone=str(self._base))
        try:
            yield
        finally:
            self.settings = settings


def check_destination(folder: Path) -> None:
    """Refuse a place where saving a model would destroy anything but an earlier model."""
    if not folder.exists():
        return
    ours = {DESCRIPTION_FILE, WEIGHTS_FILE, "README.md"}
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else None
    if names not in (set(), ours, ours | {BACKBONE_FOLDER}):
        raise RoastError(f"{folder} holds something other than a saved model. Choose a new or empty folder.")
