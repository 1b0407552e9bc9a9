"""Where the project's files are, and how to replace one without ever leaving half of it."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from roast_absa.errors import RoastError

_PACKAGE = Path(__file__).resolve().parent

#: Holds the `notebooks/` and `data/` that come with the code: a wheel's copy, or else the checkout.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[1]
#: Marks a folder made by `roast reproduce --out`. Work started inside such a folder stays in it.
WORKSPACE_MARKER = ".roast-files.json"


def home() -> Path:
    """The folder whose `data/`, `tables/`, `figures/` and `build/` are read and written."""
    here = Path.cwd()
    workspaces = (folder for folder in (here, *here.parents) if (folder / WORKSPACE_MARKER).is_file())
    return Path(os.environ.get("ROAST_HOME") or next(workspaces, BUNDLE)).resolve()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds.

    The block may make a file or a folder there. A folder replaces an existing folder whole, so the
    caller decides first whether that one may go.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        new = Path(scratch, path.name)
        yield new
        if path.exists():
            if path.is_dir() != new.is_dir():
                raise RoastError(f"{path} exists and is {'a' if path.is_dir() else 'not a'} folder.")
            shutil.copymode(path, new)
            if path.is_dir():
                path.rename(Path(scratch, path.name + ".old"))
        new.replace(path)


def write_text(path: Path, text: str) -> None:
    """Replace a file with this text, with the same bytes on every system, unless it holds them already."""
    content = text.encode()
    if not path.is_file() or path.read_bytes() != content:
        with replacing(path) as scratch:
            scratch.write_bytes(content)


def refuse_overwrite(source: Path | str, destination: Path | str) -> None:
    """Raise an error if the two are one file, under any name."""
    if Path(source).exists() and Path(destination).exists() and Path(source).samefile(destination):
        raise RoastError(f"{destination} is the input file. Choose another name for the output.")
