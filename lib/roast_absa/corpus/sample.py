"""The small model-labelled corpus that comes with the code, for notebooks and tests that need text."""

from roast_absa import files
from roast_absa.errors import check_name
from roast_absa.formats import jsonl
from roast_absa.reviews import Review

DOMAINS = ("phones_eng", "hotels", "phones_hindi", "movies_telugu")
FOLDER = files.BUNDLE / "data" / "sample"

# Splits go by position in each ten reviews of a file, so adding a review at the end moves no other.
_PLACES = {"train": range(7), "dev": range(7, 8), "test": range(8, 10)}
SPLITS = tuple(_PLACES)


def load(domain: str | None = None, split: str | None = None) -> list[Review]:
    """The sample's reviews, in file order. Leave out `domain` or `split` to get all of them."""
    domains, splits = DOMAINS if domain is None else (domain,), SPLITS if split is None else (split,)
    check_name("sample domain", domains[0], DOMAINS)
    check_name("sample split", splits[0], SPLITS)
    return [
        review
        for name in domains
        for position, review in enumerate(jsonl.read(FOLDER / f"{name}.jsonl"))
        if split is None or position % 10 in _PLACES[split]
    ]
