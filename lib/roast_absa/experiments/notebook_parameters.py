"""For use inside a notebook: checks of its parameters, and a user's mistake as one message."""

import shlex
from collections.abc import Collection
from pathlib import Path
from types import TracebackType
from typing import Any

from IPython.core.getipython import get_ipython

from roast_absa.errors import RoastError, check_name
from roast_absa.experiments import data
from roast_absa.experiments.run import Run
from roast_absa.files import home
from roast_absa.methods import registry


def plain_errors() -> None:
    """From now on, show the errors that the `roast` command prints as one message in the same way."""
    if shell := get_ipython():
        shell.set_custom_exc((RoastError, OSError), _show)


def _show(shell: Any, kind: type, error: Any, traceback: TracebackType, tb_offset: int | None = None) -> None:
    error._render_traceback_ = lambda: [f"Error: {error}"]
    shell.showtraceback((kind, error, traceback))


def run(notebook: str, method: Any, task: Any, domain: Any, profile: Any, seed: Any, setting: Any) -> Run:
    """The run that a method's notebook is asked for, if it can be made."""
    names = {"method": method, "task": task, "domain": domain, "profile": profile, "setting": setting}
    for name, value in names.items():
        text(name, value)
    explained = [name for name, spec in registry.specs().items() if spec.notebook == notebook]
    check_name("method for this notebook", method, explained)
    asked = Run(method, task, domain, profile, number("seed", seed), setting)
    asked.check()
    data.own_domains(asked)
    return asked


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong(name, "text in quotation marks", value)
    return value


def number(name: str, value: object, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < least:
        raise _wrong(name, f"a whole number from {least} up", value)
    return value


def switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise _wrong(name, "True or False", value)
    return value


def several(value: object) -> list[Any]:
    """A list's items. One value stands for a list of one, and None for an empty list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def texts(name: str, value: object) -> list[str]:
    return [text(name, item) for item in several(value)]


def path(name: str, value: object, default: Path | None = None) -> Path:
    """The absolute path of a file or folder, which need not exist. None stands for the default."""
    value = default if value is None else value
    if not isinstance(value, str | Path) or not value:
        raise _wrong(name, "a path in quotation marks", value)
    return Path(value).expanduser().resolve()


def existing(name: str, value: object) -> Path:
    """The absolute path of a file or folder that is there."""
    found = path(name, value)
    if not found.exists():
        raise RoastError(f"{name}: {found} does not exist. A relative path starts from {Path.cwd()}.")
    return found


def shown(location: Path) -> str:
    """A path as it is typed in the project's folder."""
    return (location.relative_to(home()) if location.is_relative_to(home()) else location).as_posix()


def command(*arguments: str | Path, **options: str | Path | bool | Collection[str] | None) -> str:
    """A `roast` command to type in the project's folder. An option is repeated for each item of a list."""
    words: list[str | Path] = ["roast", *arguments]
    for name, value in options.items():
        for item in filter(None, several(value)):
            words += [f"--{name.replace('_', '-')}", *([] if item is True else [item])]
    return shlex.join(shown(word) if isinstance(word, Path) else word for word in words)


def _wrong(name: str, wanted: str, value: object) -> RoastError:
    return RoastError(f"{name} must be {wanted}, not {value!r}.")
