"""Shorter and longer reviews made from labelled ones, since customers write both more than the corpora do."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from roast_absa.positions import occurrences
from roast_absa.reviews import Quad, Review, Span

_SENTENCE_START = re.compile(r"(?<=[.!?]) +(?=[A-Z])")
_MOST_SENTENCES = 3
_STOP = re.compile(r"[.,!;:](?!\d)")


def crop(review: Review, rng: random.Random) -> Review:
    """One to three of its sentences. A target that is no longer named becomes implicit."""
    phrases = [span.spans[0] for quad in review.quads for span in (quad.target, quad.opinion) if span]
    starts = (match.end() for match in _SENTENCE_START.finditer(review.text))
    cuts = [0, *(at for at in starts if not any(a < at < b for a, b in phrases)), len(review.text)]
    first = rng.randrange(len(cuts) - 1)
    start, end = cuts[first], cuts[min(first + rng.randint(1, _MOST_SENTENCES), len(cuts) - 1)]
    text = review.text[start:end]

    def kept(span: Span | None) -> Span | None:
        return _moved(span, -start) if span and start <= span.spans[0][0] < end else None

    def mentioned(span: Span | None) -> Span | None:
        return next((Span.at(text, at) for at in occurrences(text, span.text)), None) if span else None

    quads = (
        replace(quad, target=kept(quad.target) or mentioned(quad.target), opinion=opinion)
        for quad in review.quads
        if (opinion := kept(quad.opinion))
    )
    return replace(review, text=text, quads=tuple(quads))


def joined(reviews: Sequence[Review]) -> Review:
    """One review that says what they all say, in turn."""
    text, quads = "", list[Quad]()
    for review in reviews:
        by = len(text)
        quads += (
            replace(q, target=_moved(q.target, by), opinion=_moved(q.opinion, by)) for q in review.quads
        )
        text += review.text + (". " if review.text[-1].isalnum() else " ")
    return Review(reviews[0].id, text, tuple(quads))


def hasty(review: Review) -> Review:
    """As if typed without capitals or stops. Every phrase keeps its place."""
    text = "".join(c.lower() if c.isascii() else c for c in _STOP.sub(" ", review.text))

    def retyped(span: Span | None) -> Span | None:
        return span and Span.at(text, *span.spans)

    quads = (replace(q, target=retyped(q.target), opinion=retyped(q.opinion)) for q in review.quads)
    return replace(review, text=text, quads=tuple(quads))


def _moved(span: Span | None, by: int) -> Span | None:
    return span and Span(span.text, tuple((start + by, end + by) for start, end in span.spans))
