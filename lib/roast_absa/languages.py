"""Whether a review is in a language that a model reads.

Evidence is the logarithm of how much likelier a text is in one language than in the best of the model's own,
by `py3langid`. It grows with the text, so a few misspelt words never amount to much.
"""

import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

ENGLISH = "en"

#: The evidence that a text is foreign, that it may be, and that it may be if the model finds nothing in it.
_SURE, _LIKELY, _POSSIBLE = 20, 10, 4
#: A language is named if the text is this much likelier in it than in all but one of the others.
_DISTINCT = 10
#: The share of the reviews from which a language counts as a file's, and as a training set's.
_FILE_SHARE, _TRAINING_SHARE = 0.2, 0.02
#: With a smaller share of foreign reviews, a file's odd phrases are more likely names than foreign.
_STRAY_SHARE = 0.01
#: Enough characters to tell a language, and enough reviews to tell those of a training set.
_CHARACTERS, _SAMPLE = 2000, 2000
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}']*")


@dataclass(frozen=True)
class Guess:
    """The evidence for each language that fits a text better than the model's own do, likeliest first."""

    evidence: dict[str, float]

    @property
    def strength(self) -> float:
        return max(self.evidence.values(), default=0)

    @property
    def is_foreign(self) -> bool:
        return self.strength >= _SURE

    @property
    def language(self) -> str | None:
        """The likeliest language, if it stands out. Hindi in Latin letters, for one, looks like none."""
        third = [*self.evidence.values(), 0, 0, 0][2]
        return next(iter(self.evidence)) if self.strength - third >= _DISTINCT else None


def guess(text: str, known: Collection[str]) -> Guess:
    """Judge a text by itself. With no `known` languages nothing is foreign."""
    scores = _scores(text) if known else {}
    own = max((scores[code] for code in known if code in scores), default=0)
    return Guess({code: score - own for code, score in scores.items() if score > own})


class Tally:
    """The languages of a file so far, which help to flag its short reviews."""

    def __init__(self) -> None:
        self._reviews = 0
        self._foreign: Counter[str] = Counter()

    def add(self, guesses: Sequence[Guess]) -> None:
        self._reviews += len(guesses)
        self._foreign.update(one.language for one in guesses if one.is_foreign and one.language)

    def flag(self, one: Guess, has_opinions: bool) -> str:
        """What to tell of a review's language; nothing if it is probably the model's own."""
        usual = [
            code
            for code, evidence in one.evidence.items()
            if self._foreign[code] >= _FILE_SHARE * self._reviews > 0 and one.strength - evidence < _DISTINCT
        ]
        # One foreign review is assumed, so that a few reviews never make a file uniform.
        is_uniform = self._foreign.total() + 1 < _STRAY_SHARE * self._reviews
        if not usual and one.strength < (_LIKELY if has_opinions or is_uniform else _POSSIBLE):
            return ""
        code = usual[0] if usual else one.language
        flag = f"untrained language: {name(code)}" if code else "untrained language"
        return flag if one.is_foreign else f"perhaps {flag}"


def used_in(texts: Sequence[str]) -> list[str]:
    """The codes of the languages of a training set. Empty if they would not cover it, as for a dialect."""
    unread = [scores for text in texts[:: len(texts) // _SAMPLE + 1] if (scores := _scores(text))]
    few, found = _TRAINING_SHARE * len(unread), []
    while len(unread) > few:
        ((code, count),) = Counter(next(iter(scores)) for scores in unread).most_common(1)
        if count <= few:
            return []
        found.append(code)
        unread = [scores for scores in unread if max(scores.values()) - scores[code] >= _SURE]
    return sorted(found)


def name(code: str) -> str:
    """The English name of a language."""
    from babel import Locale

    return str(Locale(ENGLISH).languages.get(code, code))


def _scores(text: str) -> dict[str, float]:
    """The log-likelihood of a text's words in each language, highest first. Empty if it has no words."""
    text = text[:_CHARACTERS]
    if not text.isascii():
        from ftfy import fix_encoding

        text = unicodedata.normalize("NFKC", fix_encoding(text)).replace("’", "'")
    words = " ".join(_WORD.findall(text)).lower()
    return dict(_identifier().rank(f" {words} ")) if words else {}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Codes of three letters are mostly creoles and dialects, which attract misspelt text of their relatives.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
