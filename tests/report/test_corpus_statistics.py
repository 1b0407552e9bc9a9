import shutil

import pytest

from roast_absa.corpus import census, domains, release
from roast_absa.display.table import Table
from roast_absa.report import exhibits
from roast_absa.report.cells import Cell, published_cells, published_value, side_by_side
from roast_absa.report.corpus import counts, figures, inventory, leakage, statistics
from roast_absa.report.corpus.explanations import Explainer

TELUGU = "movies_telugu"
STAND_IN = "పాటలు బాగున్నాయి####[['పాటలు', 'music general', 'positive', 'బాగున్నాయి']]\n"


def by_place():
    return {(cell.table, cell.row, cell.column): cell for cell in statistics.cells() + leakage.cells()}


@pytest.fixture(scope="module")
def cells():
    return by_place()


@pytest.fixture
def without_telugu_train(tmp_path, monkeypatch):
    shutil.copytree(census.BUNDLE / "data/census", tmp_path / "data/census")
    (tmp_path / "data/census" / TELUGU / "quads-train.json.xz").unlink(missing_ok=True)
    monkeypatch.setattr(census, "BUNDLE", tmp_path)
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "corpus"))


def assert_every_gap_is_explained(cells):
    printed = [cell for table in ("2", "3", "4", "5", "10") for cell in published_cells(table)]
    for cell in printed:
        ours = cells[cell.table, cell.row, cell.column]
        assert ours.published == cell.published
        assert ours.measured == ours.published or ours.note, ours


def test_tables_5_and_10_equal_the_paper(cells):
    exact = [cell for cell in cells.values() if cell.table in ("5", "10") and cell.row != TELUGU]
    assert len(exact) == 5 * 8 + 3 * 8
    assert [(cell.measured, cell.note) for cell in exact] == [(cell.published, "") for cell in exact]


def test_every_gap_is_explained(cells):
    assert_every_gap_is_explained(cells)
    assert "96 reviews without opinions" in cells["2", "amazon_ff", "reviews"].note
    assert "agrees with the paper's Table 5" in cells["2", "hotels", "quads"].note
    assert "add up to 380" in cells["4", "total", "0"].note


def test_means_divide_by_the_reviews_with_opinions_as_the_paper_does(cells):
    for domain in set(domains.DOMAINS) - {TELUGU}:
        for column in ("mean_quads", "mean_tuples"):
            assert cells["3", domain, column].measured == published_value("3", domain, column)


def test_leakage(cells):
    found = {
        split: [
            int(cells["leakage", domain, f"{split}_in_train"].measured)
            for domain in tuple(domains.DOMAINS)[:5]
        ]
        for split in ("dev", "test")
    }
    assert found == {"dev": [98, 95, 92, 0, 0], "test": [10, 1, 0, 72, 65]}
    assert cells["leakage", "hotels", "lookup_f1"].measured == "0.00"


def test_without_the_telugu_file_its_cells_are_empty_with_a_reason(without_telugu_train):
    cells = by_place()
    assert_every_gap_is_explained(cells)
    for place in [("5", TELUGU, "et"), ("2", TELUGU, "quads"), ("leakage", TELUGU, "test_in_train")]:
        assert cells[place].measured == ""
        assert "quads/train.txt" in cells[place].note
    assert cells["2", "total", "quads"].measured == ""
    assert cells["2", TELUGU, "tuples"].measured == "16220"
    assert inventory.label(TELUGU) == "Movies (dev, test)"


def test_a_stand_in_for_the_telugu_file_fills_them_and_is_named(without_telugu_train):
    path = release.path(TELUGU, "train")
    path.parent.mkdir(parents=True)
    path.write_text(STAND_IN * 3, encoding="utf-8")
    assert census.refresh().missing == []
    cells = by_place()
    assert_every_gap_is_explained(cells)
    assert all(cell.measured for cell in cells.values())
    assert cells["2", TELUGU, "quads"].measured == str(6438 + 3)
    assert "differs from the pinned release" in cells["5", TELUGU, "et"].note
    assert "Movies" in set(figures.lengths().data["Domain"])


def test_the_papers_other_divisor_for_movies_is_recognised(without_telugu_train):
    cell = Cell("3", TELUGU, "mean_quads", "13.16", "14.44")
    assert "divides by all reviews" in Explainer({TELUGU: counts.of_domain(TELUGU)}).note(cell)


def test_everything_is_written(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    shown = exhibits.of_corpus()
    for exhibit in shown:
        exhibit.write()
    assert len(list(tmp_path.glob("tables/*"))) == 3 * sum(isinstance(exhibit, Table) for exhibit in shown)
    assert "Hotels,measured,14569,691,14816,444" in (tmp_path / "tables/table05_implicit.csv").read_text()
    assert [path.read_bytes()[1:4] for path in sorted(tmp_path.glob("figures/*"))] == [b"PDF", b"PNG"] * 4


def test_published_and_measured_stay_apart_and_notes_are_grouped():
    cells = [
        Cell("2", "hotels", "quads", "10", "", "Not run."),
        Cell("2", "coursera", "quads", "20", "", "Not run."),
        Cell("2", "ours", "quads", "", "30"),
    ]
    table = side_by_side("t", "T", cells, {"quads": "Quads"})
    assert table.rows[:2] == [["Hotels", "published", "10"], ["Hotels", "measured", ""]]
    assert table.rows[4:] == [["ours", "measured", "30"]]
    assert table.notes == ("Hotels, Coursera: Not run.",)


@pytest.mark.parametrize(
    ("noted", "places"),
    [("ax ay bx by", ""), ("ax ay", "a: "), ("ay by", "y: "), ("ax ay by", "a (x, y); b (y): ")],
)
def test_a_note_names_its_cells_in_the_fewest_words(noted, places):
    cells = [Cell("2", r, c, "1", "", "Odd." if r + c in noted else "") for r in "ab" for c in "xy"]
    assert side_by_side("t", "T", cells).notes == (f"{places}Odd.",)
