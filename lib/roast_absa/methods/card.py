"""The model card that is written beside saved weights."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from roast_absa.methods import backbones
from roast_absa.methods.settings import MODEL_FORMAT, Settings, Training


def model_card(settings: Settings, training: Training, state: dict[str, Any]) -> str:
    """Markdown that says what the model is, how it was trained and how to call it."""
    facts = {
        "Training reviews": training.reviews,
        "Gold tuples it could not express": f"{training.inexpressible} of {training.gold}",
        "Trained on": training.device,
        "Epoch kept": training.chosen_epoch,
        **{name.capitalize(): value for name, value in state.get("card", {}).items()},
        "Base checkpoint": f"{settings.backbone} at {backbones.revision(settings.backbone)}",
        "Model format": MODEL_FORMAT,
        "Libraries": ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers")),
    }
    return (
        f"# {settings.method} on {settings.backbone}\n\n"
        f"Extracts opinions from reviews (task `{settings.task}`). The base checkpoint comes from "
        "`backbone/` if that folder is here, and otherwise from the Hugging Face hub. "
        "`model.json` lists its labels.\n\n"
        "```\nroast predict reviews.csv --out opinions.csv --model THIS_FOLDER\n```\n\n"
        f"## Training\n\n{_table(facts)}\n## Settings\n\n{_table(asdict(settings))}"
    )


def _table(rows: dict[str, Any]) -> str:
    return "| | |\n|---|---|\n" + "".join(f"| {name} | {value} |\n" for name, value in rows.items())
