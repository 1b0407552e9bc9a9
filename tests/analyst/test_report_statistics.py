import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from statsmodels.stats.multitest import multipletests

from roast_absa.analyst.report import statistics

COUNT = 2_000
DAYS = pd.Series(pd.date_range("2024-01-01", "2025-12-31", COUNT).normalize())


def mentions(matrix):
    names = [str(at) for at in range(matrix.shape[1])]
    subjects = {
        "kind": "theme",
        "name": names,
        "polarity": "negative",
        "is_specific": True,
        "is_verdict": False,
    }
    return statistics.Mentions(pd.DataFrame(subjects), sparse.csr_array(matrix.astype(int)))


def drawn(chances, seed=0):
    """Twelve steady themes, after one whose chance in each review is given."""
    chances = np.column_stack(
        [np.broadcast_to(chances, COUNT), np.tile(np.linspace(0.01, 0.3, 12), (COUNT, 1))]
    )
    return np.random.default_rng(seed).random(chances.shape) < chances


def test_a_late_rise_is_found_and_with_shuffled_dates_nothing_is():
    planted = mentions(drawn(np.where(DAYS >= "2025-11-01", 0.15, 0.03)))
    (change,) = statistics.changes(planted, DAYS).itertuples()
    assert (change.name, change.direction) == ("0", "rose")
    assert abs(change.since - pd.Timestamp("2025-11-01")).days <= 31
    assert change.read_before + change.read_since == COUNT
    trials = (statistics.changes(planted, DAYS.sample(frac=1, random_state=seed)) for seed in range(100))
    assert sum(found.empty for found in trials) >= 95


def test_a_peak_that_has_passed_is_a_fall():
    peak = mentions(drawn(np.where(DAYS.between("2025-01-01", "2025-08-31"), 0.4, 0.02)))
    (change,) = statistics.changes(peak, DAYS).itertuples()
    assert (change.direction, change.since) == ("fell", pd.Timestamp("2025-09-01"))


def test_more_reviews_alone_are_no_change():
    growing = DAYS.iloc[(np.linspace(0, 1, COUNT) ** 0.3 * (COUNT - 1)).astype(int)]
    assert statistics.changes(mentions(drawn(0.2)), growing).empty


def test_trends_keep_empty_periods_and_leave_out_undated_reviews():
    dates = pd.Series(pd.to_datetime(["2025-01-05", "2025-01-20", None, "2025-03-01"]))
    table = statistics.trends(mentions(np.array([[1], [0], [1], [1]])), dates, "month")
    assert table["read"].tolist() == [2, 0, 1]
    assert table["share"].tolist() == pytest.approx([0.5, np.nan, 1], nan_ok=True)
    assert table["low"][0] == pytest.approx(stats.binomtest(1, 2).proportion_ci(method="wilson").low)


@pytest.mark.parametrize(
    ("days", "period"), [(25, "week"), (365, "month"), (3_000, "quarter"), (9_000, "year")]
)
def test_the_period_suits_the_dates(days, period):
    dates = pd.Series(
        pd.date_range("2000-01-03", pd.Timestamp("2000-01-03") + pd.Timedelta(days=days), COUNT)
    )
    assert statistics.periods(dates)[0] == period


def test_drivers_hold_other_themes_equal():
    matrix, draw = drawn(0.2), np.random.default_rng(1)
    matrix[:, 1] = np.where(draw.random(COUNT) < 0.8, matrix[:, 0], False)  # Harmless, but in bad company.
    effects = np.r_[-1.5, 0, np.zeros(10), -0.4]
    ratings = pd.Series(4.5 + matrix @ effects + draw.normal(0, 0.6, COUNT)).mask(draw.random(COUNT) < 0.1)
    table = statistics.drivers(mentions(matrix), ratings).set_index("theme")
    assert list(table.index[table["is_clear"]]) == ["0", "12"]
    assert table.loc[["0", "1", "12"], "effect"].tolist() == pytest.approx([-1.5, 0, -0.4], abs=0.15)
    assert table.loc["0", "reviews"] == (matrix[:, 0] & ratings.notna()).sum()


def test_the_intervals_of_drivers_cover_the_planted_effects():
    matrix, effects, covered = drawn(0.1), np.linspace(-1, 0, 13), []
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(0, 0.4 + matrix[:, 0])
        table = statistics.drivers(mentions(matrix), pd.Series(5 + matrix @ effects + noise))
        planted = effects[table["theme"].astype(int)]
        covered += list((table["low"] <= planted) & (planted <= table["high"]))
    assert 0.92 <= np.mean(covered) <= 0.98


def test_themes_that_always_come_together_get_no_effect():
    matrix = drawn(0.2)
    matrix[:, 1] = matrix[:, 0]
    ratings = pd.Series(np.random.default_rng(0).normal(4 - matrix[:, 0]))
    assert set(statistics.drivers(mentions(matrix), ratings)["theme"]) == set(map(str, range(2, 13)))


def test_only_real_differences_between_groups_are_marked():
    labels = pd.Series(np.resize(list("abcd"), COUNT), dtype="category")
    planted = mentions(drawn(np.where(labels == "c", 0.14, 0.05)))
    table = statistics.groups(planted, labels)
    assert table.loc[table["difference"] == "higher", ["name", "group"]].values.tolist() == [["0", "c"]]
    assert set(table.loc[table["difference"] != "", "name"]) == {"0"}
    cells = table[["reviews", "read"]].assign(total=table.groupby("name")["reviews"].transform("sum")).values
    fours = ([[k, n - k], [total - k, COUNT - n - total + k]] for k, n, total in cells)
    exact = [2 * min(stats.fisher_exact(f, side).pvalue for side in ("less", "greater")) for f in fours]
    assert table["p_value"].tolist() == pytest.approx(multipletests(exact, method="holm")[1].clip(max=1))
    trials = (statistics.groups(planted, labels.sample(frac=1, random_state=seed)) for seed in range(100))
    assert sum((found["difference"] == "").all() for found in trials) >= 95
