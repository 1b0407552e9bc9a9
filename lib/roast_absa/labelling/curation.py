"""A file of raw reviews, cleaned, with flags on those that may not be worth labelling."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tqdm import tqdm

from roast_absa import sheets, writing_systems
from roast_absa.corpus import duplicates, release, splits
from roast_absa.corpus.cleaning import Cleaned, Cleaner
from roast_absa.errors import InputError, RoastError, check_name
from roast_absa.files import refuse_overwrite, replacing
from roast_absa.formats import jsonl, lines
from roast_absa.reviews import identity

FLAGS = ("empty", "copy", "near-copy", "code-switched")

OUTPUTS = (".csv", ".tsv", ".jsonl")


@dataclass(frozen=True, slots=True)
class Finding:
    """`copy_of` is the position of the text that this one repeats, and `group` of its group's first."""

    flags: tuple[str, ...]
    copy_of: int | None
    group: int


def examine(texts: Sequence[str]) -> list[Finding]:
    """One finding for each text. The first of a group of copies is not flagged as one."""
    findings = []
    seen: dict[str, int] = {}
    for position, (text, group) in enumerate(zip(texts, duplicates.originals(texts), strict=True)):
        if not (same := identity(text)):
            findings.append(Finding(("empty",), None, position))
            continue
        first = seen.setdefault(same, position)
        flags = ["copy"] if first != position else ["near-copy"] if group != position else []
        copy_of = first if first != position else group if flags else None
        if writing_systems.is_code_switched(text):
            flags.append("code-switched")
        findings.append(Finding(tuple(flags), copy_of, group))
    return findings


@dataclass(frozen=True, slots=True)
class RawReview:
    """A row of the input and what became of it."""

    row: sheets.Row
    cleaned: Cleaned
    finding: Finding


@dataclass(frozen=True)
class RawReviews:
    """Every row of `source`, in order. `column` is the one of `columns` that was cleaned."""

    source: Path
    columns: list[str]
    column: str
    entries: list[RawReview]

    def flag_counts(self) -> dict[str, int]:
        return {flag: sum(flag in entry.finding.flags for entry in self.entries) for flag in FLAGS}

    def write(self, path: Path | str, drop: Collection[str] = (), split: bool = False, seed: int = 0) -> int:
        """Write the rows that have no flag in `drop`, and return their number.

        The columns `flags` and `copy_of` are added, and with `split` a 70/10/20 `split`.
        """
        path = Path(path)
        check_destination(self.source, path)
        for flag in drop:
            check_name("flag", flag, FLAGS)
        kept = [entry for entry in self.entries if not any(flag in drop for flag in entry.finding.flags)]
        added = {
            "flags": [" ".join(entry.finding.flags) for entry in kept],
            "copy_of": [self._id(entry.finding.copy_of) for entry in kept],
        }
        if split:
            sides = splits.sides([entry.finding.group for entry in kept], seed=seed)
            added["split"] = [release.SPLITS[side] for side in sides]
        if path.suffix.lower() == ".jsonl":
            self._write_jsonl(path, kept, added)
        else:
            self._write_table(path, kept, added)
        return len(kept)

    def _id(self, position: int | None) -> str:
        return "" if position is None else self.entries[position].row.id

    def _write_jsonl(self, path: Path, kept: list[RawReview], added: dict[str, list[str]]) -> None:
        """Each line starts with `id` and `text`, so that the file can go on to `roast convert`."""
        others = [name for name in self.columns if name not in ("id", self.column)]
        names = _distinct("id", "text", *others, *added)

        def records() -> Iterator[dict[str, Any]]:
            for entry, *extra in zip(kept, *added.values(), strict=True):
                values = [entry.row.id, entry.cleaned.text, *map(entry.row.cells.get, others), *extra]
                yield dict(zip(names, values, strict=True))

        lines.write(map(jsonl.dumps, records()), path)

    def _write_table(self, path: Path, kept: list[RawReview], added: dict[str, list[str]]) -> None:
        if sheets.id_column(self.columns) is None:
            added = {"id": [entry.row.id for entry in kept], **added}
        with (
            replacing(path) as scratch,
            sheets.writer(scratch, _distinct(*self.columns, *added)) as write,
        ):
            for entry, *extra in zip(kept, *added.values(), strict=True):
                cells = entry.row.cells | {self.column: entry.cleaned.text}
                write([*map(cells.get, self.columns), *extra])


def read(
    path: Path | str, column: str | None = None, worksheet: str | None = None, cleaner: Cleaner | None = None
) -> RawReviews:
    """Clean and flag the reviews of a CSV, TSV, xlsx, JSONL or text file."""
    cleaner = cleaner or Cleaner()
    with sheets.open_sheet(path, column, worksheet) as sheet:
        rows = tqdm(sheet.rows, total=sheet.count, unit="review", delay=2, disable=None, leave=False)
        cleaned = [(row, _clean(path, row, cleaner)) for row in rows]
    findings = examine([review.text for _, review in cleaned])
    entries = [RawReview(*pair, finding) for pair, finding in zip(cleaned, findings, strict=True)]
    return RawReviews(Path(path), sheet.columns, sheet.column, entries)


def check_destination(source: Path, destination: Path) -> None:
    """Raise an error if the cleaned reviews cannot go there."""
    refuse_overwrite(source, destination)
    if destination.suffix.lower() not in OUTPUTS:
        raise RoastError(f"Cannot write {destination}: its name must end in one of {', '.join(OUTPUTS)}.")


def _clean(path: Path | str, row: sheets.Row, cleaner: Cleaner) -> Cleaned:
    if isinstance(quads := row.cells.get("quads"), list) and quads:
        raise InputError(path, row.line, "this review is labelled, and cleaning would move its phrases.")
    try:
        return cleaner(row.text)
    except RoastError as error:
        raise InputError(path, row.line, str(error)) from None


def _distinct(*names: str) -> list[str]:
    return sheets.unique_names(names, len(names))
