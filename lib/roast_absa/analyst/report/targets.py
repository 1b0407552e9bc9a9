"""Targets that name the same thing, and those that name the product itself."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from roast_absa.analyst.report.meanings import Meanings, plain, unit
from roast_absa.analyst.report.statistics import shares

#: The general model's category for the thing as a whole.
OVERALL = "overall"
#: The commonest targets are compared by meaning. Two that share a word must be closer to be synonyms.
_COMPARED, _SYNONYMS, _SYNONYMS_SHARING = 1_000, 0.73, 0.88
#: A target is the product if it has this share of all opinions, or surely this share of its own is `overall`.
_DOMINANT, _JUDGED_WHOLE, _LEAST_OPINIONS = 0.12, 0.15, 5
_MOST_PRODUCTS = 50

_ARTICLE = re.compile(r"^(?:the|an?|this|these|my|our|your|their) (?=.)")
_PLURALS = (("ies", "y"), ("s", ""), ("es", ""), ("ves", "f"), ("'s", ""))


def bare(target: str) -> str:
    return _ARTICLE.sub("", plain(target))


def grouped(targets: Iterable[str], meanings: Meanings) -> dict[str, str]:
    """For each bare target, the commonest of its plurals, spellings and synonyms."""
    counts = Counter(filter(None, targets))
    forms = _forms(counts)
    compared = list(dict.fromkeys(forms.values()))[:_COMPARED]
    vectors = unit(meanings(compared))
    cosines = vectors @ vectors.T
    # Each joins a commoner target directly, so that no chain of near synonyms leads to another thing.
    leaders: list[int] = []
    synonyms = {}
    for at, target in enumerate(compared):
        near = [leaders[n] for n in np.flatnonzero(cosines[at, leaders] >= _SYNONYMS)]
        if near := [leader for leader in near if _may_join(target, compared[leader], cosines[at, leader])]:
            synonyms[target] = compared[max(near, key=cosines[at].__getitem__)]
        else:
            leaders.append(at)
    return {target: synonyms.get(form, form) for target, form in forms.items()}


def _forms(counts: Counter[str]) -> dict[str, str]:
    """For each target, the commonest of its plurals and spellings. Common targets come first."""
    ordered = sorted(counts, key=lambda target: (-counts[target], target))
    joined = {target.replace(" ", "") for target in ordered}
    spelling: dict[str, str] = {}
    return {target: spelling.setdefault(_singular(target, joined), target) for target in ordered}


def _singular(target: str, known: set[str]) -> str:
    """Without spaces, and in the singular if the reviews have that too."""
    word = target.replace(" ", "")
    stems = (word.removesuffix(plural) + end for plural, end in _PLURALS if word.endswith(plural))
    return next((stem for stem in stems if len(stem) > 2 and stem in known), word)


def _may_join(first: str, second: str, cosine: float) -> bool:
    """Not if one is a part or a kind of the other, as "seat width" and "bathroom" are."""
    short, long = (
        [word.removesuffix("s") for word in name.split()] for name in sorted((first, second), key=len)
    )
    if set(short) < set(long) or "".join(long).endswith("".join(short)):
        return False
    return set(short).isdisjoint(long) or cosine >= _SYNONYMS_SHARING


def products(opinions: pd.DataFrame) -> list[str]:
    """The bare targets that stand for the whole product, such as "app". They tell no theme from another."""
    named = opinions[opinions["bare_target"] != ""]
    forms = _forms(Counter(named["bare_target"].tolist()))
    counts = (named["category"] == OVERALL).groupby(named["bare_target"].map(forms)).agg(["sum", "size"])
    is_whole = shares(counts["sum"], counts["size"])["low"] >= _JUDGED_WHOLE
    is_product = (is_whole | (counts["size"] >= _DOMINANT * len(opinions))) & (
        counts["size"] >= _LEAST_OPINIONS
    )
    found = set(counts[is_product].nlargest(_MOST_PRODUCTS, "size").index)
    topics = set(named.loc[named["bare_target"].isin(found), "topic"])
    synonyms = {
        target for target in named.loc[named["topic"].isin(topics), "bare_target"] if " " not in target
    }
    return sorted({target for target, form in forms.items() if form in found} | synonyms)
