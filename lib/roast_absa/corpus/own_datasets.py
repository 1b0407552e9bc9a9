"""The user's own datasets: `data/datasets/<language>/<name>/{train,dev,test}.jsonl`."""

from dataclasses import replace
from pathlib import Path

from roast_absa.corpus.domains import DOMAINS, JOINT
from roast_absa.errors import RoastError
from roast_absa.files import home
from roast_absa.formats import jsonl
from roast_absa.reviews import Review


def folders() -> dict[str, Path]:
    """Each dataset's folder, by the name that it has as a domain."""
    found: dict[str, Path] = {}
    for folder in sorted((home() / "data" / "datasets").glob("[!.]*/[!.]*/")):
        if folder.name in (*found, *DOMAINS, JOINT):
            raise RoastError(f"Rename {folder}: there is a domain {folder.name!r} already.")
        found[folder.name] = folder
    return found


def is_english(name: str) -> bool:
    """Whether there is such a dataset, and in the folder for English."""
    return name in folders() and folders()[name].parent.name.casefold() == "english"


def path(name: str, split: str) -> Path:
    return folders()[name] / f"{split}.jsonl"


def load(name: str, split: str) -> list[Review]:
    """The reviews of one split."""
    if not path(name, split).is_file():
        raise RoastError(f"{path(name, split)} is missing: a dataset has train, dev and test.")
    return [replace(review, domain=name) for review in jsonl.read(path(name, split))]
