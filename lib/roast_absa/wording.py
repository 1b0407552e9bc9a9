"""Counts and lists as sentences say them."""

from collections.abc import Iterable, Mapping, Sequence


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(names: Iterable[str]) -> str:
    """Names as a sentence lists them."""
    *most, last = list(names) or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def extent(values: Iterable[float], form: str = ".1f") -> str:
    """From the least to the greatest, or the one value if they read the same."""
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(format(value, form) for value in (ordered[0], ordered[-1])))


def bracketed(name: str, *details: str) -> str:
    """The name, followed in brackets by the details that are not empty."""
    return f"{name} ({', '.join(filter(None, details))})" if any(details) else name


def remarks(places: Mapping[str, Sequence[str]], lead: str = "", examples: int = 3) -> list[str]:
    """`what: count (first places)` for each kind that occurred."""
    return [f"{what}: {len(found):,} ({lead}{_some(found, examples)})" for what, found in places.items()]


def _some(places: Sequence[str], examples: int) -> str:
    distinct = list(dict.fromkeys(places))
    return ", ".join(distinct[:examples]) + (", ..." if len(distinct) > examples else "")
