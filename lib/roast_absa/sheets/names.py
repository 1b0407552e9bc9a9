"""What the name of a column says about it."""

import re
from collections.abc import Collection, Iterable, Sequence

_TEXT = r"(review|comment|feedback|message)s?(text|body|content)?|text|body|content|sentence|verbatim"
_USUAL = re.compile(rf"(customer|user|guest|full|raw|verified)?({_TEXT})")
_OPINIONS = re.compile(rf"{_TEXT}|opinions?|pros|cons|liked|disliked")
_TITLE = re.compile(r"((review|comment|feedback)s?)?(title|headline|heading|subject|summary)")
_DETAIL = re.compile(
    r"id|(user)?name|author|date|time|timestamp|rating|stars|score|title|product|item|category|tags"
    r"|address|location|country|url|link|description|notes?"
)
_REPLY = {"reply", "replies", "owner", "manager", "management", "developer", "seller"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

#: Marks a column of ours whose name the input's columns had already.
PREDICTED = "predicted_"
_LABELS = ("row", "column", "target", "category", "opinion", "polarity", "score", "domain", "flag")
OFFSETS = ("target_start", "target_end", "opinion_start", "opinion_end")


def plain(name: str) -> str:
    """A name without its case, quotes and word separators."""
    return re.sub(r'[\s_."-]', "", name.casefold())


def is_usual(name: str) -> bool:
    """Whether this is a usual name for the column of reviews, and so can hardly be a review itself."""
    return _USUAL.fullmatch(plain(name)) is not None


def is_known(name: str) -> bool:
    """Whether this is a usual name for any column."""
    key = plain(name)
    return is_usual(key) or key in (*_LABELS, "pros", "cons") or _DETAIL.fullmatch(key) is not None


def is_title(name: str) -> bool:
    return _TITLE.fullmatch(plain(name)) is not None


def suggests_reviews(name: str) -> bool:
    """Whether a name ends as `Negative_Review` does."""
    return any(map(_OPINIONS.fullmatch, _words(name)[-1:]))


def rules_out_reviews(name: str) -> bool:
    """Whether a name is that of a detail or of the business's answer. A survey's question is neither."""
    words = _words(name)
    is_other = any(map(_DETAIL.fullmatch, words[-1:])) or not _REPLY.isdisjoint(words)
    return is_other and len(words) <= 3 and "?" not in name


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def find_column(names: Collection[str], name: str) -> str | None:
    """The column with this name, or else the first whose name differs only in case and separators."""
    return name if name in names else next((other for other in names if plain(other) == plain(name)), None)


def id_column(names: Collection[str]) -> str | None:
    """The column that identifies a review, if there is one."""
    return find_column(names, "id") or find_column(names, "review_id")


def label_columns(names: Collection[str]) -> dict[str, str]:
    """Where each column that `roast predict` adds is found, in a table that may be one of its own."""
    found = {}
    for name in sorted(names, key=len):
        label = re.sub(rf"^({PREDICTED})+", "", name.strip().casefold())
        if label in (*_LABELS, *OFFSETS):
            found[label] = name
    return found


def has_opinions(names: Collection[str]) -> bool:
    """Whether these are the columns of a table with one opinion a row."""
    return {"target", "polarity"} <= label_columns(names).keys()


def free_name(name: str, prefix: str, taken: Iterable[str]) -> str:
    """The name, behind as many prefixes as it takes to differ from those taken by more than its case."""
    folded = {other.casefold() for other in taken}
    while name.casefold() in folded:
        name = prefix + name
    return name


def unique_names(cells: Sequence[str], width: int) -> list[str]:
    """A name for each of `width` columns. Unnamed ones are `column_3`; a repeated name gets `_2`."""
    names: dict[str, None] = {}
    for position in range(width):
        stem = (cells[position].strip() if position < len(cells) else "") or f"column_{position + 1}"
        name, copy = stem, 1
        while name in names:
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return list(names)
