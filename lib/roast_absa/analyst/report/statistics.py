"""Shares, trends, changes, drivers and group differences. Each counts reviews, never opinions.

A subject is something that a review mentions or does not: a theme, a category, or any complaint or praise.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse, stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.proportion import proportion_confint

SUBJECT = ["kind", "name", "polarity"]
PERIODS = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}
#: The chance that a section marks anything at all where nothing differs.
ALPHA = 0.05
#: A rarer subject is not tested: it could show little, and would raise the bar for the others.
LEAST_TESTED = 5
#: A theme's effect on the rating needs this many reviews, and the regression this many for each theme.
LEAST_RATED = 10
_LATEST_CUTS = _EARLIER_CUTS = 12
_MOST_PERIODS, _REVIEWS_A_PERIOD = 160, 20


@dataclass(frozen=True)
class Mentions:
    """Which of the reviews that were read (rows) mention which of the `subjects` (columns)."""

    subjects: pd.DataFrame
    matrix: Any

    def by(self, codes: Any, count: int) -> tuple[Any, Any]:
        """For each code from 0, the reviews that mention each subject, and all reviews. -1 is no code."""
        coded = np.flatnonzero(codes >= 0)
        members = sparse.csr_array((np.ones(len(coded), int), (codes[coded], coded)), (count, len(codes)))
        return (members @ self.matrix).toarray(), np.bincount(codes[coded], minlength=count)

    def table(self, column: str, labels: Any, hits: Any, sizes: Any) -> pd.DataFrame:
        """What `by` gives, with a row for each subject and label."""
        table = self.subjects[SUBJECT].merge(pd.DataFrame({column: labels, "read": sizes}), how="cross")
        table.insert(len(SUBJECT) + 1, "reviews", hits.T.ravel())
        return table.assign(**shares(table["reviews"], table["read"]))


def rows(table: pd.DataFrame) -> list[Any]:
    """Named tuples, whose fields pandas would declare as a union of every type."""
    return list(table.itertuples())


def shares(hits: Any, sizes: Any) -> dict[str, Any]:
    """Each share, with Wilson's 95% interval. A share of no reviews is missing."""
    hits, sizes = np.asarray(hits, float), np.where(np.asarray(sizes) > 0, sizes, np.nan)
    low, high = proportion_confint(hits, sizes, ALPHA, "wilson")
    return {"share": hits / sizes, "low": low, "high": high}


def periods(dates: "pd.Series[Any]") -> list[str]:
    """The lengths of period in which these dates make a chart, the best first."""
    days = dates.dropna()
    counts = {name: len(_span(days, name)) for name in PERIODS}
    if (days.dt.day == 1).all():  # The file gives months, or years.
        counts = {name: counts[name] for name in (["year"] if (days.dt.month == 1).all() else [*PERIODS][1:])}
    usable = [name for name, count in counts.items() if 2 <= count <= _MOST_PERIODS] or [*counts][:1]
    enough = [name for name in usable if counts[name] >= 4] or usable[:1]
    steady = [name for name in enough if len(days) >= _REVIEWS_A_PERIOD * counts[name] and counts[name] <= 60]
    best = "month" if "month" in steady and counts["month"] >= 6 else (steady or enough[::-1])[0]
    return [best, *(name for name in usable if name != best)]


def by_period(mentions: Mentions, dates: "pd.Series[Any]", period: str) -> tuple[pd.PeriodIndex, Any, Any]:
    """Every period from the first date to the last, with what `Mentions.by` gives for them."""
    span = _span(dates.dropna(), period)
    return span, *mentions.by(span.get_indexer(pd.PeriodIndex(dates, freq=span.freq)), len(span))


def trends(mentions: Mentions, dates: "pd.Series[Any]", period: str) -> pd.DataFrame:
    """Each subject's share in each period, which is named by its first day."""
    span, hits, sizes = by_period(mentions, dates, period)
    return mentions.table("period", span.start_time, hits, sizes)


def changes(mentions: Mentions, dates: "pd.Series[Any]") -> pd.DataFrame:
    """The subjects whose share rose or fell, each with its latest change, the largest first.

    Up to 24 dates are tried as the moment of change, and the level is divided among all dates and subjects.
    """
    period = "month" if len(_span(dates.dropna(), "month")) > 6 or "week" not in periods(dates) else "week"
    span, hits, sizes = by_period(mentions, dates, period)
    starts = span.start_time
    filled = np.flatnonzero(sizes)[1:]
    earlier = filled[:-_LATEST_CUTS]
    spaced = np.linspace(0, len(earlier), min(len(earlier), _EARLIER_CUTS), endpoint=False).astype(int)
    cuts = np.r_[earlier[spaced], filled[-_LATEST_CUTS:]]
    tested = np.flatnonzero(hits.sum(0) >= LEAST_TESTED)
    changed = []
    for subject in tested:
        if found := _latest_change(hits[:, subject], sizes, cuts, len(tested) * len(cuts)):
            first, cut, p_value = found
            counts = [
                c[part].sum()
                for part in (slice(first, cut), slice(cut, None))
                for c in (hits[:, subject], sizes)
            ]
            changed.append(
                (*mentions.subjects[SUBJECT].iloc[subject], starts[first], starts[cut], *counts, p_value)
            )
    counted = ["reviews_before", "read_before", "reviews_since", "read_since"]
    table = pd.DataFrame(changed, columns=[*SUBJECT, "compared_from", "since", *counted, "p_value"])
    before, since = (table[f"reviews_{when}"] / table[f"read_{when}"] for when in ("before", "since"))
    table.insert(len(SUBJECT), "share_since", since)
    table.insert(len(SUBJECT), "share_before", before)
    table.insert(len(SUBJECT), "direction", np.where(since > before, "rose", "fell"))
    return table.iloc[np.argsort(-abs(since - before), kind="stable")].reset_index(drop=True)


