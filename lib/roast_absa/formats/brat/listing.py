"""The documents of a folder and of the folders within it.

`roast.index` holds what their files cannot say about their reviews, namely id, domain and order, and which
labels were a model's draft.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from roast_absa.errors import InputError
from roast_absa.formats import jsonl, lines
from roast_absa.formats.brat import scheme
from roast_absa.formats.brat.offsets import BOM
from roast_absa.formats.brat.standoff import Annotation
from roast_absa.reviews import Review

INDEX_FILE = "roast.index"

_UNPORTABLE = re.compile(r"[^A-Za-z0-9_-]+")
_WINDOWS_DEVICES = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in range(10))}
_MAX_STEM = 80


class Place(NamedTuple):
    """One review. `bom` is set if U+FEFF starts the review itself, and so is no byte order mark."""

    position: int
    stem: str
    id: str
    domain: str | None = None
    bom: bool = False
    #: The `fingerprint` of the annotations as exported, if a model drafted them.
    draft: str | None = None


def fingerprint(annotations: Iterable[Annotation]) -> str:
    """Changes with any edit of the annotations, but not with the order or the spacing of their lines."""
    content = sorted(
        ascii((a.id, a.type, [id for _, id in a.arguments], a.fragments, a.value.split()))
        for a in annotations
    )
    return hashlib.sha256("".join(content).encode()).hexdigest()[:12]


def places(reviews: Iterable[Review]) -> Iterator[Place]:
    """Name each review's files after its id, as far as that is safe and distinct on any file system."""
    taken = set(_WINDOWS_DEVICES)
    for position, review in enumerate(reviews, 1):
        stem = _UNPORTABLE.sub("_", review.id)[:_MAX_STEM].strip("_-") or "review"
        while stem.lower() in taken:
            stem += f"-{position}"
        taken.add(stem.lower())
        yield Place(position, stem, review.id, review.domain, review.text.startswith(BOM))


def write_index(entries: Iterable[Place], folder: Path) -> None:
    """One JSON object a review."""
    lines.write((jsonl.dumps(_record(entry)) for entry in entries), folder / INDEX_FILE)


def read_index(folder: Path) -> dict[str, Place]:
    """The entries by the stem of their files."""
    return {entry.stem: entry for entry in lines.parsed(folder / INDEX_FILE, _entry)}


def _record(entry: Place) -> dict[str, object]:
    record: dict[str, object] = {"file": entry.stem, "id": entry.id}
    if entry.domain is not None:
        record["domain"] = entry.domain
    if entry.bom:
        record["bom"] = True
    if entry.draft:
        record["draft"] = entry.draft
    return record


def _entry(position: str, line: str) -> Place:
    record = jsonl.loads(line)
    match record:
        case {"file": str(stem), "id": str(id)} if isinstance(record.get("domain"), str | None):
            return Place(
                int(position), stem, id, record.get("domain"), bool(record.get("bom")), record.get("draft")
            )
    raise ValueError('expected a line like {"file": "7", "id": "7", "domain": "hotels"}')


class Listed(NamedTuple):
    """A document's files, either of which may be missing, and what its folder says about it."""

    txt: Path | None
    ann: Path | None
    entry: Place
    with_categories: bool


class _Settings(NamedTuple):
    """A folder's index and scheme. They pass to the folders within it, as BRAT's configuration does."""

    entries: dict[str, Place]
    with_categories: bool


def documents(path: Path, faults: list[InputError]) -> Iterator[Listed]:
    """The documents of a folder in the order of its index, then by name; or that of one .ann or .txt file."""
    defaults = _Settings({}, with_categories=True)
    if path.is_dir():
        yield from _walk(path, "", defaults, faults)
    else:
        path.stat()
        names = [name for name in _names(path.parent)[0] if name[:-4] == path.stem]
        yield from _pairs(path.parent, names, "", _settings(path.parent, defaults, faults))


def _walk(folder: Path, prefix: str, inherited: _Settings, faults: list[InputError]) -> Iterator[Listed]:
    settings = _settings(folder, inherited, faults)
    files, folders = _names(folder)
    yield from _pairs(folder, files, prefix, settings)
    for name in sorted(folders, key=_natural):
        yield from _walk(folder / name, f"{prefix}{name}/", settings, faults)


def _names(folder: Path) -> tuple[list[str], list[str]]:
    """The files and the folders, without hidden ones, and without following links to folders."""
    with os.scandir(folder) as scan:
        found = [(e.name, e.is_dir(follow_symlinks=False)) for e in scan if not e.name.startswith(".")]
    return [name for name, is_dir in found if not is_dir], [name for name, is_dir in found if is_dir]


def _settings(folder: Path, inherited: _Settings, faults: list[InputError]) -> _Settings:
    entries, with_categories = inherited
    try:
        if (folder / "annotation.conf").exists():
            with_categories = scheme.has_categories(folder / "annotation.conf")
        if (folder / INDEX_FILE).exists():
            entries = read_index(folder)
    except InputError as fault:
        faults.append(fault)
    return _Settings(entries, with_categories)


def _pairs(folder: Path, names: list[str], prefix: str, settings: _Settings) -> Iterator[Listed]:
    texts, anns = ({n[:-4]: n for n in names if n[-4:].lower() == suffix} for suffix in (".txt", ".ann"))
    last = len(settings.entries) + 1
    stems = texts.keys() | anns.keys()
    entries = [settings.entries.get(stem) or Place(last, stem, prefix + stem) for stem in stems]
    for entry in sorted(entries, key=lambda entry: (entry.position, _natural(entry.stem))):
        txt, ann = (folder / found[entry.stem] if entry.stem in found else None for found in (texts, anns))
        yield Listed(txt, ann, entry, settings.with_categories)


def _natural(name: str) -> tuple[str, str]:
    """Sorts 2 before 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name), name
