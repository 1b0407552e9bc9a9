"""The computed sentences of the notebooks, on grids whose scores are known."""

import notebook_cells
import pytest
import synthetic_records

from roast_absa import methods
from roast_absa.corpus import census
from roast_absa.experiments import Run
from roast_absa.methods.recipes import recipe
from roast_absa.report.lessons import method, results


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))


def test_without_records_each_lesson_says_so():
    of_a_method = (method.scores, method.costs, method.clauses, method.normalisation, method.scorers)
    lessons = [lesson("gas") for lesson in (*of_a_method, method.like_for_like, method.weak_spots)]
    of_all = (results.intervals, results.costs, results.lengths, results.implicitness, results.inexpressible)
    for lesson in [*lessons, method.against_baselines("span-pair", "roast"), *(each() for each in of_all)]:
        assert "no run record bears on this yet" in lesson.text
    assert results.score_table("8").text == (
        "In the paper, the best method is Paraphrase in 4 of these 4 comparisons. "
        "We have rerun none of the paper's 12 scores here."
    )


def test_a_methods_scores_stand_against_the_papers():
    synthetic_records.write([Run("bdtf", "aste", "coursera", "paper")])
    lesson = method.scores("bdtf")
    assert lesson.table.rows[0][-3:] == ["100.00", "41.62", "+58.38"]
    assert "+58.4 points. Ours is the higher in 1 of 1 row. The paper has 3 more cells" in lesson.text
    assert "ran out of memory" not in method.costs("bdtf").text

    synthetic_records.write([Run("bdtf", "aste", "hotels", "laptop")], synthetic_records.silent)
    text = method.scores("bdtf").text
    assert "an F1 of 0.0 to 100.0 in ASTE" in text
    assert "A marked row comes from a smaller backbone" in text
    assert "That includes Hotels, where the paper ran out of memory" in method.costs("bdtf").text


def test_only_runs_with_the_same_model_are_like_for_like():
    synthetic_records.write([Run("gen-scl-nat", "roast", "coursera", "laptop")], synthetic_records.silent)
    synthetic_records.write([Run("gas", "roast", "coursera", "laptop")])
    synthetic_records.write([Run("paraphrase", "roast", "coursera", "laptop", 0, "short")])
    text = method.like_for_like("gen-scl-nat").text
    assert "In 1 paired test, GEN-SCL-NAT is ahead in 0 and behind in 1" in text


def test_our_method_stands_against_the_best_published_score():
    synthetic_records.write([Run("span-pair", "roast", "hotels", "laptop")])
    assert method.scores("span-pair", task="roast").table.rows[0][-2:] == ["46.03", "+53.97"]
    assert "SpanPair beats the best published score in 1 of its 1 cell." in results.score_table("8").text


def test_the_runtime_notebook_counts_the_passes_that_tas_bert_makes():
    model = methods.create(recipe("tas-bert-bio", "quick", "tasd"))
    model.state = model.survey(census.load("phones_eng", "train"))
    names = notebook_cells.run("21_runtime", 2)
    passes = len(model.examples([names["review"]]))
    assert names["passes"]["TAS-BERT"] == passes
    assert any(f"{passes} times" in cell.source for cell in notebook_cells.read("21_runtime").cells)
