"""A trained model, called on strings."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from roast_absa import methods, writing_systems
from roast_absa.analyst.results import Result, Results
from roast_absa.errors import RoastError, check_name
from roast_absa.positions import locate
from roast_absa.reviews import Review

if TYPE_CHECKING:
    from roast_absa.methods.base import Method

#: A longer review is flagged and left out. It is about 35,000 words.
MAX_CHARACTERS = 200_000
#: The model sees this much at a time: enough to batch reviews of like length, little enough for memory.
CHUNK_REVIEWS, CHUNK_CHARACTERS = 500, 250_000
#: With this share of its letters in untrained scripts a review is flagged, and with that it is left out.
_PARTLY, _MOSTLY = 0.2, 0.5

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Extractor:
    """Finds the opinions in a string, or in each of a list or a pandas Series of them."""

    def __init__(self, method: "Method[Any]") -> None:
        self.method = method

    @property
    def domains(self) -> dict[str, list[str]]:
        """The categories of each domain that the model knows. Labels without a domain are under ""."""
        return dict(self.method.state.get("domains", {}))

    @overload
    def __call__(self, texts: str | Review | None, domain: str | None = None) -> Result: ...
    @overload
    def __call__(self, texts: Iterable[Any], domain: str | None = None) -> Results: ...
    def __call__(self, texts: Any, domain: str | None = None) -> Result | Results:
        """The result of one text, or one result for each text. Missing values keep their place.

        `domain` restricts the categories; without it the model picks a domain for each review.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            return next(self.stream([_review("1", texts)], domain))
        if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1:
            raise RoastError('Pass one column of texts, such as table["review"], not a whole table.')
        pandas = sys.modules.get("pandas")
        labels = texts.index if pandas and isinstance(texts, pandas.Series) else None
        named = enumerate(texts, 1) if labels is None else zip(labels, texts, strict=True)
        return Results(self.stream((_review(str(id), text) for id, text in named), domain), labels)

    def stream(self, reviews: Iterable[Review], domain: str | None = None) -> Iterator[Result]:
        """A result for each review, in order, holding one chunk of them in memory at a time."""
        domain = self._known(domain)
        return (result for chunk in _chunks(reviews) for result in self._analyse(chunk, domain))

    def __repr__(self) -> str:
        settings, domains = self.method.settings, ", ".join(filter(None, self.domains))
        return f"<Extractor: {settings.method}, task {settings.task}{domains and ', domains ' + domains}>"

    def _known(self, domain: str | None) -> str | None:
        if domain is None or domain in self.domains:
            return domain
        known = {name.casefold(): name for name in self.domains if name}
        name = known.get(domain.casefold(), domain)
        check_name("domain", name, known.values())
        return name

    def _analyse(self, reviews: list[Review], domain: str | None) -> Iterator[Result]:
        reviews = [
            Review(review.id, _HALF_CHARACTER.sub("\ufffd", review.text), domain=domain or review.domain)
            for review in reviews
        ]
        checks = [self._check(review.text) for review in reviews]
        readable = [review for review, (_, usable) in zip(reviews, checks, strict=True) if usable]
        predicted = iter(self.method.predict(readable))
        for review, (flag, usable) in zip(reviews, checks, strict=True):
            found = _placed(next(predicted)) if usable else review
            yield Result(review.id, review.text, found.quads, found.domain, flag=flag)

    def _check(self, text: str) -> tuple[str, bool]:
        """The flag of a text, and whether the model should read it."""
        if not text.strip():
            return "empty", False
        if len(text) > MAX_CHARACTERS:
            return f"longer than {MAX_CHARACTERS:,} characters", False
        trained = self.method.state.get("scripts")
        shares = writing_systems.shares(text) if trained else {}
        untrained = {name: share for name, share in shares.items() if name not in (trained or ())}
        share = sum(untrained.values())
        if share < _PARTLY:
            return "", True
        flag = f"untrained script: {next(iter(untrained))}"
        return (f"partly {flag}", True) if share < _MOSTLY else (flag, False)


def load(model: Path | str | None = None) -> Extractor:
    """The model in a folder that `roast train` wrote; by default the shipped English one."""
    return Extractor(methods.load(methods.SHIPPED if model is None else model))


def _review(id: str, value: Any) -> Review:
    if isinstance(value, Review):
        return value
    if isinstance(value, str):
        return Review(id, str(value))
    if isinstance(value, Iterable | Path):
        raise RoastError(f"Review {id} is of type {type(value).__name__}, not a string.")
    pandas = sys.modules.get("pandas")
    is_missing = value is None or (pandas.isna(value) if pandas else value != value)
    return Review(id, "" if is_missing else str(value))


def _placed(review: Review) -> Review:
    """Generative methods name phrases without saying where they are."""
    return review if all(span.spans for span in review.phrases()) else locate(review)


def _chunks(reviews: Iterable[Review]) -> Iterator[list[Review]]:
    chunk, characters = [], 0
    for review in reviews:
        chunk.append(review)
        characters += len(review.text)
        if len(chunk) >= CHUNK_REVIEWS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
