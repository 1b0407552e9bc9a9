"""The one table of formats, and reading and writing by a format's name or by a file's look."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from roast_absa.errors import InputError, RoastError, check_name
from roast_absa.formats import acos, asqp, aste, brat, dmaste, jsonl, lines, review_xml
from roast_absa.formats.contents import INVALID, Contents, leniently
from roast_absa.reviews import Review
from roast_absa.wording import remarks

_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Format:
    """How labelled reviews are read from one kind of file, and perhaps written to it."""

    read: Callable[[Path], list[Review] | Contents]
    #: Whether a file's content looks like this format.
    detect: Callable[[Path], bool]
    write: Callable[[list[Review], Path], None] | None = None
    #: What writing loses of a review, given its place in the file.
    losses: Callable[[Review, int], Iterable[str]] = lambda review, position: ()
    #: The endings that name this format in a source, whatever its content, and in a destination.
    source_endings: tuple[str, ...] = ()
    destination_endings: tuple[str, ...] = ()
    #: Reads a system's output, given the gold reviews by id. An invalid quad is kept, to count as wrong.
    read_predictions: Callable[[Path, Mapping[str, Review]], list[Review] | Contents] | None = None


#: A file has the first format that detects it, so the more particular ones come first.
FORMATS = {
    "brat": Format(brat.read_folder, brat.detect, brat.write, brat.losses, (".ann",), ("",)),
    "oats": Format(review_xml.contents, review_xml.detect_oats),
    "semeval": Format(review_xml.contents, review_xml.detect),
    "jsonl": Format(
        jsonl.contents,
        jsonl.detect,
        jsonl.write,
        source_endings=(".jsonl",),
        destination_endings=(".jsonl", ".ndjson"),
        read_predictions=lambda path, gold: jsonl.contents(path, quads=leniently, gold=gold),
    ),
    "dmaste": Format(
        dmaste.read, dmaste.detect, read_predictions=lambda path, gold: dmaste.read(path, quads=leniently)
    ),
    "aste": Format(
        aste.read,
        aste.detect,
        aste.write,
        aste.losses,
        read_predictions=lambda path, gold: aste.read(path, quads=leniently),
    ),
    "tuples": Format(asqp.read_tuples, asqp.detect_tuples),
    "acos": Format(
        acos.contents, acos.detect, read_predictions=lambda path, gold: acos.read(path, quads=leniently)
    ),
    "asqp": Format(
        asqp.read,
        asqp.detect,
        asqp.write,
        asqp.losses,
        destination_endings=(".txt",),
        read_predictions=lambda path, gold: asqp.read(path, quads=leniently),
    ),
}
WRITERS = {name: format.write for name, format in FORMATS.items() if format.write}

#: Stands for a spreadsheet, or a text file with one review a line.
UNLABELLED = "unlabelled"
_UNLABELLED_ENDINGS = (".csv", ".xlsx")


def read(
    path: Path | str,
    format: str | None = None,
    *,
    say: Callable[[str], object] = _LOG.warning,
) -> list[Review]:
    """The labelled reviews of a file or BRAT folder. The format is inferred from the content if not given.

    `say` is told what was left out, such as the reviews that no annotator has reached.
    """
    found = contents(path, format)
    for note in found.notes:
        say(f"{path}: {note}")
    return found.reviews


def contents(path: Path | str, format: str | None = None) -> Contents:
    """The reviews that `read` gives, with all else that its reader found."""
    return _contents(_format(path, format).read(Path(path)), Path(path))


def predictions(path: Path | str, gold: Mapping[str, Review]) -> Contents:
    """A system's answers for these gold reviews, by id. Its invalid quads are kept and noted."""
    reader = _format(path, None).read_predictions
    found = _contents(reader(Path(path), gold), Path(path)) if reader else contents(path)
    invalid = [
        (r.id, q.opinion.text) for r in found.reviews for q in r.quads if q.polarity == INVALID and q.opinion
    ]
    if invalid:
        [count] = remarks(
            {"Invalid predictions, which count as wrong": [id for id, _ in invalid]}, "in review "
        )
        found.notes.append(f"{count}. In the first, {invalid[0][1]}")
    return found


def _format(path: Path | str, name: str | None) -> Format:
    name = name or source_format(Path(path))
    if name == UNLABELLED:
        raise InputError(path, None, f"found no labels in any of the formats {', '.join(FORMATS)}.")
    check_name("format", name, FORMATS)
    return FORMATS[name]


def _contents(read: list[Review] | Contents, path: Path) -> Contents:
    found = read if isinstance(read, Contents) else Contents(read)
    if path.is_file() and not (codec := lines.encoding(path)).startswith("utf"):
        found.notes.append(f"The file is not Unicode, and was read as {codec}.")
    return found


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
