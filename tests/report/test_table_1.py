from collections import Counter
from math import comb

import pytest

from roast_absa.corpus import domains, release
from roast_absa.report.corpus import agreement

DOMAINS = tuple(domains.DOMAINS)[:5]


@pytest.fixture(scope="module")
def cells():
    return agreement.cells()


def test_table_1_is_published_and_never_measured(cells):
    table = [cell for cell in cells if cell.table == "1"]
    assert len(table) == 20
    assert all(cell.published and not cell.measured and "not released" in cell.note for cell in table)


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("pairs", ["185", "181", "159", "146", "148"]),
        ("quads", ["69.9", "73.9", "77.5", "47.6", "46.9"]),
        ("quads_differing", ["56.8", "63.9", "71.5", "45.5", "40.8"]),
    ],
)
def test_agreement_between_repeated_reviews(cells, column, expected):
    measured = {cell.row: cell.measured for cell in cells if (cell.table, cell.column) == ("repeats", column)}
    assert measured == dict(zip(DOMAINS, expected, strict=True))


def test_tables_are_written(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    agreement.table().write()
    agreement.repeats_table().write()
    assert "82.81" in (tmp_path / "tables" / "table01_agreement.tex").read_text("utf-8")
    assert "47.6 (" in (tmp_path / "tables" / "repeated_reviews.csv").read_text("utf-8")


@pytest.mark.skipif(not release.has("phones_eng", "train"), reason="needs the corpus")
def test_the_census_finds_the_same_copies_as_the_text():
    copies = Counter(review.text for split in release.SPLITS for review in release.load("phones_eng", split))
    assert sum(map(len, agreement.exact_copies("phones_eng"))) == sum(comb(n, 2) for n in copies.values())
