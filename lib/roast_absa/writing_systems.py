"""Which writing systems a text uses."""

import unicodedata
from collections import Counter
from functools import cache

from fontTools.unicodedata import script, script_name

#: Below this share of the letters, a second script is taken for brand and model names.
MIXED = 0.2
# Japanese and Korean each use several of these by nature.
_EAST_ASIAN = ("Han", "Hiragana", "Katakana", "Hangul", "Bopomofo")


def shares(text: str) -> dict[str, float]:
    """Each Unicode script's share of the letters, largest first, such as `{"Telugu": 0.8, "Latin": 0.2}`.

    Vowel signs count as letters. Digits, punctuation and emoji do not, so the result may be empty.
    """
    if text.isascii():
        return {"Latin": 1.0} if any(map(str.isalpha, text)) else {}
    letters: Counter[str] = Counter()
    for character, count in Counter(text).items():
        if name := _script_of(character):
            letters[name] += count
    total = letters.total()
    return {name: count / total for name, count in letters.most_common()}


def is_code_switched(text: str) -> bool:
    """Whether a fifth of the letters are outside the main script. Romanised Hindi is not noticed."""
    found = shares(text)
    east_asian = sum(found.pop(name, 0) for name in _EAST_ASIAN)
    main = max([east_asian, *found.values()])
    return 0 < main <= 1 - MIXED


@cache
def _script_of(character: str) -> str | None:
    if unicodedata.category(character)[0] not in "LM":
        return None
    name: str = script_name(script(character))
    return None if name in ("Common", "Inherited", "Unknown") else name
