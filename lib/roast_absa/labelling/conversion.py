"""Convert between formats, and account for everything that does not arrive."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from roast_absa import sheets
from roast_absa.errors import InputError, RoastError
from roast_absa.files import refuse_overwrite
from roast_absa.formats import asqp, brat, jsonl, registry
from roast_absa.formats.brat import scheme
from roast_absa.reviews import Review
from roast_absa.sheets.layout import id_column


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
    column: str | None = None,
    worksheet: str | None = None,
) -> Conversion:
    """Read the whole source, and only then write.

    `categories` are offered to BRAT's annotators, `order` is that of an ASQP source's quads, and `column`
    and `worksheet` say where the reviews of an unlabelled source are.
    """
    source, destination = Path(source), Path(destination)
    implied = "asqp" if order else registry.UNLABELLED if column or worksheet else None
    source_format = source_format or implied or registry.source_format(source)
    destination_format = destination_format or registry.destination_format(destination)
    if implied not in (None, source_format):
        raise RoastError(f"An option for {implied} sources was given, but the source is {source_format}.")
    if categories and destination_format != "brat":
        raise RoastError("A category list is only used when the destination is a BRAT folder.")
    _protect(source, destination)
    reviews, notes = _read(source, source_format, order, column, worksheet)
    if not reviews:
        raise InputError(source, None, " ".join(["holds no reviews to convert.", *notes]))
    if destination_format == "brat":
        notes += _export(reviews, destination, categories)
    else:
        notes += registry.write(reviews, destination, destination_format)
    return Conversion(reviews, source_format, destination_format, notes)


def _protect(source: Path, destination: Path) -> None:
    refuse_overwrite(source, destination)
    suffix = destination.suffix.lower()
    in_source = destination.resolve().is_relative_to(source.resolve())
    is_text = suffix == ".txt" and (in_source or destination.with_suffix(".ann").exists())
    if destination.is_file() and (is_text or suffix in (".ann", ".conf", ".index")):
        raise RoastError(f"{destination} is part of the BRAT folder {destination.parent}. Write elsewhere.")


def _read(
    source: Path, format: str, order: Sequence[str] | None, column: str | None, worksheet: str | None
) -> tuple[list[Review], list[str]]:
    if format == "brat":
        folder = brat.read_folder(source)
        return folder.reviews, folder.notes
    if format == registry.UNLABELLED:
        return _unlabelled(source, column, worksheet)
    reviews = asqp.read(source, order) if order else registry.read(source, format)
    other = jsonl.other_fields(source) if format == "jsonl" and source.is_file() else []
    return reviews, [f"Fields left out: {', '.join(other)}"] if other else []


def _unlabelled(source: Path, column: str | None, worksheet: str | None) -> tuple[list[Review], list[str]]:
    with sheets.open_sheet(source, column, worksheet) as sheet:
        reviews = [Review(row.id, row.text) for row in sheet.rows]
    other = [name for name in sheet.columns if name not in (sheet.column, id_column(sheet.columns))]
    return reviews, [
        f"The reviews are the column {sheet.column}. Left out: {', '.join(other)}"
    ] if other else []


def _export(reviews: list[Review], folder: Path, categories: Sequence[str]) -> list[str]:
    brat.write(reviews, folder, categories)
    notes = registry.losses(reviews, "brat")
    if not scheme.has_categories(folder / "annotation.conf"):
        notes.append("No category is known, so annotators will label triplets. Give --categories for quads.")
    return notes
