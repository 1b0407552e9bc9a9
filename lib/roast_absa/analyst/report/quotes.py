"""Sentences from the reviews that show what a theme is about."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from roast_absa.analyst.report.meanings import plain
from roast_absa.analyst.report.statistics import rows

COUNT = 3
_CANDIDATES = 60
#: A quote reaches this many characters to either side of its opinion, and says most with this many words.
_REACH, _WORDS = 110, 12

#: A sentence that turns on one of these soon says the opposite of its theme.
_CONTRASTS = {"but", "although", "though", "however", "despite", "except"}
_SENTENCE_END = re.compile(r"[.!?…]+(?=\s)|[।。！？\n]|(?<=[a-z])[.!?]+(?=[A-Z])")


class Quote(NamedTuple):
    review: int
    text: str


def choose(opinions: pd.DataFrame, texts: Sequence[str]) -> list[Quote]:
    """Quotes from different reviews that fit the theme, say more than its name, and share few words.

    An opinion `is_mixed` if its review has both praise and complaints.
    """
    best = opinions.sort_values("fit", ascending=False, kind="stable").drop_duplicates("review")
    best = best[best.groupby("place").cumcount() < 2 * COUNT].head(_CANDIDATES)
    options = []
    for row in rows(best):
        quote = Quote(row.review, _sentence(row, texts[row.review]))
        words = plain(quote.text).split()
        worth = row.fit + 0.3 * min(len(words) / _WORDS, 1) - 0.06 * quote.text.count("…")
        worth -= (
            0.15 * bool(_CONTRASTS.intersection(words))
            + 0.06 * row.is_mixed
            + 0.005 * max(len(words) - 2 * _WORDS, 0)
        )
        options.append(
            (worth + 0.15 * (1 if pd.isna(row.score) else row.score), quote, set(words), row.place)
        )
    chosen: list[Any] = []

    def merit(option: Any) -> float:
        worth, _, words, place = option
        overlaps = (
            len(words & other[2]) / (len(words | other[2]) or 1) + 0.3 * (place == other[3])
            for other in chosen
        )
        return float(worth - 0.6 * max(overlaps, default=0))

    while options and len(chosen) < COUNT:
        chosen.append(max(options, key=merit))
        options = [option for option in options if option[2] != chosen[-1][2]]
    return [option[1] for option in chosen]


def _sentence(row: Any, text: str) -> str:
    """The sentence that holds the opinion, shortened at whole words if it is long."""
    start, end = (
        (row.opinion_start, row.opinion_end) if row.opinion_start >= 0 else (row.target_start, row.target_end)
    )
    start, end = max(start, 0), max(end, 0)
    left, right = max(0, start - _REACH), min(len(text), end + _REACH)
    ends = [match.end() for match in _SENTENCE_END.finditer(text, left, right + 1)]
    first = max((at for at in ends if at <= start), default=None if left else 0)
    last = min((at for at in ends if at >= end), default=None if right < len(text) else right)
    before = text[first:start] if first is not None else "…" + text[left:start].split(" ", 1)[-1]
    after = text[end:last] if last is not None else text[end:right].rsplit(" ", 1)[0] + "…"
    return " ".join((before + text[start:end] + after).split())
