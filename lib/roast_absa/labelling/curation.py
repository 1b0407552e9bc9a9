"""A file of raw reviews, cleaned, with flags on those that may not be worth labelling."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from tqdm import tqdm

from roast_absa import sheets, writing_systems
from roast_absa.corpus import duplicates, splits
from roast_absa.corpus.cleaning import Cleaned, Cleaner
from roast_absa.errors import InputError, RoastError, check_name
from roast_absa.reviews import identity

FLAGS = ("empty", "copy", "near-copy", "code-switched")

OUTPUTS = (*sheets.TABLES, ".jsonl")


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
        near = first == position != group and duplicates.say_the_same(text, texts[group])
        flags = ["copy"] if first != position else ["near-copy"] if near else []
        copy_of = first if first != position else group if flags else None
        if writing_systems.is_code_switched(text):
            flags.append("code-switched")
        findings.append(Finding(tuple(flags), copy_of, group))
    return findings


@dataclass(frozen=True, slots=True)
class RawReview:
    """A row of the input and what became of it. `cleaned` joins `texts`, its cleaned cells by column."""

    row: sheets.Row
    cleaned: Cleaned
    texts: dict[str, str]
    finding: Finding


@dataclass(frozen=True)
class RawReviews:
    """Every row of `sources`, in order. The text columns of `sheet` were cleaned."""

    sources: list[Path]
    sheet: sheets.Sheet
    entries: list[RawReview]

    def flag_counts(self) -> dict[str, int]:
        return {flag: sum(flag in entry.finding.flags for entry in self.entries) for flag in FLAGS}

    def write(
        self,
        path: Path | str,
        drop: Collection[str] = (),
        split: bool = False,
        seed: int = 0,
        force: bool = False,
    ) -> int:
        """Write the rows that have no flag in `drop`, and return their number.

        The columns `flags` and `copy_of` are added, and with `split` a 70/10/20 `split`.
        """
        to = destination(path, force, self.sources)
        for flag in drop:
            check_name("flag", flag, FLAGS)
        kept = [entry for entry in self.entries if not any(flag in drop for flag in entry.finding.flags)]
        added = {
            "flags": [" ".join(entry.finding.flags) for entry in kept],
            "copy_of": [self._id(entry.finding.copy_of) for entry in kept],
        }
        if split:
            added["split"] = splits.named_sides([entry.finding.group for entry in kept], seed)
        with to.replaced() as scratch:
            (self._write_jsonl if to.kind == ".jsonl" else self._write_table)(scratch, kept, added)
        return len(kept)

    def _id(self, position: int | None) -> str:
        return "" if position is None else self.entries[position].row.id

    def _write_jsonl(self, path: Path, kept: list[RawReview], added: dict[str, list[str]]) -> None:
        """Each line starts with `id` and `text`, so that the file can go on to `roast convert`."""
        others = [name for name in self.sheet.columns if name not in ("id", *self.sheet.text_columns)]
        names = _distinct("id", "text", *others, *added)

        def records() -> Iterator[dict[str, Any]]:
            for entry, *extra in zip(kept, *added.values(), strict=True):
                values = [entry.row.id, entry.cleaned.text, *map(entry.row.cells.get, others), *extra]
                yield dict(zip(names, map(sheets.json_value, values), strict=True))

        sheets.write_json_lines(path, records())

    def _write_table(self, path: Path, kept: list[RawReview], added: dict[str, list[str]]) -> None:
        columns = self.sheet.columns
        if sheets.id_column(columns) is None:
            added = {"id": [entry.row.id for entry in kept], **added}
        with sheets.writer(path, _distinct(*columns, *added), self.sheet.types) as write:
            for entry, *extra in zip(kept, *added.values(), strict=True):
                write([*map((entry.row.cells | entry.texts).get, columns), *extra])


def read(
    path: sheets.Sources,
    column: str | Sequence[str] | None = None,
    worksheet: str | Sequence[str] | None = None,
    cleaner: Cleaner | None = None,
    **layout: Unpack[sheets.Layout],
) -> RawReviews:
    """Clean and flag the reviews of one or more files, which are opened as `sheets.open_sheet` does."""
    cleaner, sources = cleaner or Cleaner(), sheets.paths(path)
    with sheets.open_sheet(sources, column, worksheet, **layout) as sheet:
        rows = tqdm(sheet.rows, total=sheet.count, unit="review", delay=2, disable=None, leave=False)
        cleaned = [(row, *_clean(sheet, row, cleaner)) for row in rows]
    findings = examine([review.text for _, review, _ in cleaned])
    entries = [RawReview(*entry, finding) for entry, finding in zip(cleaned, findings, strict=True)]
    return RawReviews(sources, sheet, entries)


def destination(path: Path | str, force: bool = False, sources: Iterable[Path] = ()) -> sheets.Destination:
    """Where the cleaned reviews may go. An error says why they may not."""
    found = sheets.Destination(Path(path), "clean", force)
    found.check(OUTPUTS, sources)
    return found


def _clean(sheet: sheets.Sheet, row: sheets.Row, cleaner: Cleaner) -> tuple[Cleaned, dict[str, str]]:
    if row.has_quads or row.cells.get("target_start"):
        raise InputError(
            sheet.name, row.line, "this review is labelled, and cleaning would move its phrases."
        )
    try:
        cells = {column: cleaner(row.text[start:end]) for column, start, end in row.parts}
    except RoastError as error:
        raise InputError(sheet.name, row.line, str(error)) from None
    texts = {column: cell.text for column, cell in cells.items()}
    changes = tuple(change for cell in cells.values() for change in cell.changes)
    return Cleaned("\n".join(filter(None, texts.values())), changes), texts


def _distinct(*names: str) -> list[str]:
    return sheets.unique_names(names, len(names))
