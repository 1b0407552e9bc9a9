"""Train the shipped general model: `python -m roast_absa.general.build [FOLDER]`.

It starts from the corpus model, and learns the general labels together with DMASTE's, which have a style of
their own. Scores are then calibrated on reviews that were held out.
"""

import random
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from roast_absa import languages, methods
from roast_absa.corpus import dmaste
from roast_absa.general import labels, variations
from roast_absa.methods.recipes import recipe
from roast_absa.reviews import Review, identity, unseen

OPTIONS = {"styles": [dmaste.STYLE], "emoji": True, "target_spacing": 4}
#: How often training sees each review with general labels, and each of DMASTE's.
_PASSES, _DMASTE_PASSES = 5, 2
#: The shares of reviews that also appear cropped, and that appear without capitals and stops.
_CROPPED, _HASTY = 0.3, 0.12
#: In each pass, so many reviews are made of so many short ones.
_JOINED = {2: 60, 4: 30, 10: 12, 25: 8}
_SHORT_WORDS = 10
#: Real and written reviews that are kept for calibration.
_HELD_REAL, _HELD_WRITTEN = 130, 100
#: Chosen on half of the dev reviews. F1 is flat around it, and a higher one misses more complaints.
_THRESHOLD = 0.25
_CARD = {
    "started from": "the corpus model",
    "data": "reviews of ROAST (Chebolu et al., Apache-2.0), of DMASTE (Xu et al., MIT) and by a model, all "
    "model-labelled with the general categories; and DMASTE's training sets, labelled by its annotators",
    "note": "the count of training reviews includes each repeat and variation",
}


def training_reviews() -> tuple[list[Review], list[Review]]:
    """All passes over the data as one list, each with variations of its own; and the reviews held out."""
    rng, files = random.Random(0), labels.read_folder(labels.WRITTEN)
    real, written = labels.real(), _outside_suite([review for file in files.values() for review in file])
    held = rng.sample(real, _HELD_REAL) + rng.sample(written, _HELD_WRITTEN)
    real, written, triplets = (unseen(source, held) for source in (real, written, _dmaste("train")))
    reviews = triplets * _DMASTE_PASSES
    # An implicit target could take its name from a neighbour, so only reviews that name theirs are joined.
    short = [
        review
        for review in written
        if len(review.text.split()) <= _SHORT_WORDS and all(quad.target for quad in review.quads)
    ]
    for _ in range(_PASSES):
        joined = [variations.joined(rng.sample(short, size)) for size, n in _JOINED.items() for _ in range(n)]
        one_pass = real + written + _crops(real, rng) + joined
        reviews += [variations.hasty(review) if rng.random() < _HASTY else review for review in one_pass]
    return _outside_suite(reviews), held


def train(reviews: Sequence[Review], out: Path) -> None:
    """Train from the corpus model, and save the result without calibration."""
    settings = recipe("span-pair", "laptop")
    settings = replace(settings, epochs=1, options=settings.options | OPTIONS)
    methods.create(settings).fit(reviews, init=methods.SHIPPED).save(out, standalone=False)


def calibrate(held: Sequence[Review], trained: Path, out: Path) -> None:
    """Calibrate a saved model in both its styles, and save it in `out` with what it says of itself."""
    model = methods.load(trained)
    model.state |= {"tolerant": True, "calibration": {}, "languages": [languages.ENGLISH], "card": _CARD}
    model.tune([*held, *_dmaste("dev")[::2]])
    model.state["calibration"]["aste"]["threshold"] = _THRESHOLD
    model.save(out, standalone=False)


def main(out: Path) -> None:
    reviews, held = training_reviews()
    with TemporaryDirectory() as scratch:
        train(reviews, Path(scratch))
        calibrate(held, Path(scratch), out)


def _dmaste(split: str) -> list[Review]:
    return [review for domain in dmaste.TRAINING_DOMAINS for review in dmaste.load(domain, split)]


def _crops(reviews: Sequence[Review], rng: random.Random) -> list[Review]:
    return [variations.crop(review, rng) for review in reviews if rng.random() < _CROPPED]


def _outside_suite(reviews: Sequence[Review]) -> list[Review]:
    """Without the reviews that have the words of a case of the behaviour suite."""
    cases = {_words(case) for file in labels.read_folder(labels.BEHAVIOUR).values() for case in file}
    return [review for review in reviews if _words(review) not in cases]


def _words(review: Review) -> str:
    return identity(variations.hasty(review).text)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else methods.GENERAL)
