"""The reviews in `data/general`, which a model labelled by the guide to the general categories."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from roast_absa.corpus import dmaste, domains, release
from roast_absa.files import BUNDLE
from roast_absa.formats import lines, spelling
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span

FOLDER = BUNDLE / "data" / "general"
REAL, WRITTEN, BEHAVIOUR = FOLDER / "real.jsonl", FOLDER / "written", FOLDER / "behaviour"
TAUGHT, HARD, LANGUAGES = FOLDER / "taught.jsonl", WRITTEN / "hard", WRITTEN / "languages"
CATEGORIES = (
    *("overall", "price", "quality", "performance", "reliability", "ease of use", "features", "appearance"),
    *("size", "comfort", "cleanliness", "taste", "content", "service", "waiting", "delivery", "account"),
    *("location", "safety"),
)


def read(path: Path) -> list[Review]:
    """A file in the guide's format: `text ### target | opinion | category | polarity ;; …`."""
    return [replace(review, id=f"{path.stem}-{review.id}") for review in lines.parsed(path, _review)]


def read_folder(folder: Path) -> dict[str, list[Review]]:
    """The reviews of each such file in a folder, by its name."""
    return {path.stem: read(path) for path in sorted(folder.glob("*.txt"))}


def real(path: Path = REAL) -> list[Review]:
    """Training reviews of ROAST and DMASTE with general labels. The text comes from the corpora."""
    texts = {_hash(review.text): review.text for review in corpus_reviews()}

    def parse(_: str, line: str) -> Review:
        row = json.loads(line)
        if (text := texts.get(row["sha256"])) is None:
            raise ValueError(f"the corpora lack the text of {row['id']}. Run `roast download`.")
        quads = (
            Quad(target and Span.at(text, tuple(target)), category, Span.at(text, tuple(opinion)), polarity)
            for target, opinion, category, polarity in row["opinions"]
        )
        return Review(row["id"], text, tuple(quads))

    return list(lines.parsed(path, parse))


def write_real(reviews: Iterable[Review], path: Path = REAL) -> None:
    """Store labelled training reviews of the corpora as offsets and hashes, without their text."""
    sources = {review.text.strip(): review for review in reversed(corpus_reviews())}

    def line(review: Review) -> str:
        source = sources[review.text.strip()]
        indent = source.text.index(review.text)

        def extent(span: Span | None) -> list[int] | None:
            return [at + indent for at in span.spans[0]] if span else None

        opinions = [[extent(q.target), extent(q.opinion), q.category, q.polarity] for q in review.quads]
        row = {"id": source.id, "sha256": _hash(source.text), "opinions": opinions}
        return json.dumps(row, separators=(",", ":"))

    lines.write(sorted(map(line, reviews)), path)


def corpus_reviews() -> list[Review]:
    """The English training reviews of ROAST and DMASTE."""
    files = [release.load(domain, "train") for domain in domains.ENGLISH]
    files += [dmaste.load(domain, "train") for domain in dmaste.TRAINING_DOMAINS]
    return [review for file in files for review in file]


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _review(id: str, line: str) -> Review:
    text, separator, opinions = (part.strip() for part in line.partition("###"))
    if not separator:
        raise ValueError("expected the review, then ###, then its opinions.")
    return locate(Review(id, text, tuple(_quad(text, one) for one in opinions.split(";;") if one.strip())))


def _quad(text: str, label: str) -> Quad:
    match [field.strip() for field in label.split("|")]:
        case [target, opinion, category, polarity] if target and opinion:
            if category not in CATEGORIES:
                raise ValueError(f"{category!r} is not a general category.")
            for phrase in (opinion,) if target == "-" else (target, opinion):
                if phrase not in text:
                    raise ValueError(f"{phrase!r} is not in the review.")
            named = None if target == "-" else Span(target)
            return Quad(named, category, Span(opinion), spelling.polarity(polarity))
    raise ValueError(f"expected target | opinion | category | polarity, found {label.strip()!r}.")
