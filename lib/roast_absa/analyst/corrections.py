"""A table of opinions that a model drafts and a person corrects, as labels to train on."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from roast_absa import sheets
from roast_absa.analyst.extractor import Extractor
from roast_absa.errors import InputError, RoastError
from roast_absa.files import replacing
from roast_absa.formats import registry
from roast_absa.reviews import Review
from roast_absa.sheets.opinions import Labelled
from roast_absa.wording import counted

#: If a table has this column, only the reviews with a mark in it count.
CHECKED = "checked"
#: What a spreadsheet stores for an empty tick box, and what people type for "not yet".
_UNMARKED = ("", "false", "0", "no", "n")
_MOST_FAULTS = 20


def draft(
    source: sheets.Sources,
    destination: Path,
    extractor: Extractor,
    reviews: int,
    **table: Unpack[sheets.Options],
) -> None:
    """Write a new table of the opinions in a random choice of reviews, with the column `checked` empty."""
    if destination.exists():
        raise RoastError(f"{destination} exists, and may hold corrections. Choose another name.")
    with sheets.open_sheet(source, **table) as sheet:
        written = [Review(row.id, row.text) for row in sheet.rows if row.text.strip()]
    chosen = random.Random(0).sample(written, min(reviews, len(written)))
    columns = ["id", "review", "target", "category", "opinion", "polarity", CHECKED]
    with replacing(destination) as new, sheets.writer(new, columns) as write_row:
        for result in extractor.stream(chosen):
            for quad in result.quads:
                write_row([result.id, result.text, *quad.key(), None])
            if not result.quads:
                write_row([result.id, result.text, *[None] * 5])


def is_table(path: Path) -> bool:
    """Whether a file is a spreadsheet by its name, and not one of the datasets that also end in `.tsv`."""
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.suffix.lower() == ".tsv":
        return registry.source_format(path) == registry.UNLABELLED
    return ending in sheets.TABLES and not path.is_dir()


def read(path: Path, say: Callable[[str], object], **table: Unpack[sheets.Options]) -> list[Review]:
    """The reviews of a corrected table. `say` is told which were left out, and what was taken for a slip."""
    with sheets.open_sheet(path, **table) as sheet:
        say(sheet.account)
        mark = sheets.find_column(sheet.columns, CHECKED)
        found = sheets.opinions.read(sheet)
    if mark:
        kept = [one for one in found if any(_is_marked(row.cells.get(mark)) for row in one.rows)]
        say(f"Marked in the column {mark!r}: {len(kept):,} of {counted(len(found), 'review')}.")
    else:
        # A review that the model could not read has no opinions in the table, whatever it says.
        kept = [one for one in found if one.review.quads or not one.flag]
        if unread := len(found) - len(kept):
            say(f"Left out, since they are flagged and have no labels: {counted(unread, 'review')}.")
        say(
            f"Taking the labels of {counted(len(kept), 'review')} as right. If you have not checked them "
            f"all, add a column {CHECKED!r} and mark those that you have."
        )
    _refuse_faults(path, kept)
    return _in_one_spelling(_in_one_domain([one.review for one in kept if one.review.text.strip()]), say)


def _is_marked(cell: object) -> bool:
    return sheets.cell_text(cell).strip().casefold() not in _UNMARKED


def _refuse_faults(path: Path, found: Sequence[Labelled]) -> None:
    """Name all the rows at once. Training without them would teach the model to miss such opinions."""
    faults = sorted(_faults(found))
    if faults:
        (line, first), *others = faults[:_MOST_FAULTS]
        lines = [first, *(f"{path}:{line}: {problem}" for line, problem in others)]
        if len(faults) > _MOST_FAULTS:
            lines.append(f"And {len(faults) - _MOST_FAULTS:,} more.")
        raise InputError(path, line, "\n".join(lines))


def _faults(found: Sequence[Labelled]) -> Iterator[tuple[int, str]]:
    has_categories = any(quad.category for one in found for quad in one.review.quads)
    for one in found:
        for line, quad in zip(one.lines, one.review.quads, strict=True):
            for role, span in (("target", quad.target), ("opinion", quad.opinion)):
                if span and not span.spans:
                    advice = "Copy the review's own words, or empty the cell."
                    yield line, f"the {role} {span.text!r} is not in the review. {advice}"
            if has_categories and not quad.category:
                yield line, "this opinion has no category. Give every opinion one, or none."


def _in_one_domain(reviews: list[Review]) -> list[Review]:
    """Reviews that were typed in have no domain, and belong to that of the others if they all have one."""
    domains = {review.domain for review in reviews if review.domain}
    return [replace(review, domain=min(domains)) for review in reviews] if len(domains) == 1 else reviews


def _in_one_spelling(reviews: list[Review], say: Callable[[str], object]) -> list[Review]:
    """Spreadsheets capitalise what is typed, so names that differ only in case take the commonest form."""
    uses = Counter(quad.category for review in reviews for quad in review.quads if quad.category)
    commonest: dict[str, str] = {}
    spelling: dict[str | None, str] = {}
    for name in sorted(uses, key=lambda name: (-uses[name], name.swapcase())):
        spelling[name] = commonest.setdefault(name.casefold(), name)
        if spelling[name] != name:
            say(f"Reading the category {name!r} as {spelling[name]!r}.")
    return [
        replace(review, quads=tuple(replace(q, category=spelling.get(q.category)) for q in review.quads))
        for review in reviews
    ]
