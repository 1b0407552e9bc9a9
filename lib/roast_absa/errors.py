"""Errors that a user can act on. The command line prints them as one message, without a traceback."""

from collections.abc import Collection
from pathlib import Path


class RoastError(Exception):
    """A problem with the input, the options or the environment."""


class InputError(RoastError):
    """A fault in a user's file."""

    def __init__(self, path: Path | str, line: int | None, problem: str) -> None:
        super().__init__(path, line, problem)
        self.path, self.line, self.problem = path, line, problem

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.problem}"


def check_name(kind: str, name: str, choices: Collection[str]) -> None:
    """Refuse a name that is not among the choices."""
    if name not in choices:
        advice = f"Choose from: {', '.join(choices)}." if choices else "There is none to choose from."
        raise RoastError(f"Unknown {kind} {name!r}. {advice}")
