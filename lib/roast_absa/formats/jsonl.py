"""The project's own format: one JSON object a review, for gold and predictions alike."""

import json
import math
import reprlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from roast_absa.formats import lines, spelling
from roast_absa.formats.contents import Contents, Quads, strictly
from roast_absa.reviews import Quad, Review, Span
from roast_absa.wording import listed, remarks

FIELDS = frozenset({"id", "text", "quads", "domain", "tuples"})
_QUAD_FIELDS = frozenset({"target", "category", "opinion", "polarity"})


def read(path: Path | str) -> list[Review]:
    """Every review, with each span checked against its text. Without an id, reviews count from "1"."""
    return contents(path).reviews


def contents(
    path: Path | str, *, quads: Quads = strictly, gold: Mapping[str, Review] | None = None
) -> Contents:
    """As `read`, noting the lines without `quads`. A line without a text takes that of its id in `gold`."""
    found, nested = Contents(), set[str]()

    def parse(id: str, line: str) -> Review:
        record = loads(line)
        if gold is not None and isinstance(record, dict) and "id" in record and record.get("text") is None:
            review = _answer(from_record(record | {"text": ""}, id, quads), gold)
        else:
            review = from_record(record, id, lambda parse, rows: quads(_fitting(parse, record["text"]), rows))
        if not record.keys() & {"quads", "tuples"}:
            found.bare.add(review)
            nested.update(name for name, value in record.items() if isinstance(value, list | dict))
        return review

    found.reviews = list(lines.parsed(path, parse))
    if nested or len(found.bare) < len(found.reviews):
        ids = [review.id for review in found.reviews if review in found.bare]
        advice = (
            f". Labels are read only from `quads`, not from {listed(map('`{}`'.format, sorted(nested)))}."
        )
        notes = remarks({"Reviews with no `quads` field, and so no opinions": ids} if ids else {}, "review ")
        found.notes = [note + advice if nested else note for note in notes]
    return found


def _answer(review: Review, gold: Mapping[str, Review]) -> Review:
    if review.id not in gold:
        raise ValueError(
            f'there is no "text", and the id {review.id!r} is not that of exactly one gold review.'
        )
    return replace(review, id=gold[review.id].id, text=gold[review.id].text)


def _fitting(parse: Callable[[Any], Quad], text: str) -> Callable[[Any], Quad]:
    """A parser of quads that also checks their offsets."""

    def checked(row: Any) -> Quad:
        quad = parse(row)
        check_offsets(Review("", text, (quad,)))
        return quad

    return checked


def write(reviews: Iterable[Review], path: Path | str) -> None:
    """One line a review."""
    lines.write((dumps(to_record(review)) for review in reviews), path)


def detect(path: Path) -> bool:
    first = next(iter(lines.head(path)), "").strip()
    return (first.startswith(('{"', "{ ", "[{")) or first in ("{", "[")) and not lines.has_labels(first)


def other_fields(path: Path | str) -> list[str]:
    """The fields of a readable file that are no part of a review, and that `read` passes over."""
    return sorted({field for _, line in lines.numbered(path) for field in loads(line)} - FIELDS)


def loads(line: str) -> Any:
    """The value of one line of JSON, or a ValueError that says what is wrong."""
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not JSON ({error.msg}, column {error.colno}). Each line must hold one whole object."
        ) from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply.") from None


def dumps(value: object) -> str:
    """One line of JSON, readable in any script, that even `str.splitlines` leaves whole."""
    line = json.dumps(value, ensure_ascii=False)
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def to_record(review: Review) -> dict[str, Any]:
    """The JSON object of a review."""
    record: dict[str, Any] = {"id": review.id, "text": review.text}
    record["quads"] = [_quad_record(quad) for quad in review.quads]
    if review.domain is not None:
        record["domain"] = review.domain
    if review.tuples:
        record["tuples"] = [list(pair) for pair in review.tuples]
    return record


