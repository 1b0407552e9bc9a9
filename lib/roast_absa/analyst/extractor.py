"""A trained model, called on strings."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from roast_absa import languages
from roast_absa.analyst.models import SHIPPED, Model
from roast_absa.analyst.results import Result, Results
from roast_absa.analyst.routing import route
from roast_absa.errors import RoastError, check_name
from roast_absa.positions import locate
from roast_absa.reviews import Review
from roast_absa.wording import counted

if TYPE_CHECKING:
    from roast_absa.methods.base import Method

#: The model sees this much at a time: enough to batch reviews of like length, little enough for memory.
CHUNK_REVIEWS, CHUNK_CHARACTERS = 500, 250_000

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")


class Extractor:
    """Finds the opinions in a string, or in each of a list or a pandas Series of them.

    A review goes to the first model that knows its domain and its language. Of the models for one domain,
    each must read all the languages of those before it.
    """

    def __init__(self, *models: "Method[Any] | Path") -> None:
        self._models = [Model(source) for source in models]
        self._by_domain: dict[str, list[Model]] = {}
        for model in self._models:
            for name in model.domains:
                self._by_domain.setdefault(name, []).append(model)
        self._spellings = {name.casefold(): name for name in sorted(self._by_domain) if name}

    @property
    def method(self) -> "Method[Any]":
        """The model that reads reviews without a domain."""
        return self._models[0].method

    @property
    def domains(self) -> dict[str, list[str]]:
        """The categories of each domain that the extractor knows. Those for no domain are under ""."""
        return {name: self._by_domain[name][0].domains[name] for name in sorted(self._by_domain)}

    def find_domain(self, name: str) -> str | None:
        """The known domain with this name, in any letter case."""
        return name if name and name in self._by_domain else self._spellings.get(name.strip().casefold())

    @overload
    def __call__(
        self, texts: str | Review | None, domain: str | None = None, *, min_score: float | None = None
    ) -> Result: ...
    @overload
    def __call__(
        self, texts: Iterable[Any], domain: Iterable[Any] | None = None, *, min_score: float | None = None
    ) -> Results: ...
    def __call__(self, texts: Any, domain: Any = None, *, min_score: float | None = None) -> Result | Results:
        """The result of one text, or one result for each text. Missing values keep their place.

        `domain` names the domain whose categories to use: one for all texts, or one for each, in their order.
        `min_score` replaces the model's own threshold.
        """
        if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
            return self([texts], domain, min_score=min_score)[0]  # type: ignore[no-any-return]
        if isinstance(texts, Mapping) or getattr(texts, "ndim", 1) != 1:
            raise RoastError('Pass one column of texts, such as table["review"], not a whole table.')
        pandas = sys.modules.get("pandas")
        labels = texts.index if pandas and isinstance(texts, pandas.Series) else None
        named = enumerate(texts, 1) if labels is None else zip(labels, texts, strict=True)
        reviews = [_review(str(id), text) for id, text in named]
        if isinstance(domain, Iterable) and not isinstance(domain, str):
            domains, domain = [self._known(name) for name in domain], None
            if len(domains) != len(reviews):
                raise RoastError(
                    f"There are {counted(len(reviews), 'text')} but {counted(len(domains), 'domain')}."
                )
            reviews = [replace(r, domain=name or r.domain) for r, name in zip(reviews, domains, strict=True)]
        return Results(self.stream(reviews, domain, min_score=min_score), labels)

    def stream(
        self, reviews: Iterable[Review], domain: str | None = None, *, min_score: float | None = None
    ) -> Iterator[Result]:
        """A result for each review, in order, holding one chunk of them in memory at a time."""
        if min_score is not None and not 0 <= min_score <= 1:
            raise RoastError(f"The least score must be from 0 to 1, not {min_score}.")
        domain, tally = self._known(domain), languages.Tally()
        tidied = (self._tidied(review, domain) for review in reviews)
        return (result for chunk in _chunks(tidied) for result in self._analyse(chunk, tally, min_score))

    def __repr__(self) -> str:
        settings, domains = self._models[0].settings, ", ".join(self._spellings.values())
        return f"<Extractor: {settings.method}, task {settings.task}{domains and ', domains ' + domains}>"

    def _known(self, domain: object) -> str | None:
        if _is_missing(domain) or domain == "":
            return None
        name = self.find_domain(str(domain)) or str(domain)
        check_name("domain", name, [known for known in self.domains if known])
        return name

    def _tidied(self, review: Review, domain: str | None) -> Review:
        own = review.domain and (self.find_domain(review.domain) or review.domain)
        return Review(review.id, _HALF_CHARACTER.sub("\ufffd", review.text), domain=domain or own)

    def _analyse(
        self, reviews: list[Review], tally: languages.Tally, min_score: float | None
    ) -> Iterator[Result]:
        routes = [route(review.text, self._readers(review)) for review in reviews]
        tally.add([one.language for one in routes if one.language])
        shares: dict[Model, dict[int, Review]] = {}
        for at, (review, one) in enumerate(zip(reviews, routes, strict=True)):
            if one.model:
                shares.setdefault(one.model, {})[at] = review
        found: dict[int, Review] = {}
        for model, share in shares.items():
            found |= zip(share, _predict(model.method, list(share.values()), min_score), strict=True)
        for at, (review, one) in enumerate(zip(reviews, routes, strict=True)):
            answer = found.get(at, review)
            flag = tally.flag(one.language, bool(answer.quads)) if one.language else one.flag
            yield Result(review.id, review.text, answer.quads, answer.domain, flag=flag)

    def _readers(self, review: Review) -> list[Model]:
        return self._by_domain.get(review.domain or "") or self._by_domain.get("") or self._models[:1]


def load(model: Path | str | None = None) -> Extractor:
    """The model in a folder that `roast train` wrote; by default the shipped ones.

    Of those, the general or the multilingual model reads every review that names no domain of the corpus.
    """
    if model is None:
        return Extractor(*SHIPPED.values())
    extractor = Extractor(Path(model))
    _ = extractor.method  # A damaged folder fails now, and a later change to it does not matter.
    return extractor


def _predict(method: "Method[Any]", reviews: list[Review], min_score: float | None) -> list[Review]:
    usual, method.min_score = method.min_score, min_score
    try:
        found = method.predict(reviews)
    finally:
        method.min_score = usual
    if min_score is not None and any(quad.score is None for review in found for quad in review.quads):
        raise RoastError(f"{method.settings.method} gives its opinions no score, so there is no least score.")
    return [_placed(review) for review in found]


def _review(id: str, value: Any) -> Review:
    if isinstance(value, Review):
        return value
    if isinstance(value, str):
        return Review(id, str(value))
    if isinstance(value, Iterable | Path):
        raise RoastError(f"Review {id} is of type {type(value).__name__}, not a string.")
    return Review(id, "" if _is_missing(value) else str(value))


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return value is None or bool(pandas.isna(value) if pandas else value != value)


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
