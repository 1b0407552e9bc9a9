"""DMASTE (Xu et al. 2023, MIT): Amazon reviews of nine kinds of product, labelled by people with triplets."""

from dataclasses import replace
from pathlib import Path

from roast_absa.corpus import release
from roast_absa.errors import RoastError
from roast_absa.formats import dmaste
from roast_absa.reviews import Review

#: Only these have a training file.
TRAINING_DOMAINS = ("beauty", "electronics", "fashion", "home")
UNSEEN_DOMAINS = ("book", "grocery", "office", "pet", "toy")
#: The domain that its reviews are given, by which a model knows to label in DMASTE's manner.
STYLE = "dmaste"


def splits(domain: str) -> tuple[str, ...]:
    return release.SPLITS if domain in TRAINING_DOMAINS else ("dev", "test")


def relative_path(domain: str, split: str) -> Path:
    """Where a file lies below the corpus folder."""
    return Path("DMASTE", "ia-dataset" if domain == "office" else "dataset", domain, f"{split}.txt")


def load(domain: str, split: str) -> list[Review]:
    """The reviews of one file, in its order, with ids such as `beauty-train-7`."""
    source = release.root() / relative_path(domain, split)
    if not source.is_file():
        raise RoastError(f"The corpus file {source} is missing. Run `roast download`.")
    return [replace(r, id=f"{domain}-{split}-{r.id}", domain=STYLE) for r in dmaste.read(source)]
