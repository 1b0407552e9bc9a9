"""Where the project's files are, which of a user's may be replaced, and how to replace one whole."""

import hashlib
import mmap
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_state_path

from roast_absa.errors import RoastError

_PACKAGE = Path(__file__).resolve().parent

#: Holds the `notebooks/`, `data/` and `docs/` that come with the code: a wheel's copy, or else the checkout.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parents[1]
#: Marks a folder made by `roast reproduce --out`. Work started inside such a folder stays in it.
WORKSPACE_MARKER = ".roast-files.json"

# Every format of labels spells out a polarity. A NUL marks a packed file, such as a workbook, which may too.
_SIGN_OF_LABELS = re.compile(
    rb"""\0 | polarity | \#{4}\s*\[ | \d,-?\d+\ \S+\ [012]\ -?\d
    | ["',;|\t]\ ?(pos(itive)?|neg(ative)?|neu(tral)?|conflict)\ ?(["',;|\t\r\n]|$)""",
    re.IGNORECASE | re.VERBOSE,
)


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
            elif not os.access(path, os.W_OK):  # Windows does not replace a read-only file.
                path.chmod(path.stat().st_mode | stat.S_IWUSR)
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


def protect(destination: Path, force: bool = False, maker: str = "") -> None:
    """Raise an error, unless forced, if replacing this file could destroy someone's work.

    That is so if it is read-only, or if it may hold labels and is not as `maker` left it (see `remember`).
    """
    if force or not destination.is_file():
        return
    if not (destination.stat().st_mode & stat.S_IWUSR and os.access(destination, os.W_OK)):
        problem = "is read-only"
    elif not _is_untouched(destination, maker) and _may_hold_labels(destination):
        reason = ": this command did not write it, or it has been edited since" if maker else ""
        problem = f"may hold labels or corrections{reason}"
    else:
        return
    raise RoastError(f"{destination} {problem}. Choose another name, or replace it with --force.")


def remember(destination: Path, maker: str) -> None:
    """Note the checksum of a file that `maker` has just written, so that it may replace the file again."""
    with suppress(OSError):  # Without the note, replacing the file takes --force, and nothing is lost.
        if destination.is_file():
            write_text(_note(destination), _checksum(destination, maker))


def _is_untouched(path: Path, maker: str) -> bool:
    with suppress(OSError):
        return _note(path).read_text() == _checksum(path, maker)
    return False


def _note(path: Path) -> Path:
    return user_state_path("roast") / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _checksum(path: Path, maker: str) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(maker))).hexdigest()


def _may_hold_labels(path: Path) -> bool:
    if path.suffix.lower() == ".html" or not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return _SIGN_OF_LABELS.search(content) is not None
