"""Reviews as word pieces that remember their offsets, cut into passages that fit an encoder."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from roast_absa.positions import inside_word, trimmed
from roast_absa.reviews import POLARITIES, Quad, Span

#: The first and the last piece of a phrase.
Extent = tuple[int, int]
#: No original method has a label for `conflict`.
SENTIMENTS = POLARITIES[:3]


class Triplet(NamedTuple):
    """An opinion placed on the pieces of a passage."""

    target: Extent
    opinion: Extent
    polarity: str


@dataclass(frozen=True, eq=False)
class Passage:
    """A review, or one window on a long review. Offsets count from the start of the whole `text`."""

    #: The place of its review in the list that was cut.
    review: int
    text: str
    ids: tuple[int, ...]
    starts: tuple[int, ...]
    ends: tuple[int, ...]
    begins_word: tuple[bool, ...]

    def __len__(self) -> int:
        return len(self.ids)

    def extent(self, span: Span | None) -> Extent | None:
        """The pieces that cover a span; None unless it is one fragment, wholly within this passage."""
        if span is None or len(span.spans) != 1:
            return None
        start, end = trimmed(self.text, *span.spans[0])
        first, last = bisect_right(self.ends, start), bisect_left(self.starts, end) - 1
        return (first, last) if first <= last and self.starts[0] <= start and end <= self.ends[-1] else None

    def span(self, extent: Extent) -> Span:
        """The phrase under these pieces, as the review spells it."""
        return Span.at(self.text, (self.starts[extent[0]], self.ends[extent[1]]))

    def phrase(self, extent: Extent) -> tuple[int, ...]:
        """The ids of these pieces."""
        return self.ids[extent[0] : extent[1] + 1]

    def triplets(self, quads: Sequence[Quad]) -> list[Triplet]:
        """The quads with both phrases in this passage, in order. A pair keeps its first polarity."""
        placed: dict[tuple[Extent, Extent], str] = {}
        for quad in quads:
            target, opinion = self.extent(quad.target), self.extent(quad.opinion)
            if target and opinion and quad.polarity in SENTIMENTS:
                placed.setdefault((target, opinion), quad.polarity)
        return [Triplet(*pair, polarity) for pair, polarity in placed.items()]

    def quad(self, triplet: Triplet, score: float | None = None) -> Quad:
        """A triplet in the review's own words."""
        return Quad(self.span(triplet.target), None, self.span(triplet.opinion), triplet.polarity, score)


def passages(tokenizer: Any, texts: Sequence[str], room: int) -> list[Passage]:
    """Passages of at most `room` pieces, in order. A text without pieces has none."""
    encoded = tokenizer(list(texts), add_special_tokens=False, verbose=False)
    found = []
    for index, (text, encoding) in enumerate(zip(texts, encoded.encodings, strict=True)):
        pieces = _pieces(text, encoding)
        for start, end in windows([begins for *_, begins in pieces], room):
            found.append(Passage(index, text, *zip(*pieces[start:end], strict=True)))
    return found


def windows(begins_word: Sequence[bool], room: int) -> list[tuple[int, int]]:
    """Ranges that cover all pieces and overlap by a quarter of `room`, cut between words if one is near."""

    def cut(at: int) -> int:
        return next((near for near in range(at, at - room // 4, -1) if begins_word[near]), at)

    start, found = 0, []
    while len(begins_word) - start > room:
        found.append((start, cut(start + room)))
        start = cut(found[-1][1] - room // 4)
    return [*found, (start, len(begins_word))] if begins_word else []


def _pieces(text: str, encoding: Any) -> list[tuple[int, int, int, bool]]:
    """Id, start, end and whether it begins a word, for each piece that is more than white space."""
    pieces, previous_word = [], None
    for piece, offsets, word in zip(encoding.ids, encoding.offsets, encoding.word_ids, strict=True):
        start, end = trimmed(text, *offsets)
        if start < end:
            pieces.append((piece, start, end, word != previous_word or not inside_word(text, start)))
            previous_word = word
    return pieces
