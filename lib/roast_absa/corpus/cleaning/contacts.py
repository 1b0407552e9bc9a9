"""Web addresses, and the details that identify a person. Prices that resemble them stay."""

from collections.abc import Sequence

import phonenumbers
import regex

from roast_absa.corpus.cleaning import gaps

_COMMON_DOMAIN = "(?i:com|org|net|edu|gov|in|co|io|me|ly|to|gl|be|uk)"
# A comma or bracket that runs on from an address belongs to the sentence.
_ADDRESS_TAIL = r"(?:[A-Za-z0-9._~:/?#@!$&*+;=%-]|,(?=[0-9])|\([A-Za-z0-9_%-]*+\))+(?<![.:;!?])"
_URL = regex.compile(
    rf"(?i:https?|ftp)://{_ADDRESS_TAIL}"
    r"|(?<![A-Za-z0-9@.-]|[A-Za-z0-9-]@[A-Za-z0-9.-]{1,60})"
    rf"(?:[A-Za-z0-9-]++\.){{1,5}}{_COMMON_DOMAIN}(?=/[A-Za-z0-9@?]){_ADDRESS_TAIL}"
    rf"|(?<![A-Za-z0-9@])(?i:www)\.[A-Za-z0-9-]++\.{_ADDRESS_TAIL}"
)
_LINK_SLASH = regex.compile(r"/(?<=[A-Za-z]/|:/)")

# In `best@15k.buy it` and `a@b.com.Great phone`, the word after the stop starts a sentence.
_MAILBOX = r"[\p{Latin}0-9_%+-]"
_EMAIL = regex.compile(
    rf"(?:mailto:)?(?<!{_MAILBOX}){_MAILBOX}{{1,64}}+(?:[.']{_MAILBOX}{{1,64}}+){{0,5}}@"
    r"(?!(?i:rs\.?|inr)?[0-9]++[kK]?\.(?!com\b|net\b))"
    rf"(?:[\p{{Latin}}0-9-]++\.){{1,5}}(?:{_COMMON_DOMAIN}|[a-z]{{2,}}|[A-Z]{{2,}})(?![A-Za-z])"
)

_CURRENCY = r"(?:\p{Sc}|(?<!\p{L})(?i:rs|inr|usd|mrp|rupees?|रु|रू|रुपये|रुपए|రూ|రూపాయలు)(?![\p{L}\p{M}]))"
_HANDLE = regex.compile(
    rf"(?<![\p{{Latin}}0-9_@])(?:@(?!{_CURRENCY})[A-Za-z_](?:[\p{{Latin}}0-9_]|\.[a-z0-9_])*+)+"
)

_MANY_DIGITS = regex.compile(r"\d(?:[\s().\p{Pd}/]{0,3}\d){6}")
# The matcher is slow, and would find numbers by chance among a thousand figures in a row.
_FIGURES = regex.compile(r"\d[\d\s().,/+\p{Pd}]*+")
_SHORT_FIGURE = regex.compile(r"(?<!\d)\d{1,9}+(?!\d)")
_TABLE_CHARACTERS = 5000
_TEN_DIGITS_FIRST = regex.compile(r"((?:\+\d{1,3}[ -])?(?:\d[ ().-]{0,2}){9}\d{1,6}) ")
_TEN_DIGITS_LAST = regex.compile(r" (\d{1,6}(?:[ ().-]{0,2}\d){9})", regex.REVERSE)
_CURRENCY_BEFORE = regex.compile(rf"(?<={_CURRENCY}\.? ?)")
_CURRENCY_AFTER = regex.compile(rf" ?(?:/-|{_CURRENCY}(?!\.? ?\d))")
_ROUND_AMOUNTS = regex.compile(r"\(?(?:\d{1,4}(?:00|90|99)(?:\D+|$)){2,}")


def strip_urls(text: str) -> str:
    """Drop links. A bare name such as `Amazon.com` stays, as it may be the target of an opinion."""
    if ("/" in text and _LINK_SLASH.search(text)) or "ww." in text or "WW." in text:
        return gaps.remove(_URL, text)
    return text


def strip_emails(text: str) -> str:
    return gaps.remove(_EMAIL, text) if "@" in text else text


def strip_handles(text: str) -> str:
    """Drop `@name`, but not `@499` or `@Rs.499`."""
    return gaps.remove(_HANDLE, text) if "@" in text else text


def strip_phones(text: str, regions: Sequence[str]) -> str:
    """Drop numbers that can be dialled: with a country code, or without one from one of the regions."""
    if not _MANY_DIGITS.search(text):
        return text
    prose = _FIGURES.sub(_blank_if_table, text)
    readings = {prose, _divide_after_ten_digits(prose), _divide_before_ten_digits(prose)}
    found = {
        (at.start, at.end)
        for reading in readings
        for region in regions
        for at in phonenumbers.PhoneNumberMatcher(reading, region)
        if not _is_price(text, at.start, at.end)
    }
    return gaps.cut(text, sorted(found))


def _blank_if_table(figures: "regex.Match[str]") -> str:
    """Hide a long run of short figures. A number that is written in one piece is still found in it."""
    if len(figures[0]) < _TABLE_CHARACTERS:
        return str(figures[0])
    return str(_SHORT_FIGURE.sub(lambda short: "\n" * len(short[0]), figures[0]))


def _divide_after_ten_digits(text: str) -> str:
    """The matcher takes `98765 43210 5 stars` for one invalid number, but does not read past a line end."""
    return str(_TEN_DIGITS_FIRST.sub("\\1\n", text))


def _divide_before_ten_digits(text: str) -> str:
    return str(_TEN_DIGITS_LAST.sub("\n\\1", text))


def _is_price(text: str, start: int, end: int) -> bool:
    """`65000-70000` is a valid Indian mobile number, and far more often a range of prices."""
    if text[start:end].lstrip("(").startswith("+"):
        return False
    return bool(
        _ROUND_AMOUNTS.fullmatch(text[start:end])
        or _CURRENCY_BEFORE.match(text, start)
        or _CURRENCY_AFTER.match(text, end)
    )
