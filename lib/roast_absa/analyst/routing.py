"""Which model reads a text, or why none does.

A text is judged by itself, so that its opinions never depend on its neighbours.
"""

from collections.abc import Sequence
from typing import NamedTuple

from roast_absa import languages, writing_systems
from roast_absa.analyst.models import Model

#: A longer review is flagged and left out. It is about 35,000 words.
MAX_CHARACTERS = 200_000
#: With this share of its letters in untrained scripts a review is flagged, and with that it is left out.
_PARTLY, _MOSTLY = 0.2, 0.5


class Route(NamedTuple):
    """A text's model, if it has one; and its flag, or else the guess at its language that decides that."""

    model: Model | None
    flag: str = ""
    language: languages.Guess | None = None


def route(text: str, models: Sequence[Model]) -> Route:
    """The first model that reads the text. The last one reads the most, and so decides the flag."""
    if not text.strip():
        return Route(None, "empty")
    if len(text) > MAX_CHARACTERS:
        return Route(None, f"longer than {MAX_CHARACTERS:,} characters")
    shares, widest = writing_systems.shares(text), models[-1]
    unread = _untrained(shares, widest)
    share, flag = sum(unread.values()), f"untrained script: {next(iter(unread), '')}"
    if share >= _MOSTLY:
        return Route(None, flag)
    # Scripts that no model reads are no reason to prefer one.
    readers = [model for model in models if sum(_untrained(shares, model).values()) - share < _PARTLY]
    if share >= _PARTLY:
        return Route(readers[0], f"partly {flag}")
    guess = languages.guess(text, models[0].languages)
    left = guess.beyond(widest.languages)
    if left.is_foreign:
        return Route(None, language=left)
    model = next((one for one in readers[:-1] if _is_own(text, guess, one)), widest)
    return Route(model, language=left)


def _untrained(shares: dict[str, float], model: Model) -> dict[str, float]:
    trained = model.state.get("scripts")
    return {name: share for name, share in shares.items() if trained and name not in trained}


def _is_own(text: str, guess: languages.Guess, model: Model) -> bool:
    """A word or two say little of a language, so the model's vocabulary settles a doubtful case."""
    guess = guess.beyond(model.languages)
    return not guess.evidence or (not guess.is_likely_foreign and model.method.knows_words(text))
