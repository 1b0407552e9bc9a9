"""From labelled reviews to a saved model and its held-out score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Unpack

from roast_absa import formats, languages, methods, sheets
from roast_absa.analyst import corrections
from roast_absa.analyst.extractor import Extractor
from roast_absa.analyst.models import SHIPPED
from roast_absa.analyst.training_labels import category_remarks, hold_out
from roast_absa.analyst.training_plan import guessed_domains, plan
from roast_absa.errors import RoastError
from roast_absa.methods import registry
from roast_absa.reviews import Review, unseen
from roast_absa.scoring import Score, score

Labelled = Path | str | Sequence[Review]


@dataclass(frozen=True)
class Trained:
    """A new model, the reviews held out from its training, and its score on them."""

    extractor: Extractor
    dev: list[Review]
    score: Score

    def __str__(self) -> str:
        settings, training = self.extractor.method.settings, self.extractor.method.training
        return (
            f"Held-out F1 ({settings.task}): {self.score.f1:.2f} "
            f"(precision {self.score.precision:.2f}, recall {self.score.recall:.2f}), "
            f"on {self.score.gold:,} opinions in {len(self.dev):,} reviews.\n"
            "These reviews also tuned the model, so expect a little less on new ones.\n"
            f"Training labels that {settings.method} cannot express: "
            f"{training.inexpressible:,} of {training.gold:,}."
        )


def train(
    labelled: Labelled,
    out: Path | str | None = None,
    *,
    dev: Labelled | None = None,
    format: str | None = None,
    method: str = registry.DEFAULT.name,
    backbone: str | None = None,
    init: Path | str | None = None,
    epochs: int | None = None,
    seed: int = 0,
    say: Callable[[str], object] = lambda message: None,
    **table: Unpack[sheets.Options],
) -> Trained:
    """Train on a file or a list of reviews, with the categories that they use, and save the model in `out`.

    The file may be a corrected table of opinions, whose layout `table` settles if it is unclear.
    `init` is a saved model to start from, "shipped" or "none". `say` is told what was decided.
    """
    if epochs is not None and epochs < 1:
        raise RoastError("Train for at least one epoch.")
    reviews = _read(labelled, format, say, table)
    if guessed := guessed_domains(reviews):
        say(f"Ignoring the domains {', '.join(sorted(guessed))}: the categories are not theirs.")
        reviews = _without(guessed, reviews)
    if dev is None:
        reviews, held_out = hold_out(reviews, seed)
    else:
        given = _without(guessed, _read(dev, format, say, table))
        held_out = unseen(given, reviews)
        if not any(review.quads for review in held_out):
            raise RoastError("Every labelled dev review is also a training review, so none is held out.")
        if copies := len(given) - len(held_out):
            say(f"Dev reviews left out because they are also training reviews: {copies:,}.")
    if out is not None:
        _check_destination(Path(out))
    for remark in category_remarks(reviews, held_out):
        say(remark)
    settings, parent = plan(reviews, method, backbone, init, epochs)
    shipped = next((f"the shipped {name} model" for name, at in SHIPPED.items() if at == parent), None)
    start = shipped or parent or settings.backbone
    say(
        f"Training {method} for task {settings.task} from {start}: {len(reviews):,} reviews, "
        f"{len(held_out):,} held out, {settings.epochs} epochs in batches of {settings.batch_size}."
    )
    progress = None if out is None else _progress_file(Path(out))
    model = methods.create(replace(settings, seed=seed)).fit(reviews, held_out, parent, progress, say)
    result = score(held_out, model.predict(held_out), settings.task)
    facts = {"held-out score": f"F1 {result.f1:.2f} on {len(held_out):,} reviews"}
    if parent is not None:
        facts["started from"] = shipped or parent.resolve().name
    model.state["languages"] = languages.used_in([review.text for review in reviews])
    model.state["card"] = model.state.get("card", {}) | facts
    if out is not None:
        try:
            model.save(out)
        except RoastError as error:
            raise RoastError(
                f"{error} Mend that and run the same command: it will not train again."
            ) from error
        _progress_file(Path(out)).unlink()
    return Trained(Extractor(model), held_out, result)


def _read(
    labelled: Labelled, format: str | None, say: Callable[[str], object], table: sheets.Options
) -> list[Review]:
    is_file = isinstance(labelled, Path | str)
    if not isinstance(labelled, Path | str):
        reviews = list(labelled)
    elif format is None and corrections.is_table(Path(labelled)):
        reviews = corrections.read(Path(labelled), say, **table)
    else:
        reviews = formats.read(labelled, format, say=say)
    if not any(review.quads for review in reviews):
        raise RoastError(f"There are no labelled opinions in {labelled if is_file else 'these reviews'}.")
    return reviews


def _without(domains: set[str], reviews: list[Review]) -> list[Review]:
    return [replace(review, domain=None) if review.domain in domains else review for review in reviews]


def _progress_file(out: Path) -> Path:
    """Holds the last whole epoch until the model is saved, so that the same command goes on after a kill."""
    return out.resolve().with_name(f"{out.resolve().name}.progress")


def _check_destination(folder: Path) -> None:
    """Fail now, not after the training, if the model could not be saved."""
    from roast_absa.methods.base import check_destination

    check_destination(folder)
    nearest = next(parent for parent in folder.resolve().parents if parent.exists())
    try:
        TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise RoastError(f"Cannot save a model in {folder}: {error.strerror}.") from error
