"""A phrase as a BRAT span, and back.

A BRAT span cannot cross a line break, overlap itself or lack a position. Where it would not read back as
the same phrase, a note holds the exact one, and counts only until someone moves the span. An opinion's note
is on its event, as BRAT cannot open a document with a note on a trigger.
"""

import re
from collections.abc import Iterable

from roast_absa.formats import jsonl
from roast_absa.formats.brat.scheme import SCORE_NOTE
from roast_absa.formats.brat.standoff import Fragments
from roast_absa.reviews import Span

EXACT_NOTE = "exact="
# BRAT shows one note for each annotation, so the phrase may follow a score.
_EXACT = re.compile(rf"(?:{SCORE_NOTE}.*? )?{EXACT_NOTE}(.*)")

# Every character at which BRAT's own reader would end a line of the .ann file.
_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_BREAK = re.compile(f"[{_BREAKS}]")
_PIECE = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")
_NULL_MARKS = ("T_NULL", "O_NULL")


def fragments(text: str, span: Span) -> Fragments:
    """What BRAT shows of a phrase: each line of it, trimmed, or a zero-width mark if that leaves nothing."""
    pieces: list[tuple[int, int]] = []
    for start, end in span.spans:
        new = [match.span() for match in _PIECE.finditer(text, start, end)]
        pieces += [(a, b) for a, b in new if all(b <= c or d <= a for c, d in pieces)]
    first = span.spans[0][0] if span.spans else 0
    return tuple(pieces) or ((first, first),)


def note(text: str, span: Span) -> str | None:
    """The note that a phrase needs, if any."""
    exact = phrase(text, fragments(text, span)) == span
    return None if exact else EXACT_NOTE + jsonl.dumps(jsonl.span_record(span))


def phrase(text: str, shown: Fragments, notes: Iterable[str] = ()) -> Span | None:
    """The phrase of a BRAT span. One that covers the word T_NULL or O_NULL is implicit."""
    for exact in filter(None, map(_noted, notes)):
        if jsonl.fits(text, exact) and fragments(text, exact) == shown:
            return exact
    span = Span.at(text, *_joined_across_lines(text, shown))
    return None if span.text in _NULL_MARKS else span


def _noted(note: str) -> Span | None:
    match = _EXACT.match(note)
    return match and jsonl.span_from_record("the note", jsonl.loads(match[1]))


def _joined_across_lines(text: str, shown: Fragments) -> list[tuple[int, int]]:
    """BRAT saves one selection that crosses a line break as a fragment for each line."""
    joined = [shown[0]]
    for start, end in shown[1:]:
        gap = text[joined[-1][1] : start]
        if gap.isspace() and _BREAK.search(gap):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined
