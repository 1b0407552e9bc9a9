"""Reviews as overlapping windows of tokens, and gold quads as token positions in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roast_absa.positions import locate, occurrences, trimmed
from roast_absa.reviews import POLARITIES, Key, Review, Span, Task

Integers = NDArray[np.int64]

#: The longest span, in tokens.
WIDTH = 48
#: A span may start or end this many characters inside its edge token. A negative trim reaches outside it,
#: to characters that the tokeniser dropped, such as joiners.
TRIMS = range(-2, 18)
#: Columns of `Window.tokens`.
ID, SHAPE, SENTENCE, START, END = range(5)
#: Columns of `Window.gold`: first token, last token and their trims for each role; then the labels.
TARGET, OPINION, CATEGORY, POLARITY = slice(0, 4), slice(4, 8), 8, 9
#: Lower case, capitalised, capitals. An uncased encoder cannot see this, and exact match depends on it.
SHAPES = 3

#: Its margin, a quarter on each side, still holds the longest span.
_CUT_SIZE = 4 * WIDTH + 2
_IMPLICIT = (0, 0, TRIMS.index(0), TRIMS.index(0))
_SENTENCE_ENDS = [ord(character) for character in ".!?।。"]


@dataclass
class Window:
    """A stretch of a review between the encoder's two special tokens. Token 0 stands for 'implicit'."""

    review: int
    tokens: Integers
    #: It answers for the opinions that start at these tokens; the others are context.
    owned: range
    domain: int = 0
    #: Whose manner of labelling it follows; 0 is the model's own.
    style: int = 0
    gold: list[tuple[int, ...]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.tokens)


def cut(texts: Sequence[str], tokenizer: Any, size: int) -> list[list[Window]]:
    """The windows of each text, of at most `size` tokens. A text without tokens has none.

    Few training reviews fill a window, so the encoder is weak near its end. A text that has to be cut
    anyway therefore gets windows of about half the size.
    """
    first, last = ([token, 0, 0, 0, 0] for token in tokenizer.encode("").ids)
    windows: list[list[Window]] = []
    for index, (text, encoding) in enumerate(
        zip(texts, tokenizer.encode_batch(texts, add_special_tokens=False), strict=True)
    ):
        tokens = _describe(text, encoding)
        room = (size if len(tokens) <= size - 2 else min(size, max(_CUT_SIZE, size // 2))) - 2
        margin = room // 4
        windows.append([])
        done = 0
        while done < len(tokens):
            start = max(0, min(done - margin, len(tokens) - room))
            stop = len(tokens) if start + room >= len(tokens) else start + room - margin
            body = tokens[start : start + room]
            owned = range(done - start + 1, stop - start + 1)
            windows[-1].append(Window(index, np.concatenate([[first], body, [last]]), owned))
            done = stop
    return windows


def _describe(text: str, encoding: Any) -> Integers:
    tokens = np.empty((len(encoding), 5), np.int64)
    if not len(tokens):
        return tokens
    characters = np.array([text + " "]).view("U1")
    start, end = np.fromiter(chain.from_iterable(encoding.offsets), np.int64).reshape(-1, 2).T
    start = np.minimum(start + np.strings.isspace(characters[start]), end)
    capital = np.strings.isupper(characters[start])
    stops = (characters[end - 1].view(np.uint32)[:, None] == _SENTENCE_ENDS).any(1)
    stops[:-1] &= ~stops[1:]  # "..." ends one sentence.
    tokens[:, ID], tokens[:, START], tokens[:, END] = encoding.ids, start, end
    tokens[:, SHAPE] = capital * (1 + (np.strings.isupper(characters[end - 1]) & (end - start > 1)))
    tokens[:, SENTENCE] = stops.cumsum() - stops
    return tokens


def label(review: Review, windows: list[Window], categories: dict[str | None, int], task: Task) -> set[Key]:
    """Put each gold quad in the window that owns it. Returns the gold tuples that fit in none."""
    placed = set()
    for quad in locate(review).quads:
        for window in windows:
            target = _position(review.text, quad.target, window)
            opinion = _position(review.text, quad.opinion, window)
            if opinion and (opinion[0] or (target or _IMPLICIT)[0] or window.owned[0]) in window.owned:
                target = target or _other_mention(review.text, quad.target, window)
                if target and (opinion[0] or target[0] or quad.target is None):
                    category = categories.get(quad.key(task)[1], -1)
                    row = (*target, *opinion, category, POLARITIES.index(quad.polarity))
                    if row not in window.gold:
                        window.gold.append(row)
                    placed.add(quad.key(task))
                    break
    return review.keys(task) - placed


def _position(text: str, span: Span | None, window: Window) -> tuple[int, ...] | None:
    if span is None:
        return _IMPLICIT
    if len(span.spans) != 1 or not span.text.strip():
        return None
    start, end = trimmed(text, *span.spans[0])
    starts, ends = window.tokens[:, START], window.tokens[:, END]
    covered = np.flatnonzero((starts < end) & (ends > start) & (ends > starts))
    if not len(covered) or covered[-1] - covered[0] >= WIDTH:
        return None
    first, last = int(covered[0]), int(covered[-1])
    trims = start - int(starts[first]), int(ends[last]) - end
    return (first, last, *map(TRIMS.index, trims)) if all(trim in TRIMS for trim in trims) else None


def _other_mention(text: str, span: Span | None, window: Window) -> tuple[int, ...] | None:
    mentions = occurrences(text, span.text) if span else []
    return next(filter(None, (_position(text, Span.at(text, at), window) for at in mentions)), None)
