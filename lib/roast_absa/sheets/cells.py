"""What a cell looks like, and how its value is spelt as text or JSON."""

import math
import re
from collections.abc import Iterable
from typing import Any

from roast_absa.formats import jsonl

#: The most characters that Excel holds in a cell.
MAX_CELL = 32_767

_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d.,:/ TZ+-]*")
_SENTENCE_ENDS = (".", "!", "।", "。", "！")
_UNSPACED_WORD = re.compile("[\u0e00-\u0eff\u3040-\u9fff]{2}")
_FORMULA = re.compile(r"'*(?![-+][\d.,]+([eE][-+]?\d+)?%?\s*\Z)[\s\0]*[=+\-@＝＋－＠].", re.DOTALL)


def filled(cells: Iterable[str]) -> list[str]:
    """The cells that are not blank, trimmed."""
    return [text for cell in cells if (text := cell.strip())]


def is_number(cell: str) -> bool:
    """Whether a cell is a number, a date or a time."""
    return _NUMBER_OR_DATE.fullmatch(cell.strip()) is not None


def has_letters(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def is_phrase(cell: str) -> bool:
    """Three words, or two and a full stop. In a script without spaces, two letters count as a word."""
    words = sum(map(has_letters, cell[:200].split())) + len(_UNSPACED_WORD.findall(cell[:200]))
    return words + has_full_stop(cell) >= 3


def is_prose(cell: str) -> bool:
    """Whether a cell is a phrase, and not a name such as The Grand Hotel."""
    return is_phrase(cell) and not cell.istitle()


def is_sentence(cell: str) -> bool:
    return has_full_stop(cell) and is_phrase(cell)


def has_full_stop(cell: str) -> bool:
    return cell.endswith(_SENTENCE_ENDS)


def json_value(value: object) -> Any:
    """A value as JSON can hold it. NaN is null, and dates and the like become text."""
    match value:
        case None | str() | int():
            return value
        case float():
            return value if math.isfinite(value) else None
        case list() | tuple():
            return [json_value(item) for item in value]
        case dict():
            return {str(key): json_value(item) for key, item in value.items()}
        case bytes():
            return value.decode(errors="backslashreplace")
    return str(value)


def cell_text(value: object) -> str:
    """A value as text: null is empty, and numbers, lists and objects are written as JSON."""
    value = json_value(value)
    return "" if value is None else value if isinstance(value, str) else jsonl.dumps(value)


def guarded(value: object) -> str:
    """A CSV cell, behind an apostrophe if a spreadsheet would run it. Numbers such as -3 stay."""
    if type(value) is int:
        return str(value)
    text = cell_text(value)
    return "'" + text if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
