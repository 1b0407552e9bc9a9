"""Hashes in place of words: reviews that score as the originals do, and the signature of a gold set."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace

from roast_absa.reviews import Review, Span, Task, identity

# Reviews are compared across a corpus, phrases mostly within one review.
_REVIEW_DIGITS, _PHRASE_DIGITS = 12, 8
_DIGEST = re.compile("#[0-9a-f]+")

#: Rises with any change to the scorer that can change a score.
VERSION = 1


def redact(review: Review) -> Review:
    """Replace the text and phrases by short hashes. Labels, offsets and existing hashes stay."""
    quads = tuple(
        replace(quad, target=_redact_span(quad.target), opinion=_redact_span(quad.opinion))
        for quad in review.quads
    )
    return replace(review, text=_digest(identity(review.text), _REVIEW_DIGITS), quads=quads)


def _redact_span(span: Span | None) -> Span | None:
    return None if span is None else Span(_digest(span.text.strip(), _PHRASE_DIGITS), span.spans)


def _digest(text: str, digits: int) -> str:
    if not text or (len(text) == digits + 1 and _DIGEST.fullmatch(text)):
        return text
    return "#" + hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:digits]


def signature(gold: Sequence[Review], task: Task = "roast", subset: str = "official", label: str = "") -> str:
    """The same for the same scored tuples, whatever the file format, order, ids or redaction."""
    reviews = sorted(
        json.dumps([review.text, sorted(review.keys(task), key=repr)]) for review in map(redact, gold)
    )
    data = hashlib.sha256("\n".join(reviews).encode()).hexdigest()[:12]
    return (
        f"task:{label or task}|match:exact|subset:{subset}|reviews:{len(gold)}|gold:{data}|version:{VERSION}"
    )
