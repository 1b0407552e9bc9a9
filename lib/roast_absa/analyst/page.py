"""One self-contained page for exploring the opinions in many reviews."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from roast_absa.display import pages
from roast_absa.display.highlight import LOOKS, pieces
from roast_absa.reviews import Review

_REVIEWS_PER_BLOCK = 500


def write(path: Path, reviews: Iterable[tuple[Review, str]], title: str) -> None:
    """Stream reviews, each with its flag or "", into the page. Its script counts and draws them."""
    pages.stream("analyst/templates/opinions.html", path, title=title, looks=LOOKS, blocks=_blocks(reviews))


def _blocks(reviews: Iterable[tuple[Review, str]]) -> Iterator[list[Any]]:
    records = (_record(review, flag) for review, flag in reviews)
    while block := list(islice(records, _REVIEWS_PER_BLOCK)):
        yield block


def _record(review: Review, flag: str) -> list[Any]:
    """As `readReview` in opinions.js takes it apart. Lists keep the page small."""
    marked = [piece if piece.targets or piece.opinions else piece.text for piece in pieces(review)]
    quads = [
        [quad.target and quad.target.text, quad.opinion and quad.opinion.text, quad.category, quad.polarity]
        for quad in review.quads
    ]
    return [review.id, review.domain or "", flag, marked, quads]
