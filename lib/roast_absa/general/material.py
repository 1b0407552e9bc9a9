"""What the general models and their teacher are trained on, and what is held out to calibrate them."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from roast_absa.corpus import dmaste, release
from roast_absa.general import labels, variations
from roast_absa.reviews import Review, identity, unseen

#: ROAST's Hindi reviews are the only real ones that are not English. They keep their manner as a style.
HINDI_STYLE = "roast-hindi"

#: The shares of reviews that also appear cropped, and that appear without capitals and stops.
_CROPPED, _HASTY = 0.3, 0.12
#: In each pass, so many reviews are made of so many short ones.
_JOINED = {2: 60, 4: 30, 10: 12, 25: 8}
_SHORT_WORDS = 10
#: Real and written reviews that are kept for calibration.
_HELD_REAL, _HELD_WRITTEN = 130, 100

#: All passes over the data as one list, and the reviews that are held out.
Material = tuple[list[Review], list[Review]]


def teacher() -> Material:
    """Three passes over the English reviews that were labelled by the guide."""
    rng = random.Random(0)
    real, written, held = _split(rng, labels.WRITTEN)
    return _without(held, _passes(3, real, written, rng)), held


def english() -> Material:
    """Five passes over those, and two over DMASTE's. The teacher's labels and `HARD` gained it nothing."""
    rng = random.Random(0)
    real, written, held = _split(rng, labels.WRITTEN)
    return _without(held, _passes(5, real, written, rng) + 2 * triplets("train")), held


def multilingual() -> Material:
    """Five passes over the other languages, three over the English ones, and one over the teacher's labels
    and over each corpus's own.
    """
    rng = random.Random(0)
    real, written, held = _split(rng, labels.WRITTEN, labels.HARD)
    reviews = _passes(3, real, written, rng) + _varied(labels.real(labels.TAUGHT), [], rng)
    foreign = _written(labels.LANGUAGES)
    held_foreign = rng.sample(foreign, 2 * _HELD_WRITTEN)
    foreign = unseen(foreign, held_foreign)
    reviews += _passes(5, foreign, [], rng)
    hindi = [
        replace(review, quads=tuple(quad.project("aste") for quad in review.quads), domain=HINDI_STYLE)
        for review in release.load("phones_hindi", "train")
    ]
    return _without(held + held_foreign, reviews + triplets("train") + hindi), held + held_foreign


def triplets(split: str) -> list[Review]:
    """One split of DMASTE's training domains."""
    return [review for domain in dmaste.TRAINING_DOMAINS for review in dmaste.load(domain, split)]


def _split(rng: random.Random, *folders: Path) -> tuple[list[Review], list[Review], list[Review]]:
    """The real and the written reviews to train on, and those of both that are held out."""
    real, written = labels.real(), _written(*folders)
    held = rng.sample(real, _HELD_REAL) + rng.sample(written, _HELD_WRITTEN)
    return unseen(real, held), unseen(written, held), held


def _written(*folders: Path) -> list[Review]:
    paths = sorted((path for folder in folders for path in folder.glob("*.txt")), key=lambda path: path.name)
    return _without([], [review for path in paths for review in labels.read(path)])


def _passes(count: int, long: list[Review], written: list[Review], rng: random.Random) -> list[Review]:
    """Each pass has variations of its own."""
    # An implicit target could take its name from a neighbour, so only reviews that name theirs are joined.
    short = [
        review
        for review in written
        if len(review.text.split()) <= _SHORT_WORDS and all(quad.target for quad in review.quads)
    ]
    sizes = [size for size, times in _JOINED.items() for _ in range(times) if size <= len(short)]
    return [
        review
        for _ in range(count)
        for review in _varied(long, written + [variations.joined(rng.sample(short, n)) for n in sizes], rng)
    ]


def _varied(long: list[Review], others: list[Review], rng: random.Random) -> list[Review]:
    crops = [variations.crop(review, rng) for review in long if rng.random() < _CROPPED]
    return [variations.hasty(r) if rng.random() < _HASTY else r for r in long + others + crops]


def _without(held: Sequence[Review], reviews: Sequence[Review]) -> list[Review]:
    """Without the reviews that have the words of a held one, or of a case of the behaviour suite."""
    cases = [case for file in labels.read_folder(labels.BEHAVIOUR).values() for case in file]
    kept_apart = {_words(review) for review in (*held, *cases)}
    return [review for review in reviews if _words(review) not in kept_apart]


def _words(review: Review) -> str:
    return identity(variations.hasty(review).text)