def from_record(record: Any, default_id: str = "", quads: Quads = strictly) -> Review:
    """The review of a JSON object. A wrong shape is a ValueError; offsets are not compared with the text."""
    if not isinstance(record, dict) or "text" not in record:
        raise _expected("each line", 'an object with a "text"', record)
    id, domain = record.get("id"), record.get("domain")
    return Review(
        default_id if id is None else str(id) if type(id) is int else _string("id", id),
        _string("text", record["text"]),
        quads(_quad, _list("quads", record.get("quads"))),
        None if domain is None else _string("domain", domain),
        tuple(map(_tuple, _list("tuples", record.get("tuples")))),
    )


def check_offsets(review: Review) -> None:
    """Raise a ValueError if a phrase's offsets do not give its text."""
    for span in (s for quad in review.quads for s in (quad.target, quad.opinion) if s):
        if not fits(review.text, span):
            found = Span.at(review.text, *span.spans).text
            raise ValueError(
                f"the offsets {json.dumps(span.spans)} give {found!r}, not {span.text!r}. "
                "Offsets count code points from 0, and exclude the end."
            )


def fits(text: str, span: Span) -> bool:
    """Whether a phrase's offsets, if it has any, give its text."""
    inside = all(end <= len(text) for _, end in span.spans)
    return not span.spans or (inside and Span.at(text, *span.spans).text == span.text)


def _quad_record(quad: Quad) -> dict[str, Any]:
    record: dict[str, Any] = {
        "target": span_record(quad.target),
        "category": quad.category,
        "opinion": span_record(quad.opinion),
        "polarity": quad.polarity,
    }
    if quad.score is not None:
        record["score"] = quad.score
    return record


def span_record(span: Span | None) -> dict[str, Any] | None:
    """The JSON value of a phrase."""
    return None if span is None else {"text": span.text, "spans": [list(at) for at in span.spans]}


def _quad(record: Any) -> Quad:
    if not isinstance(record, dict):
        raise _expected("a quad", "an object with target, category, opinion and polarity", record)
    # An element may be left out for null, but not beside a field that could be its misspelling.
    if (missing := _QUAD_FIELDS - record.keys()) and (other := record.keys() - _QUAD_FIELDS - {"score"}):
        raise ValueError(f"a quad has {min(other)!r} but no {' or '.join(map(repr, sorted(missing)))}.")
    category, score = record.get("category"), record.get("score")
    if not (score is None or type(score) is int or (type(score) is float and math.isfinite(score))):
        raise _expected("score", "a number", score)
    return Quad(
        span_from_record("target", record.get("target")),
        None if category is None else _string("category", category),
        span_from_record("opinion", record.get("opinion")),
        spelling.polarity(record.get("polarity")),
        score,
    )


def span_from_record(name: str, record: Any) -> Span | None:
    """The phrase of a JSON value, which errors call `name`."""
    if record is None:
        return None
    if isinstance(record, str):
        return spelling.phrase(_string(name, record))
    if not isinstance(record, dict) or "text" not in record:
        raise _expected(name, 'null, a string or an object with a "text"', record)
    return Span(_string(name, record["text"]), tuple(map(_fragment, _list("spans", record.get("spans")))))


def _fragment(pair: Any) -> tuple[int, int]:
    if isinstance(pair, list | tuple) and len(pair) == 2:
        # A data frame saves 4 as 4.0.
        start, end = (int(n) if type(n) is float and n.is_integer() else n for n in pair)
        if type(start) is type(end) is int and 0 <= start <= end:
            return start, end
    raise _expected("each of spans", "[start, end]", pair)


def _tuple(pair: Any) -> tuple[str, str]:
    match pair:
        case [category, polarity] | {"category": category, "polarity": polarity}:
            return _string("category", category), spelling.polarity(polarity)
    raise _expected("each of tuples", "[category, polarity]", pair)


def _string(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise _expected(name, "a string", value)
    try:
        value.encode()
    except UnicodeEncodeError as error:
        raise ValueError(f"{name} holds half of a surrogate pair, {value[error.start]!a}.") from None
    return value


def _list(name: str, value: Any) -> list[Any]:
    if value is not None and not isinstance(value, list):
        raise _expected(name, "a list", value)
    return value or []


def _expected(name: str, shape: str, value: object) -> ValueError:
    return ValueError(f"{name} must be {shape}, not {reprlib.repr(value)}.")
