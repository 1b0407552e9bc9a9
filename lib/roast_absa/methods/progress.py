"""The state of a training after its last whole epoch, from which it goes on after a kill."""

import hashlib
import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from roast_absa.errors import RoastError
from roast_absa.files import replacing
from roast_absa.methods import backbones, registry
from roast_absa.methods.devices import device
from roast_absa.methods.settings import LOOP_VERSION
from roast_absa.reviews import Review

if TYPE_CHECKING:
    from roast_absa.methods.base import Method


class Progress:
    """A file that holds one training's state. What another training left there is not used."""

    def __init__(
        self, path: Path, method: "Method[Any]", reviews: Sequence[Review], say: Callable[[str], object]
    ) -> None:
        """`method` has its network as it is before the first step."""
        settings = method.settings
        versions = LOOP_VERSION, registry.spec(settings.method).version, backbones.revision(settings.backbone)
        start = [float(parameter.detach().sum()) for parameter in method.network.parameters()]
        described = ascii((settings, versions, device().type, [f"{x:.3g}" for x in start], reviews))
        self._say, self._epochs = say, settings.epochs
        self.path, self._identity = path, hashlib.sha256(described.encode()).hexdigest()

    def save(self, state: dict[str, Any]) -> None:
        """Store the state with torch's random generators, whole or not at all."""
        generators = {"cpu": torch.get_rng_state()}
        if device().type == "cuda":
            generators["cuda"] = torch.cuda.get_rng_state()
        try:
            with replacing(self.path) as new, new.open("wb") as file:
                torch.save({"identity": self._identity, "generators": generators, "state": state}, file)
        except (OSError, RuntimeError) as error:
            # Torch hides a failed write behind an error of its own.
            cause = error if isinstance(error, OSError) else error.__context__
            if not isinstance(cause, OSError):
                raise
            raise RoastError(
                f"Cannot keep the training's progress in {self.path}: {cause.strerror}."
            ) from error

    def restore(self) -> dict[str, Any] | None:
        """What `save` stored for this very training, if anything. Torch's generators are set as they were."""
        try:
            stored = torch.load(self.path, map_location="cpu", weights_only=True)
        except (FileNotFoundError, EOFError, RuntimeError, pickle.UnpicklingError):
            return None  # A damaged file costs only the epochs that it held.
        if stored["identity"] != self._identity:
            self._say(f"Starting afresh: {self.path} is from a training with other labels or settings.")
            return None
        torch.set_rng_state(stored["generators"]["cpu"])
        if device().type == "cuda":
            torch.cuda.set_rng_state(stored["generators"]["cuda"])
        state: dict[str, Any] = stored["state"]
        self._say(f"Resuming after epoch {len(state['log']['losses'])} of {self._epochs}, from {self.path}.")
        return state
