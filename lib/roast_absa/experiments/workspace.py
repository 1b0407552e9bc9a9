"""A folder outside the checkout that holds its own notebooks, data and results."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from roast_absa.errors import InputError, RoastError
from roast_absa.files import BUNDLE, WORKSPACE_MARKER, replacing

_GENERATED = ("tables", "figures", "build")


@contextmanager
def as_home(folder: Path) -> Iterator[None]:
    """Within the block, `files.home()` is `folder`, here and in the processes started."""
    before = os.environ.get("ROAST_HOME", "")
    os.environ["ROAST_HOME"] = str(folder.resolve())
    try:
        yield
    finally:
        os.environ["ROAST_HOME"] = before  # An empty value counts as none.


def prepare(folder: Path) -> list[str]:
    """Copy or update the bundled notebooks, data and docs. Returns the names of the user's own versions."""
    ledger = _read_ledger(folder)
    _write_ledger(folder, ledger)
    kept = []
    for source in _bundled():
        name, bundled = source.relative_to(BUNDLE).as_posix(), _fingerprint(source)
        present = _fingerprint(folder / name) if (folder / name).exists() else None
        if present not in (None, bundled, ledger.get(name)):
            kept.append(name)
            continue
        deleted_to_be_rerun = present is None and name in ledger and name.startswith("data/runs/")
        if present != bundled and not deleted_to_be_rerun:
            with replacing(folder / name) as new:
                shutil.copyfile(source, new)
        ledger[name] = bundled
    _write_ledger(folder, ledger)
    return kept


def _bundled() -> list[Path]:
    found = [*BUNDLE.glob("notebooks/*.ipynb"), *BUNDLE.glob("data/**/*"), *BUNDLE.glob("docs/**/*")]
    return sorted(
        path
        for path in found
        if path.is_file()
        and not any(
            part in ("downloads", "datasets") or part.startswith(".")
            for part in path.relative_to(BUNDLE).parts
        )
    )


def _fingerprint(path: Path) -> str:
    """Of a notebook, only what its author wrote: new outputs are no edit."""
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        with suppress(ValueError, KeyError, TypeError):
            content = json.dumps(["".join(cell["source"]) for cell in json.loads(content)["cells"]]).encode()
    return hashlib.sha256(content).hexdigest()


def _read_ledger(folder: Path) -> dict[str, str]:
    """The files that were copied into the folder, each with its hash at the time."""
    if not (folder / WORKSPACE_MARKER).is_file():
        for name in _GENERATED:
            if any((folder / name).glob("*")):
                raise RoastError(
                    f"{folder / name} has files that results could replace. Choose a new folder."
                )
        return {}
    try:
        return dict(json.loads((folder / WORKSPACE_MARKER).read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(folder / WORKSPACE_MARKER, None, "damaged. Replace its content with {}.") from error


def _write_ledger(folder: Path, ledger: dict[str, str]) -> None:
    with replacing(folder / WORKSPACE_MARKER) as new:
        new.write_text(json.dumps(ledger, indent=1) + "\n", "utf-8")
