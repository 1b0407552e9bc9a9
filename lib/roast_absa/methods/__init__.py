"""Creating and loading methods. Importing this does not import torch; creating or loading one does."""

import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roast_absa.methods import registry
from roast_absa.methods.settings import Settings, read_description
from roast_absa.methods.span_pair import GENERAL, MULTILINGUAL, SHIPPED
from roast_absa.methods.spec import Spec

if TYPE_CHECKING:
    from roast_absa.methods.base import Method

__all__ = ["GENERAL", "MULTILINGUAL", "SHIPPED", "Spec", "create", "load"]

# transformers would greet every notebook with advice to install widgets that nothing here uses.
warnings.filterwarnings("ignore", "IProgress not found")
# Unless told so before it is imported, ONNX Runtime reports its use to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def create(settings: Settings) -> "Method[Any]":
    """An untrained method."""
    method: Method[Any] = registry.spec(settings.method).method_class()(settings)
    return method


def load(folder: Path | str = SHIPPED) -> "Method[Any]":
    """A method saved by `Method.save`; by default the shipped model of the corpus."""
    name = read_description(Path(folder))["settings"]["method"]
    method: Method[Any] = registry.spec(name).method_class().load(Path(folder))
    return method
