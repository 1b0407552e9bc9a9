"""The census: each corpus file's labels, offsets, lengths and hashes, without its text.

It is committed, so the tables and every score can be recomputed without the corpus. A census file is JSON
with `format`, the git hash of its `source`, and `reviews`. A review is `[hash, tokens, characters, quads,
tuples]`, a quad `[target, category, opinion, polarity]`, and a phrase `[hash, tokens, start, end, …]`, or
null if it is implicit.
"""

import json
import lzma
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any

from roast_absa.corpus import release
from roast_absa.corpus.release import review_id
from roast_absa.errors import InputError, RoastError
from roast_absa.files import BUNDLE, home, replacing
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span
from roast_absa.scoring.redaction import redact

FORMAT = 1
Row = list[Any]

__all__ = ["Lengths", "Refresh", "has", "is_pinned", "lengths", "load", "redact", "refresh", "tokens"]


@dataclass(frozen=True, slots=True)
class Lengths:
    """A review's length and, quad by quad, that of its phrases in white-space tokens (0 if implicit)."""

    tokens: int
    characters: int
    targets: tuple[int, ...]
    opinions: tuple[int, ...]


class _File:
    """One decoded census file."""

    def __init__(self, content: bytes, domain: str, split: str, view: str) -> None:
        document = json.loads(content)
        if document["format"] != FORMAT:
            raise ValueError(f"it has format {document['format']}, and this version reads format {FORMAT}")
        self.source: str = document["source"]
        self._rows: list[Row] = document["reviews"]
        self._name = (domain, split, view)

    @cached_property
    def reviews(self) -> tuple[Review, ...]:
        domain = self._name[0]
        return tuple(
            Review(
                review_id(*self._name, number),
                text,
                tuple(map(_quad, quads)),
                domain,
                tuple(map(tuple, tuples)),
            )
            for number, (text, _, _, quads, tuples) in enumerate(self._rows, 1)
        )

    @property
    def tokens(self) -> list[int]:
        return [row[1] for row in self._rows]

    @property
    def lengths(self) -> list[Lengths]:
        return [
            Lengths(tokens, characters, _phrase_tokens(quads, 0), _phrase_tokens(quads, 2))
            for _, tokens, characters, quads, _ in self._rows
        ]


def _encode(reviews: Iterable[Review], source: str, phrases: bool = True) -> bytes:
    """Without `phrases`, only what is counted is kept: no hashes, offsets or categories."""
    document = {"format": FORMAT, "source": source, "reviews": [_row(review, phrases) for review in reviews]}
    return json.dumps(document, separators=(",", ":")).encode()


def _row(review: Review, phrases: bool) -> Row:
    if phrases:
        review = locate(review)
    hidden = redact(review)
    quads = [
        [
            _phrase_row(quad.target, redacted.target, phrases),
            quad.category if phrases else None,
            _phrase_row(quad.opinion, redacted.opinion, phrases),
            quad.polarity,
        ]
        for quad, redacted in zip(review.quads, hidden.quads, strict=True)
    ]
    return [hidden.text if phrases else "", len(review.text.split()), len(review.text), quads, review.tuples]


def _phrase_row(span: Span | None, hidden: Span | None, with_hash: bool) -> Row | None:
    if span is None or hidden is None:
        return None
    return [hidden.text if with_hash else "", len(span.text.split()), *chain.from_iterable(span.spans)]


def _quad(row: Row) -> Quad:
    target, category, opinion, polarity = row
    return Quad(_span(target), category, _span(opinion), polarity)


def _span(row: Row | None) -> Span | None:
    return None if row is None else Span(row[0], tuple(zip(row[2::2], row[3::2], strict=True)))


def _phrase_tokens(quads: list[Row], at: int) -> tuple[int, ...]:
    return tuple(quad[at][1] if quad[at] else 0 for quad in quads)


def has(domain: str, split: str, view: str = "quads") -> bool:
    return _stored(domain, split, view).is_file()


