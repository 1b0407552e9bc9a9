"""Whether a review is in a language that a model reads.

Evidence is the logarithm of how much likelier a text is in one language than in the best of the model's own,
by `py3langid`. It grows with the text, so a few misspelt words never amount to much.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import regex

from roast_absa import writing_systems

ENGLISH, LATIN_HINDI = "en", "hi_Latn"

#: The evidence that a text is foreign, that it may be, and that it may be if the model finds nothing in it.
_SURE, _LIKELY, _POSSIBLE = 20, 10, 4
#: A language is named if the text is this much likelier in it than in all but one of the others.
_DISTINCT = 10
#: The share of the reviews from which a language counts as a file's, and as a training set's.
_FILE_SHARE, _TRAINING_SHARE = 0.2, 0.02
#: With a smaller share of foreign reviews, a file's odd phrases are more likely names than foreign.
_STRAY_SHARE = 0.01
#: The share of letters in other scripts, or of texts in other languages, that rules out an English model.
_FOREIGN_SHARE = 0.1
#: Enough characters to tell a language, and enough reviews to tell those of a training set.
_CHARACTERS, _SAMPLE = 2000, 2000
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}']*")
#: The identifier lacks Hindi in Latin letters. These words give it away, if they are this share of a text.
_HINDI_SHARE = 0.1
_HINDI_WORDS = (
    "hai hain nahi nahin nhi bahut bohot bhi aur tha thi raha rahi rahe kya kuch koi accha acha achha achhi "
    "ekdum bilkul hota hoti gaya gayi diya kiya karo karta karte karne liye lekin wala wale yeh bekar bakwas "
    "paisa paise zyada jyada baad sirf abhi mujhe mera meri sabse itna itne kabhi phir thoda sab hua aaya "
    "ki ka yaha wali gya jati jata laga lage kisi upar jaisa jaisi"
)
_HINDI_SIGNS = frozenset(_HINDI_WORDS.split())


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
    def is_likely_foreign(self) -> bool:
        return self.strength >= _LIKELY

    @property
    def language(self) -> str | None:
        """The likeliest language, if it stands out."""
        third = [*self.evidence.values(), 0, 0, 0][2]
        return next(iter(self.evidence)) if self.strength - third >= _DISTINCT else None

    def beyond(self, known: Collection[str]) -> "Guess":
        """The guess for a model that reads these languages too."""
        own = max((self.evidence.get(code, 0) for code in known), default=0)
        return Guess({code: score - own for code, score in self.evidence.items() if score > own})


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


def is_latin(texts: Sequence[str]) -> bool:
    """Whether the texts are in Latin letters, apart from the odd word."""
    shares = writing_systems.shares(" ".join(_sample(texts)))
    return sum(share for name, share in shares.items() if name != "Latin") < _FOREIGN_SHARE


def is_english(texts: Sequence[str]) -> bool:
    """Whether the texts are in English, apart from the odd one."""
    foreign = [guess(text, [ENGLISH]).is_foreign for text in _sample(texts)]
    return is_latin(texts) and sum(foreign) <= _FOREIGN_SHARE * len(foreign)


def used_in(texts: Sequence[str]) -> list[str]:
    """The codes of the languages of a training set. Empty if they would not cover it, as for a dialect."""
    unread = [scores for text in _sample(texts) if (scores := _scores(text))]
    few, found = _TRAINING_SHARE * len(unread), []
    while len(unread) > few:
        ((code, count),) = Counter(next(iter(scores)) for scores in unread).most_common(1)
        if count <= few:
            return []
        found.append(code)
        unread = [scores for scores in unread if max(scores.values()) - scores.get(code, -math.inf) >= _SURE]
    return sorted(found)


def name(code: str) -> str:
    """The English name of a language."""
    from babel import Locale

    return str(Locale(ENGLISH).languages.get(code, code))


def _sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: len(texts) // _SAMPLE + 1]


def _scores(text: str) -> dict[str, float]:
    """The log-likelihood of a text's words in each language, highest first. Empty if it has no words."""
    text = text[:_CHARACTERS]
    if not text.isascii():
        from ftfy import fix_encoding

        text = unicodedata.normalize("NFKC", fix_encoding(text)).replace("’", "'")
    words = _WORD.findall(text.lower())
    scores: dict[str, float] = dict(_identifier().rank(f" {' '.join(words)} ")) if words else {}
    signs = [word for word in words if word in _HINDI_SIGNS]
    if len(set(signs)) > 1 and len(signs) >= _HINDI_SHARE * len(words):
        return {LATIN_HINDI: max(scores.values()) + _SURE + len(signs), **scores}
    return scores


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Codes of three letters are mostly creoles and dialects, which attract misspelt text of their relatives.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
