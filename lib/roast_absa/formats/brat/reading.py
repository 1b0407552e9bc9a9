"""Import a BRAT folder, and report all that is wrong with it at once."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from roast_absa.errors import InputError, RoastError
from roast_absa.formats import lines
from roast_absa.formats.brat import decoding, listing, offsets, scheme, standoff
from roast_absa.formats.brat.standoff import Annotation
from roast_absa.formats.contents import Contents
from roast_absa.reviews import Review
from roast_absa.wording import remarks

MAX_TEXT_BYTES = 16 * 2**20

# BRAT itself reads nothing else.
_ENCODING = "utf-8"


class Faults(RoastError):
    """Every fault found, each with its file and line."""

    def __init__(self, faults: Sequence[InputError]) -> None:
        super().__init__(faults)
        self.faults = list(faults)

    def __str__(self) -> str:
        heading = "1 fault:" if len(self.faults) == 1 else f"{len(self.faults):,} faults:"
        return "\n".join([heading, *map(str, self.faults)])


class Document(NamedTuple):
    """A text, its sound annotations with offsets in code points, how the file counted, and its faults."""

    text: str
    annotations: list[Annotation]
    convention: tuple[str, ...]
    faults: list[InputError]


def read_document(txt: Path, ann: Path | None, keep_bom: bool = False) -> Document:
    """Line ends stay as they are, as offsets depend on them. A byte order mark is dropped."""
    text = _text(txt)
    if ann is None:
        document = Document(text, [], (), [])
    else:
        annotations, faults = standoff.parse(lines.numbered(ann, _ENCODING), ann)
        fit = offsets.fit(text, annotations, ann)
        document = Document(text, fit.annotations, fit.convention, faults + fit.faults)
    return _without_bom(document) if text.startswith(offsets.BOM) and not keep_bom else document


def _text(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise InputError(path, None, f"a review cannot be longer than {MAX_TEXT_BYTES // 2**20} MiB.")
    return lines.decode(path.read_bytes(), path, _ENCODING)


def _without_bom(document: Document) -> Document:
    annotations = [
        a._replace(fragments=tuple((max(start - 1, 0), max(end - 1, 0)) for start, end in a.fragments))
        for a in document.annotations
    ]
    return document._replace(text=document.text[1:], annotations=annotations)


class _Found(NamedTuple):
    """A review that has a .ann file. It is `reached` if its labels are a person's, even if there are none."""

    review: Review
    file: str
    drafted: bool
    reached: bool


def read(path: Path | str) -> list[Review]:
    """The reviews that someone has labelled."""
    return read_folder(path).reviews


def detect(path: Path) -> bool:
    return path.is_dir() or (path.suffix.lower() == ".txt" and path.with_suffix(".ann").exists())


def read_folder(path: Path | str, *, keep_unreached: bool = False) -> Contents:
    """Read a folder with those within it, or one document. Raise all of its `Faults` at once.

    BRAT gives every text a .ann file, so one without labels, or still as a model drafted it, does not show
    that anyone has read the review. It is `unannotated`, unless `keep_unreached` vouches for it.
    """
    importer = _Importer(Path(path))
    for listed in listing.documents(Path(path), importer.faults):
        importer.add(listed)
    return importer.finish(keep_unreached)


class _Importer:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.found: list[_Found] = []
        self.unannotated: list[Review] = []
        self.faults: list[InputError] = []
        self.noted: defaultdict[str, list[str]] = defaultdict(list)
        self.folder_of: dict[str, Path] = {}
        self.foreign_types: set[str] = set()

    def add(self, listed: listing.Listed) -> None:
        try:
            self._add(listed)
        except InputError as fault:
            self.faults.append(fault)
        except OSError as error:
            self.faults.append(InputError(error.filename, None, f"cannot be read: {error.strerror}."))

    def finish(self, keep_unreached: bool) -> Contents:
        labelled = any(found.review.quads or found.review.tuples for found in self.found)
        if self.foreign_types and not (labelled or self.faults):
            types = ", ".join(sorted(self.foreign_types))
            problem = f"no span is an {scheme.OPINION} or a labelled {scheme.TARGET}. The types are {types}."
            self.faults.append(InputError(self.root, None, problem))
        if not (self.faults or self.found or self.unannotated):
            self.faults.append(InputError(self.root, None, "there are no .txt and .ann files here."))
        if self.faults:
            raise Faults(self.faults)
        folder = Contents(unannotated=self.unannotated, notes=remarks(self.noted, examples=20))
        if self.found and all(found.drafted and not found.reached for found in self.found):
            # Until someone starts on it, such a folder is only a file of predictions in another format.
            keep_unreached = True
            folder.notes.append("Nobody has corrected or checked any review: all are a model's drafts.")
        unreached = []
        for found in self.found:
            if found.reached or keep_unreached:
                folder.reviews.append(found.review)
            else:
                folder.unannotated.append(found.review)
                unreached.append(found.file)
        if unreached:
            [count] = remarks(
                {"Unreached reviews left out, as nobody has labelled or corrected them": unreached}
            )
            folder.notes.append(
                f"{count}. If a review has no opinions, or its draft is right, mark any word as "
                f"{scheme.CHECKED}. If all were read, `roast convert --keep-unreached` keeps them."
            )
        return folder

    def _add(self, listed: listing.Listed) -> None:
        txt, ann, entry, with_categories = listed
        if txt is None:
            raise InputError(ann or self.root, None, f"its text, {entry.stem}.txt, is missing.")
        text, annotations, convention, faults = read_document(txt, ann, keep_bom=entry.bom)
        if ann is None:
            self.unannotated.append(Review(entry.id, text, domain=entry.domain))
            self.noted["Texts left out, as they have no .ann file"].append(txt.name)
            return
        decoded = decoding.decode(text, annotations, ann, with_categories)
        review = Review(entry.id, text, tuple(decoded.quads), entry.domain, tuple(decoded.tuples))
        labelled = bool(decoded.quads or decoded.tuples or decoded.checked)
        reached = listing.fingerprint(annotations) != entry.draft if entry.draft else labelled
        self.found.append(_Found(review, ann.name, bool(entry.draft), reached))
        # Several quads can share one faulty line.
        distinct = {str(fault): fault for fault in faults + decoded.faults}
        self.faults += sorted(distinct.values(), key=lambda fault: fault.line or 0)
        if convention:
            self.noted[f"Files whose offsets count {' and '.join(convention)}"].append(ann.name)
        for mark in decoded.unused:
            self.noted[f"{mark.type} annotations left out, as they are part of no quad"].append(
                f"{ann.name}:{mark.line}"
            )
            if scheme.name(mark.type) != scheme.TARGET:
                self.foreign_types.add(mark.type)
        self._check_one_pass(entry.id, ann)

    def _check_one_pass(self, id: str, ann: Path) -> None:
        """Two annotators' copies of an export must not be read as one corpus."""
        parent = ann.parent
        if (first := self.folder_of.setdefault(id, parent)) != parent:
            raise InputError(
                ann, None, f"review {id!r} is also in {first}. Read one annotator's folder at a time."
            )