def load(domain: str, split: str, view: str = "quads") -> list[Review]:
    """The gold of `release.load`, placed by `positions.locate` and redacted."""
    return list(_read(domain, split, view).reviews)


def lengths(domain: str, split: str, view: str = "quads") -> list[Lengths]:
    """The length of each review of `load`, and of its phrases."""
    return _read(domain, split, view).lengths


def tokens(domain: str, split: str, view: str = "quads") -> list[int]:
    """The number of white-space tokens in each review of `load`."""
    return _read(domain, split, view).tokens


def is_pinned(domain: str, split: str, view: str = "quads") -> bool:
    """Whether this part was counted from the very file that the manifest pins."""
    pinned = {pin.relative_path: pin.git_blob_sha1 for pin in release.pins()}
    return _read(domain, split, view).source == pinned[release.relative_path(domain, split, view)]


@dataclass(frozen=True)
class Refresh:
    """Where each part of the census came from. Printing it gives a summary."""

    counted: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unpinned: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if self.counted:
            lines = [
                f"Census rebuilt from the corpus: {len(self.counted)} files, {len(self.changed)} changed."
            ]
            if self.kept:
                lines.append(f"The committed census stands in for {len(self.kept)} files that are absent.")
        else:
            lines = ["No corpus found: using the committed census. `roast download` fetches the corpus."]
        if self.unpinned:
            lines.append(f"Counted, but not the pinned release: {', '.join(self.unpinned)}.")
        if self.missing:
            lines.append(f"In neither the corpus nor the census: {', '.join(self.missing)}.")
        return "\n".join(lines)


def refresh() -> Refresh:
    """Count every corpus file that is present. A census file is rewritten only if its content changes."""
    outcome = Refresh()
    for part in _parts():
        name = "{0}/{2}/{1}".format(*part)
        if not release.has(*part):
            (outcome.kept if has(*part) else outcome.missing).append(name)
            continue
        outcome.counted.append(name)
        if _recount(*part):
            outcome.changed.append(name)
        if not is_pinned(*part):
            outcome.unpinned.append(name)
    return outcome


def _parts() -> Iterator[tuple[str, str, str]]:
    for view, domains in release.VIEWS.items():
        for domain in domains:
            for split in release.SPLITS:
                yield domain, split, view


def _recount(domain: str, split: str, view: str) -> bool:
    source = release.blob_hash(release.path(domain, split, view))
    content = _encode(release.load(domain, split, view), source, phrases=view != "oats")
    # Content is compared rather than bytes, which may differ between versions of the compressor.
    with suppress(FileNotFoundError, lzma.LZMAError):
        if lzma.decompress(_stored(domain, split, view).read_bytes()) == content:
            return False
    with replacing(home() / _relative_path(domain, split, view)) as scratch:
        scratch.write_bytes(lzma.compress(content))
    return True


def _relative_path(domain: str, split: str, view: str) -> Path:
    release.relative_path(domain, split, view)  # Refuses unknown names.
    return Path("data", "census", domain, f"{view}-{split}.json.xz")


def _stored(domain: str, split: str, view: str) -> Path:
    """The home folder's copy of a part, or else the one that came with the code."""
    relative = _relative_path(domain, split, view)
    return home() / relative if (home() / relative).is_file() else BUNDLE / relative


def _read(domain: str, split: str, view: str) -> _File:
    path = _stored(domain, split, view)
    cure = "Run `roast download`, then `roast reproduce`."
    if not path.is_file():
        raise RoastError(f"The census does not cover {domain}/{view}/{split}. {cure}")
    try:
        return _unpack(path.read_bytes(), domain, split, view)
    except (lzma.LZMAError, ValueError) as error:
        raise InputError(path, None, f"this census file cannot be read ({error}). {cure}") from error


@lru_cache(maxsize=64)
def _unpack(packed: bytes, domain: str, split: str, view: str) -> _File:
    """Cached by content, so a rewritten file is never served stale."""
    return _File(lzma.decompress(packed), domain, split, view)
