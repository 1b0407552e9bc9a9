"""Convert between formats, and account for everything that does not arrive."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from roast_absa import sheets
from roast_absa.errors import InputError, RoastError
from roast_absa.files import protect, refuse_overwrite
from roast_absa.formats import asqp, brat, jsonl, lines, registry
from roast_absa.formats.brat import scheme
from roast_absa.formats.contents import Contents
from roast_absa.reviews import Review


@dataclass(frozen=True)
class Conversion:
    """What was read, in which formats, and one line for each kind of thing left out or changed."""

    reviews: list[Review]
    source_format: str
    destination_format: str
    notes: list[str]


def convert(
    source: Path | str,
    destination: Path | str,
    source_format: str | None = None,
    destination_format: str | None = None,
    *,
    categories: Sequence[str] = (),
    order: Sequence[str] | None = None,
    drafts: bool = False,
    keep_unreached: bool = False,
    force: bool = False,
    **table: Unpack[sheets.Options],
) -> Conversion:
    """Read the whole source, and only then write.

    `categories` are offered to BRAT's annotators, `order` is that of an ASQP source's quads, and `table`
    holds the options of `sheets.open_sheet` for a source that is a table. `drafts` and `keep_unreached` are
    those of `brat.write` and `brat.read_folder`. Only `force` replaces labels or a read-only file.
    """
    source, destination = Path(source), Path(destination)
    implied = (
        "asqp"
        if order
        else registry.UNLABELLED
        if any(value is not None for value in table.values())
        else None
    )
    source_format = source_format or implied or _source_format(source)
    destination_format = destination_format or registry.destination_format(destination)
    if implied not in (None, source_format):
        raise RoastError(f"An option for {implied} sources was given, but the source is {source_format}.")
    if (categories or drafts) and destination_format != "brat":
        raise RoastError("--categories and --drafts are only used when the destination is a BRAT folder.")
    if keep_unreached and source_format != "brat":
        raise RoastError("--keep-unreached is only used when the source is a BRAT folder.")
    check_destination([source], destination, force)
    if source_format == registry.UNLABELLED:
        found = _table(source, table)
        if any(review.quads for review in found.reviews):
            source_format = "table of opinions"
    else:
        found = _labelled(source, source_format, order, keep_unreached)
    reviews, notes = found.reviews, found.notes
    if not reviews:
        raise InputError(source, None, " ".join(["holds no reviews to convert.", *notes]))
    if destination_format == "brat":
        notes += _export(found, destination, categories, drafts)
    else:
        notes += registry.write(reviews, destination, destination_format)
    return Conversion(reviews, source_format, destination_format, notes)


def check_destination(sources: Iterable[Path], destination: Path, force: bool = False) -> None:
    """Refuse to destroy labels there. Not even `force` replaces a source or a file of a BRAT folder."""
    in_source = False
    for source in sources:
        refuse_overwrite(source, destination)
        in_source |= destination.resolve().is_relative_to(source.resolve())
    suffix = destination.suffix.lower()
    is_text = suffix == ".txt" and (in_source or destination.with_suffix(".ann").exists())
    if destination.is_file() and (is_text or suffix in (".ann", ".conf", ".index")):
        raise RoastError(f"{destination} is part of the BRAT folder {destination.parent}. Write elsewhere.")
    protect(destination, force)


def _labelled(source: Path, format: str, order: Sequence[str] | None, keep_unreached: bool) -> Contents:
    if keep_unreached:
        return brat.read_folder(source, keep_unreached=True)
    found = Contents(asqp.read(source, order)) if order else registry.contents(source, format)
    if format == "jsonl" and source.is_file() and (other := jsonl.other_fields(source)):
        found.notes.append(f"Fields left out: {', '.join(other)}")
    if marks := sum(map(len, found.out_of_scope.values())):
        found.notes.append(
            f"OutOfScope marks left out: {marks:,}. Score against the XML to pass over those sentences."
        )
    return found


def _source_format(source: Path) -> str:
    """Packed files and JSON lists are in no format of labels, but may be tables."""
    ending = source.suffix.lower() if source.is_file() else ""
    is_list = ending == ".json" and "".join(lines.head(source)[:1]).lstrip().startswith("[")
    is_table = is_list or ending in (".gz", ".parquet", ".xls")
    return registry.UNLABELLED if is_table else registry.source_format(source)


def _table(source: Path, options: sheets.Options) -> Contents:
    with sheets.open_sheet(source, **options) as sheet:
        if sheets.opinions.is_table(sheet):
            return Contents([found.review for found in sheets.opinions.read(sheet)], notes=[sheet.account])
        reviews = []
        for row in sheet.rows:
            if row.has_quads:
                raise InputError(
                    source, row.line, "labels are read from plain JSONL, with one review a line."
                )
            reviews.append(Review(row.id, row.text))
    return Contents(reviews, notes=[sheet.account])


def _export(found: Contents, folder: Path, categories: Sequence[str], drafts: bool) -> list[str]:
    brat.write(found.reviews, folder, categories, drafts=drafts, unlabelled=found.bare)
    notes = registry.losses(found.reviews, "brat")
    if not scheme.has_categories(folder / "annotation.conf"):
        notes.append("No category is known, so annotators will label triplets. Give --categories for quads.")
    return notes
