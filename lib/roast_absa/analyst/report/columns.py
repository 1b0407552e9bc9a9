"""Find the columns of ratings and dates by name, and read them and the groups as people write them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from dateutil import parser

from roast_absa.errors import RoastError
from roast_absa.sheets.names import plain

DATE_ORDERS = ("day-first", "month-first")
#: Smaller groups beyond this many are compared as one.
MAX_GROUPS = 30
NO_GROUP, SMALL_GROUPS = "(empty)", "(all smaller groups)"

# The usual names, in order of preference. The last of each counts only where one column has it.
RATING_NAMES = (
    r"(reviews?|overall|customer|user|guest|reviewer)?(star)?(ratings?|stars?)(value|score)?(\(.*\))?",
    r"(reviews?|reviewer|overall)?score|overall|nps",
    r"(?!.*(count|total|number|average|avg|date)).*(?<!ope)(rating|stars).*",
)
DATE_NAMES = (
    r"(reviews?)?(date|time|datetime|timestamp)(ofreview)?(\(.*\))?|at",
    r"(review|date)?(creat(ed?|ion)|publish(ed)?|post(ed)?|submi(t|tted|ssion)|reviewed|written|added)"
    r"(at|on)?(date)?(and)?(time)?(utc|\(.*\))?|unixreviewtime",
    r"(?!.*(repl|respon|birth|update|candidate)).*(date|timestamp|month).*",
)

_NUMBER = r"(\d{1,3}(?:[.,]\d+)?)"
_RATING = re.compile(rf"[^\d-]*{_NUMBER}(?:\D*?(?:/|out of|of|von|sur|de|su)\s*{_NUMBER})?\D*")
_WORDS = {word: str(number) for number, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_WORD = re.compile(rf"\b({'|'.join(_WORDS)})\b")
_STARS = re.compile(r"[★⭐*☆\ufe0f\s]+")
_SCALES = (5, 10, 100)

_TIME = re.compile(r"T?(?<!\d)\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]\.?m\b\.?)?\s*(Z|[-+]\d\d:?\d\d)?", re.I)
_TWO_WAYS = re.compile(r"(?<![\d/.-])(\d{1,2})[/. -]+(\d{1,2})[/. -]+(\d{4}|\d{2})(?!\d)")
_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)|[a-z]{3}\W+\d\d$", re.I)
_LONGEST_CELL = 100
#: Earlier dates are placeholders, such as 1970-01-01.
_FIRST_YEAR = 1990


class Unreadable(RoastError):
    """A column as a whole cannot be read for what it is meant to be."""


class Ratings(NamedTuple):
    values: "pd.Series[float]"
    scale: int


def candidates(names: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """The columns with the most usual kind of name that any has."""
    found = ([name for name in names if re.fullmatch(pattern, plain(name))] for pattern in patterns)
    return next(filter(None, found), [])


def ratings(cells: Sequence[str]) -> Ratings:
    """Ratings on the scale that most of them use. One that is off that scale is missing."""
    parsed = {cell: _rating(cell) for cell in set(cells)}
    values, stated = np.array([parsed[cell] for cell in cells], float).reshape(-1, 2).T
    _check_most_are_read(cells, ~np.isnan(values), "ratings")
    if (stated > 0).any():
        scale = int(pd.Series(stated[stated > 0]).mode().iloc[0])
        values = np.where(stated > 0, values * scale / np.maximum(stated, 1), values)
    else:
        usual = np.nanquantile(values, 0.98, method="higher")
        scale = next((scale for scale in _SCALES if usual <= scale), _SCALES[-1])
    # Among ratings of one to five stars, exports write 0 for none.
    is_blank = (values == 0) & (scale == _SCALES[0]) & (np.nanmax(values) > 1)
    return Ratings(pd.Series(np.where((values > scale) | is_blank, np.nan, values)), scale)


def _rating(cell: str) -> tuple[float, float]:
    """The number, and what it is out of, if the cell says."""
    if _STARS.fullmatch(cell) and cell.strip():
        return sum(map(cell.count, "★⭐*")), np.nan
    match = _RATING.fullmatch(_WORD.sub(lambda word: _WORDS[word[0]], cell[:_LONGEST_CELL].casefold()))
    numbers = match.groups() if match else (None, None)
    value, scale = (float(number.replace(",", ".")) if number else np.nan for number in numbers)
    return value, scale


def dates(cells: Sequence[str], order: str | None = None) -> "pd.Series[pd.Timestamp]":
    """The day that each cell names, as written: times and time zones are ignored."""
    days = [_TIME.sub(" ", cell[:_LONGEST_CELL]).strip(" ,") for cell in cells]
    distinct = list(dict.fromkeys(days))
    is_day_first = order == DATE_ORDERS[0] if order else _is_day_first(distinct)
    parsed = {day: _plausible(day, is_day_first) for day in distinct}
    found = pd.Series([parsed[day] for day in days], dtype="datetime64[s]")
    _check_most_are_read(cells, found.notna().to_numpy(), "dates")
    return found


def _is_day_first(days: list[str]) -> bool:
    """A number over 12 shows the order of the whole column."""
    pairs = [(int(m[1]), int(m[2]), day) for day in days if (m := _TWO_WAYS.search(day))]
    day_first = next((day for first, second, day in pairs if 31 >= first > 12 >= second), None)
    month_first = next((day for first, second, day in pairs if 31 >= second > 12 >= first), None)
    either = next((day for first, second, day in pairs if first != second and max(first, second) <= 12), None)
    advice = f"Say which with --date-order {' or '.join(DATE_ORDERS)}."
    if either and day_first and month_first:
        raise Unreadable(f"{day_first!r} has the day first, but {month_first!r} the month. {advice}")
    if either and not (day_first or month_first):
        raise Unreadable(f"{either!r} could have the day or the month first. {advice}")
    return bool(day_first)


def _plausible(day: str, is_day_first: bool) -> date | None:
    try:
        found = _day(day, is_day_first)
    except (ValueError, OverflowError):
        return None
    return found if found and _FIRST_YEAR <= found.year <= date.today().year + 1 else None


def _day(text: str, is_day_first: bool) -> date | None:
    if number := re.fullmatch(r"(\d+)([.,]\d+)?", text):
        return _counted_day(number[1])
    if match := _TWO_WAYS.search(text):
        first, second, year = map(int, match.groups())
        year += 0 if year > 99 else 1900 if year >= _FIRST_YEAR % 100 else 2000
        # A number over 12 is the day, whatever the column's order.
        is_day = first > 12 or (is_day_first and second <= 12)
        return date(year, second, first) if is_day else date(year, first, second)
    if not _YEAR.search(text):  # "3 weeks ago" and "March 5" would be given some year.
        return None
    found: date = parser.parse(text, default=datetime(1, 1, 1), fuzzy=True, ignoretz=True).date()
    # In "Mar-24", as spreadsheets show a month, the number is the year.
    return date(2000 + found.day, found.month, 1) if re.fullmatch(r"[A-Za-z]+-\d\d", text) else found


def _counted_day(digits: str) -> date | None:
    """A year, a spreadsheet's count of days, 20240305, or Unix time in seconds or finer."""
    match len(digits):
        case 4:
            return date(int(digits), 1, 1)
        case 5:
            return date(1899, 12, 30) + timedelta(int(digits))
        case 8:
            return date.fromisoformat(digits)
        case 10 | 13 | 16 | 19:
            return date(1970, 1, 1) + timedelta(seconds=int(digits[:10]))
    return None


def groups(cells: Sequence[str]) -> "pd.Series[str]":
    """Each cell's group, largest first among the categories. Letter case and spacing do not divide one."""
    tidy = [" ".join(unicodedata.normalize("NFKC", cell).split()) or NO_GROUP for cell in cells]
    spelling: dict[str, str] = {}
    for name, _ in Counter(tidy).most_common():
        spelling.setdefault(name.casefold(), name)
    names = [spelling[name.casefold()] for name in tidy]
    kept = [name for name, _ in Counter(names).most_common()]
    if len(kept) > MAX_GROUPS:
        kept = [*kept[: MAX_GROUPS - 1], SMALL_GROUPS]
    shown = set(kept)
    return pd.Series(pd.Categorical([name if name in shown else SMALL_GROUPS for name in names], kept))


def _check_most_are_read(cells: Sequence[str], is_read: Iterable[bool], kind: str) -> None:
    filled = [(cell, read) for cell, read in zip(cells, is_read, strict=True) if cell.strip()]
    unread = [cell for cell, read in filled if not read]
    if not filled:
        raise Unreadable("it is empty.")
    if len(unread) > len(filled) / 2:
        raise Unreadable(f"most of its cells, such as {unread[0][:40]!r}, are not {kind}.")
