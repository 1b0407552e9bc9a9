"""Train a shipped general model: `python -m roast_absa.general.build english|multilingual [FOLDER]`.

Each learns the general labels, and the corpora's own as styles. Its scores are then calibrated on reviews
that were held out. The multilingual one also learns from a larger teacher, whose labels
`… build teacher [FILE]` makes again.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from roast_absa import languages, methods
from roast_absa.corpus import dmaste
from roast_absa.general import labels, material
from roast_absa.methods.recipes import recipe
from roast_absa.methods.settings import Settings
from roast_absa.reviews import Review, unseen

if TYPE_CHECKING:
    from roast_absa.methods.base import Method

_OPTIONS = {"emoji": True, "target_spacing": 4}
#: Chosen on half of the dev reviews. F1 is flat around it, and a higher one misses more complaints.
_THRESHOLD = 0.25
#: The teacher's opinions from this score are kept as labels.
_TAUGHT_SCORE = 0.35
#: The languages that the multilingual encoder was taught, as the identifier names them, and their scripts.
#: Hindi in Latin letters is not one: a few hundred reviews do not teach it praise from complaint.
_LANGUAGES = (
    "ar bg bs ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko "
    "ku lt lv mk mn mr ms my nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"
)
_SCRIPTS = (
    "Arabic Armenian Cyrillic Devanagari Georgian Greek Gujarati Han Hangul Hebrew Hiragana Katakana Latin "
    "Myanmar Thai"
)
_DATA = (
    "reviews of ROAST (Chebolu et al., Apache-2.0), of DMASTE (Xu et al., MIT) and by a model, all "
    "model-labelled with the general categories; and DMASTE's training sets, labelled by its annotators"
)
_NOTE = "the count of training reviews includes each repeat and variation"


def english(out: Path = methods.GENERAL) -> None:
    """It starts from the corpus model."""
    reviews, held = material.english()
    settings = _settings(recipe("span-pair", "laptop"), styles=[dmaste.STYLE])
    model = methods.create(settings).fit(reviews, init=methods.SHIPPED)
    card = {"started from": "the corpus model", "data": _DATA, "note": _NOTE}
    _ship(model, [*held, *material.triplets("dev")[::2]], out, languages=[languages.ENGLISH], card=card)


def multilingual(out: Path = methods.MULTILINGUAL) -> None:
    """It has all twelve layers of its encoder, since the upper ones are the most alike across languages."""
    reviews, held = material.multilingual()
    styles = [dmaste.STYLE, material.HINDI_STYLE]
    settings = _settings(
        recipe("span-pair", "laptop", english=False), styles=styles, closed_up=True, layers=12
    )
    model = methods.create(settings).fit(reviews)
    card = {"data": f"{_DATA}; and ROAST's Hindi training set, labelled by its annotators", "note": _NOTE}
    _ship(model, held, out, languages=_LANGUAGES.split(), scripts=_SCRIPTS.split(), card=card)


def teacher(out: Path = labels.TAUGHT) -> None:
    """A base-size model, too slow to ship, labels the corpora's other training reviews."""
    reviews, held = material.teacher()
    settings = replace(
        _settings(recipe("span-pair", "paper"), closed_up=True), batch_size=8, learning_rate=5e-5
    )
    model = methods.create(settings).fit(reviews)
    _calibrate(model, held)
    model.min_score = _TAUGHT_SCORE
    unlabelled = {review.text: replace(review, domain=None) for review in labels.corpus_reviews()}
    labels.write_real(model.predict(unseen(list(unlabelled.values()), labels.real())), out)


def _settings(settings: Settings, **options: Any) -> Settings:
    return replace(settings, epochs=1, options=settings.options | _OPTIONS | options)


def _ship(trained: "Method[Any]", held: Sequence[Review], out: Path, **state: Any) -> None:
    """Saving rounds the weights, so it is the saved model that is calibrated."""
    with TemporaryDirectory() as scratch:
        trained.save(scratch, standalone=False)
        model = methods.load(Path(scratch))
    model.state |= state
    _calibrate(model, held)
    model.save(out, standalone=False)


def _calibrate(model: "Method[Any]", held: Sequence[Review]) -> None:
    model.state |= {"tolerant": True, "calibration": {}}
    model.tune(held)
    model.state["calibration"]["aste"]["threshold"] = _THRESHOLD


def main() -> None:
    steps = {step.__name__: step for step in (english, multilingual, teacher)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=steps)
    parser.add_argument("out", nargs="?", type=Path, help="[default: in place]")
    options = parser.parse_args()
    steps[options.what](*filter(None, [options.out]))


if __name__ == "__main__":
    main()
