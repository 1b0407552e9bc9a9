"""Labelled reviews to and from files. Each format has a module, and a line in `registry.FORMATS`."""

from roast_absa.formats import brat
from roast_absa.formats.registry import read, write

__all__ = ["brat", "read", "write"]
