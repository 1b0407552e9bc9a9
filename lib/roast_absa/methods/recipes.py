"""From a method's spec, a profile and named variants to the settings of a run."""

from dataclasses import replace
from typing import Any

from roast_absa.errors import check_name
from roast_absa.methods import registry
from roast_absa.methods.backbones import MULTILINGUAL
from roast_absa.methods.settings import Settings
from roast_absa.reviews import Task

PROFILES = ("quick", "laptop", "paper")

#: The variant that every method has, and the most epochs that it allows.
SHORT, SHORT_EPOCHS = "short", 3


def recipe(
    method: str, profile: str, task: Task = "roast", *, english: bool = True, variant: str | None = None
) -> Settings:
    """The settings of a method under a profile. Use `dataclasses.replace` for the seed or other changes.

    `variant` is `short`, one of the method's shortcuts, or several of these joined by "+".
    """
    spec = registry.spec(method)
    check_name("profile", profile, PROFILES)
    variants = [name for name in (variant or "").split("+") if name]
    for name in variants:
        check_name("variant", name, (SHORT, *spec.shortcuts))
    layers = [spec.recipes.get(name, {}) for name in reversed(PROFILES[PROFILES.index(profile) :])]
    values: dict[str, Any] = {}
    for layer in [*layers, *(spec.shortcuts.get(name, {}) for name in variants)]:
        values |= {**layer, "options": {**values.get("options", {}), **layer.get("options", {})}}
    settings = completed(Settings(method, task, **values))
    if SHORT in variants:
        settings = replace(settings, epochs=min(settings.epochs, SHORT_EPOCHS))
    return (
        settings
        if english
        else replace(settings, backbone=MULTILINGUAL.get(settings.backbone, settings.backbone))
    )


def completed(settings: Settings) -> Settings:
    """With the method's own value for each option that the settings leave out."""
    return replace(settings, options={**registry.spec(settings.method).options, **settings.options})