def _latest_change(hits: Any, sizes: Any, cuts: Any, tests: int) -> tuple[int, int, float] | None:
    """Take the clearest cut, and look again after it, so that a peak which has passed counts as a fall."""
    found, first = None, 0
    while len(later := cuts[cuts > first]):
        hits_since, since = (np.cumsum(counts[::-1])[::-1] for counts in (hits, sizes))
        p_values = _fisher(hits_since[later], since[later], hits_since[first], since[first]) * tests
        # Where many reviews take several p-values to zero, the standard score still tells the cuts apart.
        part = since[later] / since[first]
        scores = abs(hits_since[later] - hits_since[first] * part) / np.sqrt(part * (1 - part))
        best = np.lexsort((-scores, p_values))[0]
        if p_values[best] > ALPHA:
            break
        found, first = (first, int(later[best]), float(p_values[best])), int(later[best])
    return found


def groups(mentions: Mentions, labels: "pd.Series[Any]") -> pd.DataFrame:
    """Each subject's share in each group, marked where it differs from that in all the others together."""
    labels = labels.cat.remove_unused_categories()
    names = labels.cat.categories
    table = mentions.table("group", names, *mentions.by(labels.cat.codes.to_numpy(), len(names)))
    total = table.groupby(SUBJECT)["reviews"].transform("sum")
    table["share_elsewhere"] = (total - table["reviews"]) / (len(labels) - table["read"])
    is_tested = (total >= LEAST_TESTED) & (table["read"] < len(labels))
    tested = table[is_tested]
    table["p_value"] = _holm(
        _fisher(tested["reviews"], tested["read"], total[is_tested], len(labels)), tested.index
    )
    side = np.where(table["share"] > table["share_elsewhere"], "higher", "lower")
    return table.assign(difference=np.where(table["p_value"] <= ALPHA, side, ""))


def drivers(mentions: Mentions, ratings: "pd.Series[float]") -> pd.DataFrame:
    """How far the rating differs with each theme, the others held equal: least squares with HC3 errors.

    Bare verdicts are left out, as they restate the rating. Rarer themes are held equal as one, by polarity.
    """
    is_rated = ratings.notna().to_numpy()
    matrix, stars = mentions.matrix[is_rated], ratings[is_rated].to_numpy()
    subjects = mentions.subjects.assign(reviews=matrix.sum(0))
    themes = subjects[(subjects["kind"] == "theme") & ~subjects["is_verdict"]]
    common = themes[themes["is_specific"] & (themes["reviews"] >= LEAST_RATED)]
    common = common.nlargest(
        len(stars) // LEAST_RATED if np.ptp(stars if len(stars) else [0]) else 0, "reviews"
    )
    rest = (matrix[:, rare.index].sum(1) > 0 for _, rare in themes.drop(common.index).groupby("polarity"))
    # A column that only one review has would fit that review exactly, which HC3 cannot weigh.
    controls = [np.ones(len(stars)), *(column for column in rest if column.sum() > 1)]
    table = common[["name", "polarity", "reviews"]].rename(columns={"name": "theme"})
    table["share"] = table["reviews"] / len(stars)
    fitted = _effects(np.column_stack([matrix[:, common.index].toarray(), *controls]), stars, len(common))
    table = table.reset_index(drop=True).join(fitted, how="inner")
    table["effect_on_average"] = table["effect"] * table["share"]
    table["p_value"] = _holm(table.pop("p_value"), table.index)
    table["is_clear"] = table["p_value"] <= ALPHA
    return table.sort_values("effect_on_average", kind="stable", ignore_index=True)


def _effects(design: Any, stars: Any, count: int) -> pd.DataFrame:
    """The first `count` coefficients, but for those of themes that only ever come together."""
    columns = ["effect", "low", "high", "p_value"]
    if not count:
        return pd.DataFrame(columns=columns, dtype=float)
    gram = design.T @ design
    is_known = abs(linalg.null_space(gram, 1e-10)).sum(1) < 1e-6
    _, triangle, order = linalg.qr(gram, pivoting=True)
    basis = np.sort(order[abs(np.diag(triangle)) > 1e-10 * abs(triangle[0, 0])])
    with np.errstate(all="ignore"):
        fit = OLS(stars, design[:, basis], hasconst=True).fit(cov_type="HC3", use_t=True)
        table = pd.DataFrame(np.column_stack([fit.params, fit.conf_int(ALPHA), fit.pvalues]), basis, columns)
    return table.drop(index=basis[~is_known[basis] | (basis >= count)].tolist()).dropna()


def _fisher(hits: Any, size: Any, all_hits: Any, all_size: Any) -> Any:
    """Fisher's exact test of a part against the rest, as twice the smaller tail."""
    below = stats.hypergeom.cdf(hits, all_size, all_hits, size)
    return np.minimum(1, 2 * np.minimum(below, stats.hypergeom.sf(hits - 1, all_size, all_hits, size)))


def _holm(p_values: Any, index: "pd.Index[Any]") -> "pd.Series[float]":
    """Holm's adjustment. That of statsmodels collects garbage at each call, which is slow beside torch."""
    ordered = pd.Series(np.asarray(p_values, float), index).sort_values()
    return (ordered * np.arange(len(ordered), 0, -1)).cummax().clip(upper=1).reindex(index)


def _span(days: "pd.Series[Any]", period: str) -> pd.PeriodIndex:
    return pd.period_range(days.min(), days.max(), freq=PERIODS[period])
