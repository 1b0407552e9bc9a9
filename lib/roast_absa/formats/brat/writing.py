"""Export reviews as a BRAT folder."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from roast_absa.errors import RoastError
from roast_absa.files import replacing
from roast_absa.formats import jsonl, lines, spelling
from roast_absa.formats.brat import listing, phrases, scheme, standoff
from roast_absa.formats.brat.standoff import Annotation
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span


def write(
    reviews: Iterable[Review],
    folder: Path | str,
    categories: Iterable[str] = (),
    *,
    drafts: bool = False,
    unlabelled: Container[Review] = (),
) -> None:
    """Make a new folder that BRAT can open. Annotators may choose from `categories` and those in use.

    A folder that holds anything is refused, so that nobody's annotations are ever replaced. Phrases
    without offsets are placed by `positions.locate`.

    Labels are a model's `drafts` if every quad has a score. Among people's labels, a review that has none
    is marked as checked, unless it is still `unlabelled`.
    """
    folder, reviews = Path(folder), list(reviews)
    _refuse_occupied(folder)
    offered: list[str | None] = [*categories, *_categories_in_use(reviews)]
    with_categories = any(category is not None for category in offered)
    labelled = any(review.quads or review.tuples for review in reviews)
    drafts = labelled and (drafts or {q.score is None for r in reviews for q in r.quads} == {False})
    entries = []
    with replacing(folder) as new:
        new.mkdir()
        for review, entry in zip(reviews, listing.places(reviews), strict=True):
            annotations = _annotations(
                review, with_categories, labelled and not drafts and review not in unlabelled
            )
            ann = "".join(standoff.format_line(annotation) + "\n" for annotation in annotations)
            (new / f"{entry.stem}.txt").write_bytes(review.text.encode())
            (new / f"{entry.stem}.ann").write_bytes(ann.encode())
            entries.append(entry._replace(draft=listing.fingerprint(annotations)) if drafts else entry)
        listing.write_index(entries, new)
        for name, content in scheme.configuration(offered).items():
            lines.write(content, new / name)
        # Something may have arrived during a long export.
        _refuse_occupied(folder)


def losses(review: Review, position: int) -> Iterator[str]:
    """What `write` leaves out of a review, or changes."""
    unplaced = sum(not span.spans for span in review.phrases())
    absent = sum(not span.spans for span in locate(review).phrases()) if unplaced else 0
    yield from ["Phrases without offsets, trimmed and placed nearest their partner"] * (unplaced - absent)
    yield from ["Phrases that are empty or absent from the text, kept as a note at its start"] * absent


def _refuse_occupied(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise RoastError(
            f"{folder} already exists, and may hold annotations. Export to a new or empty folder."
        )


def _categories_in_use(reviews: list[Review]) -> list[str | None]:
    used = {quad.category for review in reviews for quad in review.quads}
    used.update(category for review in reviews for category, _ in review.tuples)
    return sorted(used, key=scheme.category_value)


def _annotations(review: Review, with_categories: bool, finished: bool) -> list[Annotation]:
    """Quads share the span of a phrase that they share."""
    try:
        jsonl.check_offsets(review)
    except ValueError as error:
        raise RoastError(f"In review {review.id!r}, {error}") from None
    page = _Page(review.text, with_categories)
    for quads in _events(locate(review).quads):
        page.add_opinion(quads)
    for category, polarity in review.tuples:
        page.add_event(scheme.OVERALL, page.cue, [], category, polarity)
    if finished and not page.annotations:
        page.add_span(scheme.CHECKED, page.cue)
    return page.annotations


def _events(quads: Sequence[Quad]) -> Iterator[list[Quad]]:
    """Runs of quads that differ only in their explicit target: each run is one event."""
    run: list[Quad] = []
    for quad in quads:
        if run and not _continues(run, quad):
            yield run
            run = []
        run.append(quad)
    if run:
        yield run


def _continues(run: list[Quad], quad: Quad) -> bool:
    first = run[0]
    if not (first.target and quad.target and quad.opinion == first.opinion):
        return False
    return replace(quad, target=first.target) == first and quad not in run


class _Page:
    """Collects the annotations of one text, and numbers them."""

    def __init__(self, text: str, with_categories: bool) -> None:
        self.text, self.with_categories = text, with_categories
        #: Where to hang an event that has no words of its own.
        self.cue = Span.at(text, spelling.first_word(text))
        self.annotations: list[Annotation] = []
        self._counts: Counter[str] = Counter()
        self._spans: dict[tuple[str, Span], str] = {}

    def add_opinion(self, quads: list[Quad]) -> None:
        first = quads[0]
        targets = [self.add_span(scheme.TARGET, quad.target) for quad in quads if quad.target]
        type = scheme.OPINION if first.opinion else scheme.IMPLICIT_OPINION
        trigger = first.opinion or first.target or self.cue
        event = self.add_event(type, trigger, targets, first.category, first.polarity)
        if not targets:
            self._attach("A", scheme.IMPLICIT_TARGET, event)
        notes = [None if first.score is None else f"{scheme.SCORE_NOTE}{first.score}"]
        notes.append(phrases.note(self.text, first.opinion) if first.opinion else None)
        if any(notes):
            self._attach("#", scheme.NOTE, event, " ".join(filter(None, notes)))

    def add_event(
        self, type: str, trigger: Span, targets: list[str], category: str | None, polarity: str
    ) -> str:
        roles = [(f"{scheme.TARGET}{n if n > 1 else ''}", id) for n, id in enumerate(targets, 1)]
        id = self._new_id("E")
        self.annotations.append(Annotation(id, type, ((type, self.add_span(type, trigger)), *roles)))
        if self.with_categories:
            self._attach("A", scheme.CATEGORY, id, scheme.category_value(category))
        self._attach("A", scheme.POLARITY, id, polarity)
        return id

    def add_span(self, type: str, span: Span) -> str:
        if (type, span) not in self._spans:
            id = self._spans[type, span] = self._new_id("T")
            shown = phrases.fragments(self.text, span)
            self.annotations.append(Annotation(id, type, (), Span.at(self.text, *shown).text, shown))
            if type == scheme.TARGET and (note := phrases.note(self.text, span)):
                self._attach("#", scheme.NOTE, id, note)
        return self._spans[type, span]

    def _attach(self, kind: str, type: str, subject: str, value: str = "") -> None:
        self.annotations.append(Annotation(self._new_id(kind), type, (("", subject),), value))

    def _new_id(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind}{self._counts[kind]}"
