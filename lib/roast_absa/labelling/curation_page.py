"""What each cleaning step changed, with before and after."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import regex
from markupsafe import Markup
from rapidfuzz.distance import Indel

from roast_absa.corpus.cleaning import STEPS, Change
from roast_absa.display import pages
from roast_absa.display.table import Table
from roast_absa.files import write_text
from roast_absa.labelling.curation import RawReviews

#: How many changes of each step, and how many flagged reviews, a page shows.
SHOWN = 200

# Whole words, so that no mark is ever cut from its letter.
_TOKEN = regex.compile(r"\w+|\X")
_INVISIBLE = regex.compile(r"(?V1)[\p{C}\p{Z}--[ \u200c\u200d]]")


@dataclass(frozen=True)
class Changes:
    """Changes, each with the id of its review. They show themselves in a notebook."""

    rows: list[tuple[str, Change]]

    def html(self) -> Markup:
        rows = [(id, change.step, *_compared(change)) for id, change in self.rows]
        return pages.render("labelling/templates/changes.html", rows=rows)

    def _repr_html_(self) -> str:
        return str(self.html())

    def __repr__(self) -> str:
        return f"<{len(self.rows)} changes>"


def changes(reviews: RawReviews, *ids: str) -> Changes:
    """The changes to these reviews, in the order in which they were made."""
    return Changes([(id, change) for id, change in _all_changes(reviews) if id in ids])


def examples(reviews: RawReviews, limit: int = SHOWN) -> Changes:
    """Step by step, its first `limit` changes."""
    by_step: dict[str, list[tuple[str, Change]]] = {step: [] for step in STEPS}
    for id, change in _all_changes(reviews):
        if len(by_step[change.step]) < limit:
            by_step[change.step].append((id, change))
    return Changes([row for rows in by_step.values() for row in rows])


def steps_table(reviews: RawReviews) -> Table:
    changed = Counter(step for entry in reviews.entries for step in {c.step for c in entry.cleaned.changes})
    frame = pd.DataFrame([(step, changed[step]) for step in STEPS], columns=["Step", "Reviews changed"])
    return Table("cleaning_steps", f"Cleaning {len(reviews.entries):,} reviews", frame)


def flags_table(reviews: RawReviews, limit: int = SHOWN) -> Table:
    """The flagged reviews, each copy beside the review that it repeats."""
    flagged = [entry for entry in reviews.entries if entry.finding.flags]
    rows = []
    for entry in flagged[:limit]:
        original = None if entry.finding.copy_of is None else reviews.entries[entry.finding.copy_of]
        repeats = f"{original.row.id}: {original.cleaned.text}" if original else ""
        rows.append([entry.row.id, ", ".join(entry.finding.flags), entry.cleaned.text, repeats])
    notes = (f"The first {limit:,} of {len(flagged):,}.",) if len(flagged) > limit else ()
    return Table(
        "flags", "Flagged reviews", pd.DataFrame(rows, columns=["Review", "Flags", "Text", "Repeats"]), notes
    )


def write_page(reviews: RawReviews, path: Path) -> None:
    """The counts, the flagged reviews and each step's changes. The page shows what was removed."""
    page = pages.render(
        "labelling/templates/curation.html",
        title=f"Cleaning {', '.join(source.name for source in reviews.sources)}",
        tables=[steps_table(reviews), flags_table(reviews)],
        changes=examples(reviews),
        most=SHOWN,
    )
    write_text(path, page)


def _all_changes(reviews: RawReviews) -> Iterable[tuple[str, Change]]:
    return ((entry.row.id, change) for entry in reviews.entries for change in entry.cleaned.changes)


def _compared(change: Change) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """The text before and after, as stretches that each say whether they changed."""
    old, new = _TOKEN.findall(change.before), _TOKEN.findall(change.after)
    edits = [(edit, edit.tag != "equal") for edit in Indel.opcodes(old, new)]
    return (
        [_stretch(old[edit.src_start : edit.src_end], changed) for edit, changed in edits],
        [_stretch(new[edit.dest_start : edit.dest_end], changed) for edit, changed in edits],
    )


def _stretch(tokens: list[str], changed: bool) -> tuple[str, bool]:
    """In a changed stretch, characters that do not show are spelt out."""
    text = "".join(tokens)
    if changed:
        text = _INVISIBLE.sub(lambda match: "↵\n" if match[0] == "\n" else f"‹U+{ord(match[0]):04X}›", text)
    return text, changed
