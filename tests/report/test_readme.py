"""The README's results, and the sentences that it shares with the abstract, for any set of records."""

import re
from dataclasses import replace

import pytest
import synthetic_records as synthetic

from roast_absa.corpus.domains import ENGLISH
from roast_absa.experiments import Run, grid
from roast_absa.files import BUNDLE
from roast_absa.report import readme
from roast_absa.report.corpus import leakage, statistics
from roast_absa.report.paper import summary
from roast_absa.report.results import scores

COMMITTED = (BUNDLE / "README.md").read_text("utf-8")


@pytest.fixture(scope="module")
def corpus_cells():
    return [*statistics.cells(), *leakage.cells()]


@pytest.fixture
def results(corpus_cells, tmp_path, monkeypatch):
    """Gives the section for the records that the test has made up."""
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    return lambda: readme.updated("<!-- results: generated -->\n<!-- results: end -->", corpus_cells)


def test_the_committed_figures_are_those_of_the_records(corpus_cells):
    assert readme.updated(COMMITTED, corpus_cells) == COMMITTED, "Run ./run_all.sh and commit README.md."
    assert readme.updated(COMMITTED.replace("| 26.11 |", "| 62.11 |"), corpus_cells) == COMMITTED
    assert "| 26.11 |" in COMMITTED


def test_its_links_and_pictures_exist_and_the_pictures_are_small():
    pictures = re.findall(r'src="(.*?)"', COMMITTED)
    assert len(pictures) == 2 and all((BUNDLE / name).stat().st_size < 150_000 for name in pictures)
    links = re.findall(r'(?:\]\(|href=")(?!https:)([^)"#]+)', COMMITTED)
    assert not [link for link in links if not (BUNDLE / link).exists()]


def test_a_users_own_readme_is_left_alone(corpus_cells, results, tmp_path):
    (tmp_path / "README.md").write_bytes(b"Mine \xff\r\n")
    readme.write(corpus_cells)
    assert (tmp_path / "README.md").read_bytes() == b"Mine \xff\r\n"


def test_without_records_nothing_is_claimed(results):
    text = results()
    assert "rerun none of its 58" in text and "72 of the 295 test reviews of Phones_Eng" in text
    assert "SpanPair" not in text and "scorer" not in text


def test_the_verdict_follows_the_size_of_the_runs(results):
    counts = {"truncated_gold": 5, "truncated_predicted": 5, "truncated_hits": 2}
    synthetic.write([Run("gas", "roast", "hotels", "laptop")], synthetic.silent, diagnostics=counts)
    assert "rerun 1 of its 58 experiments, but only with smaller models" in results()
    assert "by +40.0, and is kindest to GAS in ROAST on Hotels (t5-small, 6 epochs)" in results()
    assert "No run has used a GPU" in results()
    synthetic.write([Run("bmrc", "aste", "hotels", "paper")], device=synthetic.GPU)
    assert "at full size only where it ran out of memory" in results() and "GPU" not in results()


def test_our_row_needs_four_domains_and_says_how_it_was_trained(results):
    synthetic.write([Run("span-pair", "roast", domain, "paper") for domain in ENGLISH[:3]], synthetic.silent)
    assert "SpanPair" not in results()
    synthetic.write([Run("span-pair", "roast", "hotels", "laptop", setting="joint")])
    assert "| 100.00 | 100.00 |\n" in results() and "one model for all four domains" in results()
    last = Run("span-pair", "roast", ENGLISH[3], "paper")
    synthetic.write([last, replace(last, seed=1)])
    assert "| 0.00 | 100.00 | 25.00 |" in results()
    assert re.search(r"one model a domain: .*, 1 to 2 seeds\.", results())


def test_a_full_grid_is_counted_and_judged(results):
    wanted = [cell for cell in scores.result_cells() if cell.published and not grid.obstacle(cell.run)]
    synthetic.write([cell.run for cell in wanted], synthetic.silent, device=synthetic.GPU)
    numeric = sum(cell.published != "OOM" for cell in wanted)
    verdict = (
        f"{len(wanted)} of its 58 experiments. Of {numeric} published scores rerun at full size, we match 0"
    )
    assert verdict in results() and "neither confirmed" not in results()
    assert f"in {numeric} of {numeric} full-size reruns" in summary.on_scores().differs[0]
