"""HTML from the Jinja templates of any folder of the package. What goes into a template stays text."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from jinja2 import Environment


def render(template: str, **values: Any) -> Markup:
    """A template, named by its path in the package, such as `display/templates/table.html`."""
    return Markup(_environment().get_template(template).render(values))


def stream(template: str, path: Path, **values: Any) -> None:
    """Write a template to `path` piece by piece, so that a value may be an iterator of any length."""
    pieces: Iterator[str] = _environment().get_template(template).generate(values)
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        file.writelines(pieces)


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=PackageLoader("roast_absa", "."),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
