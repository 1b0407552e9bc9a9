"""The state of a training after its last whole epoch, from which it goes on after a kill."""

import hashlib
import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from roast_absa.files import replacing
from roast_absa.methods import backbones, registry
from roast_absa.methods.devices import device
from roast_absa.methods.settings import LOOP_VERSION
from roast_absa.reviews import Review

if TYPE_CHECKING:
    from roast_absa.methods.base import Method


class Progress:
    """A file that holds one training's state. What another training left there is not used."""

    def __init__(self, path: Path, method: "Method[Any]", reviews: Sequence[Review]) -> None:
        """`method` has its network as it is before the first step."""
        settings = method.settings
        versions = LOOP_VERSION, registry.spec(settings.method).version, backbones.revision(settings.backbone)
        start = [float(parameter.detach().sum()) for parameter in method.network.parameters()]
        described = ascii((settings, versions, device().type, [f"{x:.3g}" for x in start], reviews))
        self.path, self._identity = path, hashlib.sha256(described.encode()).hexdigest()

    def save(self, state: dict[str, Any]) -> None:
        """Store the state with torch's random generators, whole or not at all."""
        generators = {"cpu": torch.get_rng_state()}
        if device().type == "cuda":
            generators["cuda"] = torch.cuda.get_rng_state()
        with replacing(self.path) as new:
            torch.save({"identity": self._identity, "generators": generators, "state": state}, new)

    def restore(self) -> dict[str, Any] | None:
        """What `save` stored for this very training, if anything. Torch's generators are set as they were."""
        try:
            stored = torch.load(self.path, map_location="cpu", weights_only=True)
        except (FileNotFoundError, EOFError, RuntimeError, pickle.UnpicklingError):
            return None  # A damaged file costs only the epochs that it held.
        if stored["identity"] != self._identity:
            return None
        torch.set_rng_state(stored["generators"]["cpu"])
        if device().type == "cuda":
            torch.cuda.set_rng_state(stored["generators"]["cuda"])
        state: dict[str, Any] = stored["state"]
        return state
