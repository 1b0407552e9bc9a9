"""Where a command puts its rows: a file that is replaced whole, if it may be, or standard output."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roast_absa import files
from roast_absa.errors import RoastError
from roast_absa.formats import jsonl
from roast_absa.sheets.table import STANDARD_STREAM


@dataclass(frozen=True)
class Destination:
    """`maker` names the command, which may replace its own output as long as nobody has edited it."""

    path: Path
    maker: str
    force: bool = False

    @property
    def kind(self) -> str:
        """The extension. Standard output gets JSONL."""
        return ".jsonl" if self.path == STANDARD_STREAM else self.path.suffix.lower()

    def check(self, kinds: Collection[str], sources: Iterable[Path] = ()) -> None:
        """Raise an error, before any work is done, if the rows cannot go here."""
        if self.path == STANDARD_STREAM:
            return
        if self.path.is_dir():
            raise RoastError(f"{self.path} is a folder. Name a file for the output.")
        for source in sources:
            files.refuse_overwrite(source, self.path)
            if source.is_dir() and self.path.resolve().is_relative_to(source.resolve()):
                raise RoastError(f"{self.path} would become part of the input {source}. Write elsewhere.")
        if self.kind not in kinds:
            raise RoastError(
                f"The output's name must end in one of {', '.join(kinds)}, unlike {self.path.name}."
            )
        files.protect(self.path, self.force, self.maker)

    @contextmanager
    def replaced(self) -> Iterator[Path]:
        """Yield the path to write to. The file changes only if the block succeeds."""
        if self.path == STANDARD_STREAM:
            yield self.path
            return
        with files.replacing(self.path) as scratch:
            yield scratch
            files.protect(self.path, self.force, self.maker)  # It may have been edited during a long run.
        files.remember(self.path, self.maker)


def write_json_lines(path: Path, records: Iterable[dict[str, Any]]) -> None:
    """One record a line, in UTF-8 with LF on every system and terminal."""
    lines = (f"{jsonl.dumps(record)}\n".encode(errors="backslashreplace") for record in records)
    if path == STANDARD_STREAM:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
    else:
        with path.open("wb") as file:
            file.writelines(lines)
