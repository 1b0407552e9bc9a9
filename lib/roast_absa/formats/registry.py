"""The one table of formats, and reading and writing by a format's name or by a file's look."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from roast_absa.errors import InputError, RoastError, check_name
from roast_absa.formats import acos, asqp, aste, brat, dmaste, jsonl, review_xml
from roast_absa.reviews import Review
from roast_absa.wording import remarks


@dataclass(frozen=True)
class Format:
    """How labelled reviews are read from one kind of file, and perhaps written to it."""

    read: Callable[[Path], list[Review]]
    #: Whether a file's content looks like this format.
    detect: Callable[[Path], bool]
    write: Callable[[list[Review], Path], None] | None = None
    #: What writing loses of a review, given its place in the file.
    losses: Callable[[Review, int], Iterable[str]] = lambda review, position: ()
    #: The endings that name this format in a source, whatever its content, and in a destination.
    source_endings: tuple[str, ...] = ()
    destination_endings: tuple[str, ...] = ()


#: A file has the first format that detects it, so the more particular ones come first.
FORMATS = {
    "brat": Format(brat.read, brat.detect, brat.write, brat.losses, (".ann",), ("",)),
    "oats": Format(review_xml.read, review_xml.detect_oats),
    "semeval": Format(review_xml.read, review_xml.detect),
    "jsonl": Format(
        jsonl.read,
        jsonl.detect,
        jsonl.write,
        source_endings=(".jsonl",),
        destination_endings=(".jsonl", ".ndjson"),
    ),
    "dmaste": Format(dmaste.read, dmaste.detect),
    "aste": Format(aste.read, aste.detect, aste.write, aste.losses),
    "tuples": Format(asqp.read_tuples, asqp.detect_tuples),
    "acos": Format(acos.read, acos.detect),
    "asqp": Format(asqp.read, asqp.detect, asqp.write, asqp.losses, destination_endings=(".txt",)),
}
WRITERS = {name: format.write for name, format in FORMATS.items() if format.write}

#: Stands for a spreadsheet, or a text file with one review a line.
UNLABELLED = "unlabelled"
_UNLABELLED_ENDINGS = (".csv", ".xlsx")


def read(path: Path | str, format: str | None = None) -> list[Review]:
    """The labelled reviews of a file or BRAT folder. The format is inferred from the content if not given."""
    format = format or source_format(Path(path))
    if format == UNLABELLED:
        raise InputError(path, None, f"found no labels in any of the formats {', '.join(FORMATS)}.")
    check_name("format", format, FORMATS)
    return FORMATS[format].read(Path(path))


def write(reviews: Iterable[Review], path: Path | str, format: str | None = None) -> list[str]:
    """Write reviews, and return what the format could not hold. It is inferred from the name if not given."""
    format, reviews = format or destination_format(Path(path)), list(reviews)
    check_name("format to write", format, WRITERS)
    WRITERS[format](reviews, Path(path))
    return losses(reviews, format)


def losses(reviews: Sequence[Review], format: str) -> list[str]:
    """One line for each kind of loss, with its count and the ids of the first reviews that it affects."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    for position, review in enumerate(reviews, 1):
        for loss in FORMATS[format].losses(review, position):
            places[loss].append(review.id)
    return remarks(places, "in review ")


def source_format(path: Path) -> str:
    """The format of an existing file or folder."""
    if not (path.is_file() or path.is_dir()):
        path.stat()
        raise RoastError(f"{path} can be read only once, so its format must be named.")
    ending = path.suffix.lower() if path.is_file() else None
    if ending in _UNLABELLED_ENDINGS:
        return UNLABELLED
    named = next((name for name, format in FORMATS.items() if ending in format.source_endings), None)
    return named or next((name for name, format in FORMATS.items() if format.detect(path)), UNLABELLED)


def destination_format(path: Path) -> str:
    """The format that a name asks for. A folder counts as a name without an ending."""
    ending = "" if path.is_dir() else path.suffix.lower()
    for name, format in FORMATS.items():
        if ending in format.destination_endings:
            return name
    raise RoastError(
        f"Cannot tell a format from the name {path.name}. "
        "Use .jsonl, .txt for ASQP or no extension for a BRAT folder, or name the format (--to)."
    )
