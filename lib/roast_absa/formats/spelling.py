"""How files spell polarities, implicit phrases, and phrases given as indices of words."""

import re
import reprlib
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from roast_absa.reviews import POLARITIES, Span

NULL = "NULL"

_SPELLINGS = {spelling: name for name in POLARITIES for spelling in (name, name[:3])}

Offsets = tuple[int, int]

_WORD = re.compile(r"\S+")


def polarity(value: object) -> str:
    """The polarity that a file means by `positive`, `Positive` or `POS`."""
    name = _SPELLINGS.get(value.strip().lower()) if isinstance(value, str) else None
    if name is None:
        raise ValueError(f"{reprlib.repr(value)} is not a polarity. Use one of {', '.join(POLARITIES)}.")
    return name


def phrase(text: str) -> Span | None:
    """A phrase given as a string alone. Only `NULL` is implicit: the release counts "" as explicit."""
    return None if text == NULL else Span(text)


def word_offsets(text: str) -> list[Offsets]:
    """Where each word stands."""
    return [match.span() for match in _WORD.finditer(text)]


def span_of_words(text: str, words: Sequence[Offsets], indices: Sequence[Any]) -> Span:
    """The span of these words. Each run of neighbours is one fragment."""
    if not indices or not all(type(index) is int and 0 <= index < len(words) for index in indices):
        raise ValueError(f"{reprlib.repr(indices)} are not word indices of a text with {len(words)} words.")
    fragments = [words[indices[0]]]
    for previous, index in pairwise(indices):
        if index == previous + 1:
            fragments[-1] = (fragments[-1][0], words[index][1])
        else:
            fragments.append(words[index])
    return Span.at(text, *fragments)


def first_word(text: str) -> Offsets:
    """Where the first word stands, or (0, 0) in a blank text."""
    match = _WORD.search(text)
    return match.span() if match else (0, 0)
