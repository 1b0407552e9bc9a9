"""Trimming the labels of the release's `aste2` view.

They count words between spaces, so a phrase takes in whatever is attached to its first and last word: a
punctuation mark or, where no space follows a full stop, a word of the neighbouring sentence.
"""

import re
from dataclasses import replace

from roast_absa.reviews import Review, Span

_EDGE_PUNCTUATION = " .,!?।‘’“”"
#: A full stop between two words. One that follows a shorter word ends an initial or an abbreviation.
_JOINT = re.compile(r"(?<=[^\s.]{4})\.+(?=[^\s\d.])")


def trim(review: Review) -> Review:
    """The review, with its placed phrases cut back to what was probably meant.

    Where a phrase is nothing but two joined words, a target is taken to open the second sentence, and an
    opinion to close the first.
    """
    quads = (
        replace(
            quad,
            target=_trimmed(review.text, quad.target, keep_first=False),
            opinion=_trimmed(review.text, quad.opinion, keep_first=True),
        )
        for quad in review.quads
    )
    return replace(review, quads=tuple(quads))


def _trimmed(text: str, span: Span | None, *, keep_first: bool) -> Span | None:
    if span is None or len(span.spans) != 1:
        return span
    start, end = _bare(text, *span.spans[0])
    first, last = start, end
    for joint in _JOINT.finditer(text, start, end):
        in_first_word = " " not in text[start : joint.start()]
        in_last_word = " " not in text[joint.end() : end]
        if in_last_word and (keep_first or not in_first_word):
            last = min(last, joint.start())
        elif in_first_word:
            first = joint.end()
    return Span.at(text, _bare(text, first, last))


def _bare(text: str, start: int, end: int) -> tuple[int, int]:
    """The offsets without outer punctuation, unless there is nothing else."""
    core = text[start:end].strip(_EDGE_PUNCTUATION) or text[start:end]
    start = text.index(core, start)
    return start, start + len(core)
