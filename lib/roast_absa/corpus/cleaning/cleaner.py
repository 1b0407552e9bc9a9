"""The cleaning steps in their order, with a record of what each one changed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache, partial

import phonenumbers

from roast_absa.corpus.cleaning import characters, contacts, markup
from roast_absa.corpus.cleaning.titles import TITLES, Titles
from roast_absa.errors import RoastError, check_name

STEPS = ("mojibake", "html", "urls", "emails", "handles", "phones", "emoji", "symbols", "spacing", "titles")
#: Where a phone number without a country code is taken to be from.
REGIONS = ("IN", "US", "GB")
MAX_CHARACTERS = 200_000
_MAX_ROUNDS = 20


@dataclass(frozen=True, slots=True)
class Change:
    """A whole text before and after one step."""

    step: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Cleaned:
    """A clean text, and how it came about."""

    text: str
    changes: tuple[Change, ...]


class Cleaner:
    """Cleans one text a call. `skip` names steps to leave out; `titles` adds to the built-in ones."""

    def __init__(
        self, skip: Collection[str] = (), titles: Sequence[str] = (), regions: Sequence[str] = REGIONS
    ) -> None:
        for step in skip:
            check_name("cleaning step", step, STEPS)
        regions = [region.upper() for region in regions]
        if unknown := sorted(set(regions) - phonenumbers.SUPPORTED_REGIONS):
            raise RoastError(f"{unknown[0]!r} is not a region. Give a two-letter country code, such as IN.")
        steps: dict[str, Callable[[str], str]] = {
            "mojibake": characters.fix_encoding,
            "html": markup.strip_html,
            "urls": contacts.strip_urls,
            "emails": contacts.strip_emails,
            "handles": contacts.strip_handles,
            "phones": partial(contacts.strip_phones, regions=regions),
            "emoji": characters.strip_emoji,
            "symbols": characters.strip_symbols,
            "spacing": characters.tidy_spacing,
            "titles": Titles([*TITLES, *titles]),
        }
        self._steps = [(name, steps[name]) for name in STEPS if name not in skip]

    def __call__(self, text: str) -> Cleaned:
        """Run the steps until none changes anything, as one may uncover work for another (`&lt;br&gt;`)."""
        if len(text) > MAX_CHARACTERS:
            raise RoastError(f"The review has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
        changes: list[Change] = []
        idle = 0
        for name, step in self._steps * _MAX_ROUNDS:
            if (after := step(text)) != text:
                changes.append(Change(name, text, after))
                text, idle = after, 0
            elif (idle := idle + 1) == len(self._steps):
                break
        if idle < len(self._steps):
            raise RoastError(f"The review still changes after {_MAX_ROUNDS} rounds: its markup is too deep.")
        return Cleaned(text, tuple(changes))


def clean(text: str) -> str:
    """The text after every step, with the default settings."""
    return _default_cleaner()(text).text


_default_cleaner = cache(Cleaner)
