"""Folders of BRAT standoff files: `x.txt` holds a review and `x.ann` its annotations."""

from roast_absa.formats.brat.reading import Faults, detect, read, read_folder
from roast_absa.formats.brat.writing import losses, write

__all__ = ["Faults", "detect", "losses", "read", "read_folder", "write"]
