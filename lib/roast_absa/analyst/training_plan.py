"""Choose the task, the starting point and the settings that suit a user's labelled reviews."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from roast_absa import languages, methods
from roast_absa.errors import RoastError
from roast_absa.methods import backbones, recipes, registry
from roast_absa.methods.settings import BACKBONE_FOLDER, Settings, check_files, read_description
from roast_absa.reviews import Review, Task

#: Where training starts when a shipped model suits the data: "shipped" or "none".
DEFAULT_INIT = "shipped"

#: The recipes are made for thousands of reviews. Fewer get smaller batches, then more epochs, to reach this.
MIN_STEPS = 400
_SMALLEST_BATCH = 4
#: From this many features a token, a backbone is of base size or more, and needs the lower rates.
_FULL_WIDTH = 768


def plan(
    reviews: Sequence[Review], method: str, backbone: str | None, init: Path | str | None, epochs: int | None
) -> tuple[Settings, Path | None]:
    """The settings to train with, and the saved model to start from."""
    task = task_of(reviews, method)
    texts = [review.text for review in reviews]
    english = languages.is_english(texts)
    if init is None:
        init = DEFAULT_INIT if registry.spec(method).shipped and backbone is None else "none"
    parent = None if init == "none" else fitting_model(reviews, english) if init == "shipped" else Path(init)
    if parent is None:
        settings = _recipe(method, task, english, backbone)
    else:
        inherited = _parent_settings(parent, method, backbone, languages.is_latin(texts))
        settings = replace(
            _recipe(method, task, english, inherited.backbone, parent), options=inherited.options
        )
    return scaled(settings, len(reviews), epochs), parent


def task_of(reviews: Sequence[Review], method: str) -> Task:
    """The fullest task that both the labels and the method allow."""
    tasks = registry.spec(method).tasks
    lacking = [review.id for review in reviews if any(quad.category is None for quad in review.quads)]
    if not lacking or tasks == ("aste",):
        return tasks[0]
    if any(quad.category is not None for review in reviews for quad in review.quads):
        raise RoastError(
            f"Review {lacking[0]} has an opinion without a category ({len(lacking)} in all do), but others "
            "have one. Give every opinion a category, or none."
        )
    if "aste" not in tasks:
        raise RoastError(f"{method} needs categories, and the labels have none. Use {registry.DEFAULT.name}.")
    return "aste"


def guessed_domains(reviews: Sequence[Review]) -> set[str]:
    """Domains that are only left over from the corpus model's drafts, and would divide the categories.

    It picks one of its own domains for each review. The sign is several of them, with mostly new categories.
    """
    shipped = read_description(methods.SHIPPED)["state"]["domains"]
    drafted = [(review.domain, review.quads) for review in reviews if review.domain in shipped]
    domains = {domain for domain, _ in drafted if domain}
    known = [quad.category in shipped[domain] for domain, quads in drafted for quad in quads if quad.category]
    return domains if len(domains) > 1 and 2 * sum(known) < len(known) else set()


def fitting_model(reviews: Sequence[Review], english: bool) -> Path:
    """The shipped model for their language; in English, the corpus model if most categories are its own."""
    if not english:
        return methods.MULTILINGUAL
    corpus = set().union(*read_description(methods.SHIPPED)["state"]["domains"].values())
    known = [quad.category in corpus for review in reviews for quad in review.quads]
    return methods.SHIPPED if 2 * sum(known) > len(known) else methods.GENERAL


def scaled(settings: Settings, reviews: int, epochs: int | None = None) -> Settings:
    """Settings that take at least `MIN_STEPS` steps on this many reviews, unless `epochs` is fixed."""
    batch_size = min(settings.batch_size, max(_SMALLEST_BATCH, reviews * settings.epochs // MIN_STEPS))
    enough = math.ceil(MIN_STEPS / math.ceil(reviews / batch_size))
    return replace(settings, batch_size=batch_size, epochs=epochs or max(settings.epochs, enough))


def _recipe(
    method: str, task: Task, english: bool, backbone: str | None, parent: Path | None = None
) -> Settings:
    """The recipe for the size of the backbone or, if none is given, for the hardware."""
    from roast_absa.methods.devices import device

    if backbone is None:
        return recipes.recipe(method, "paper" if device().type == "cuda" else "laptop", task, english=english)
    copy = parent / BACKBONE_FOLDER if parent else None
    config = backbones.configuration(str(copy) if copy and copy.is_dir() else backbone)
    settings = recipes.recipe(method, "paper" if config.hidden_size >= _FULL_WIDTH else "laptop", task)
    generates = settings.backbone in backbones.GENERATIVE
    if settings.backbone in backbones.BACKBONES and generates != config.is_encoder_decoder:
        raise RoastError(
            f"{method} needs a backbone like {settings.backbone}, but {backbone} is a {config.model_type} "
            "model. Choose another --method or --backbone."
        )
    # A recipe may keep only some layers of its own backbone. One that was asked for is used whole.
    options = {name: value for name, value in settings.options.items() if name != "layers"}
    return replace(settings, backbone=backbone, options=options)


def _parent_settings(folder: Path, method: str, backbone: str | None, latin: bool) -> Settings:
    check_files(folder)
    description = read_description(folder)
    parent = Settings(**description["settings"])
    if parent.method != method:
        raise RoastError(f"--init names a {parent.method} model, so {method} cannot start from it.")
    if backbone not in (None, parent.backbone):
        raise RoastError(f"--init brings its own backbone, {parent.backbone}. Leave out one of the options.")
    is_multilingual = parent.backbone in backbones.MULTILINGUAL.values()
    if not (latin or is_multilingual) and description["state"].get("scripts") == ["Latin"]:
        raise RoastError("--init names a model for Latin script, and these reviews are not. Leave it out.")
    return parent
