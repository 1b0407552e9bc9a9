"""The corpus as its authors released it: its pinned files, where they are, and the reviews in them."""

import csv
import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from platformdirs import user_cache_path

from roast_absa.corpus.domains import DOMAINS
from roast_absa.corpus.domains import ENGLISH as ENGLISH  # The domains that `load` takes, in English.
from roast_absa.errors import RoastError, check_name
from roast_absa.files import BUNDLE, home
from roast_absa.formats import asqp, aste
from roast_absa.reviews import Review

SPLITS = ("train", "dev", "test")

#: The domains of each view. `oats` is the earlier, sentence-level corpus that Table 10 compares with.
VIEWS = dict.fromkeys(("quads", "tuples", "aste2"), tuple(DOMAINS)) | {
    "oats": tuple(name for name, domain in DOMAINS.items() if domain.in_oats)
}
_READERS: dict[str, Callable[[Path], list[Review]]] = {
    "quads": asqp.read,
    "tuples": asqp.read_tuples,
    "aste2": aste.read,
    "oats": asqp.read,
}


def root() -> Path:
    """The folder that holds, or will hold, `ROAST-ABSA/` and `OATS-ABSA/`."""
    if chosen := os.environ.get("ROAST_DATA"):
        return Path(chosen).expanduser()
    if not (BUNDLE / "pyproject.toml").is_file():
        return user_cache_path("roast-absa", appauthor=False)
    own, checkout = home() / "data" / "downloads", BUNDLE / "data" / "downloads"
    return checkout if checkout.is_dir() and not own.is_dir() else own


def relative_path(domain: str, split: str, view: str = "quads") -> Path:
    """Where a file lies below `root()`."""
    check_name("view", view, tuple(VIEWS))
    check_name("domain", domain, VIEWS[view])
    check_name("split", split, SPLITS)
    if view == "oats":
        return Path("OATS-ABSA", "data", domain, "quads", f"{split}.txt")
    return Path("ROAST-ABSA", "ROAST_Data", DOMAINS[domain].language, domain, view, f"{split}.txt")


def path(domain: str, split: str, view: str = "quads") -> Path:
    return root() / relative_path(domain, split, view)


def has(domain: str, split: str, view: str = "quads") -> bool:
    return path(domain, split, view).is_file()


def load(domain: str, split: str, view: str = "quads") -> list[Review]:
    """The reviews of one file, in its order."""
    source = path(domain, split, view)
    if not source.is_file():
        raise RoastError(
            f"The corpus file {source} is missing. Run `roast download`, "
            "or set ROAST_DATA to a folder that holds ROAST-ABSA/ and OATS-ABSA/."
        )
    reviews = _READERS[view](source)
    return [
        replace(review, id=review_id(domain, split, view, number), domain=domain)
        for number, review in enumerate(reviews, 1)
    ]


def review_id(domain: str, split: str, view: str, number: int) -> str:
    """The id of a file's n-th review, unique in the corpus: `hotels-test-7`, `hotels-aste2-test-7`."""
    return f"{domain}-{split}-{number}" if view == "quads" else f"{domain}-{view}-{split}-{number}"


@dataclass(frozen=True)
class Pin:
    """One file of a GitHub repository at one commit."""

    repository: str
    commit: str
    path: str
    git_blob_sha1: str

    @property
    def relative_path(self) -> Path:
        """Where the file lies below the corpus folder."""
        return Path(self.repository.split("/")[1], self.path)


def pins() -> list[Pin]:
    with (BUNDLE / "data" / "manifest.csv").open(encoding="utf-8", newline="") as rows:
        return [Pin(**row) for row in csv.DictReader(rows)]


def blob_hash(path: Path) -> str:
    """The hash that git gives a file's content."""
    content = path.read_bytes()
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()
