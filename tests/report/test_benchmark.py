import json
import os
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

from roast_absa import formats
from roast_absa.cli import main
from roast_absa.corpus import census, release
from roast_absa.errors import RoastError
from roast_absa.formats import jsonl
from roast_absa.report import benchmark
from roast_absa.report.results import evidence


def save_by_id(reviews, path):
    """Without texts, last review first. Phrases are the census's hashes, which score as the words do."""
    records = [{"id": n, "quads": jsonl.to_record(review)["quads"]} for n, review in enumerate(reviews, 1)]
    path.write_text("\n".join(map(json.dumps, reversed(records))))


def test_our_own_best_run_ties_with_itself_without_corpus_or_torch(tmp_path):
    runs = [s for s in evidence.in_domain() if (s.domain, s.task) == ("phones_eng", "roast") and s.official]
    best = max(runs, key=lambda series: series.f1)
    save_by_id(best.first.evaluation.predictions, tmp_path / "phones_eng.jsonl")
    script = (
        "import sys; from roast_absa.cli import main;"
        "main(['score', '--benchmark', '.', '--json'], standalone_mode=False);"
        "assert 'torch' not in sys.modules"
    )
    without_corpus = os.environ | {"ROAST_DATA": str(tmp_path)}
    output = json.loads(
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=without_corpus)
    )
    assert ([each["task"] for each in output["results"]], output["notes"]) == (["roast", "aste", "tasd"], [])
    found = output["results"][0]
    assert (found["f1"], found["f1_unseen"]) == (best.first.score.f1, best.first.unseen.f1)
    assert found["our_best"]["f1"] == best.f1
    assert found["against"]["difference"] == pytest.approx(found["f1"] - best.f1, abs=0.1)
    assert found["against"]["p_value"] > 0.05 or len(best.trials) > 1


def test_the_table_and_the_row(tmp_path):
    folder = tmp_path / "my_system"
    folder.mkdir()
    triplets = [
        replace(r, quads=tuple(q.project("aste") for q in r.quads)) for r in census.load("coursera", "test")
    ]
    save_by_id(triplets, folder / "Coursera.jsonl")
    (folder / "hotel.txt").touch()
    for _ in range(2):
        output = (
            CliRunner().invoke(main, ["score", "--benchmark", str(folder)], catch_exceptions=False).stdout
        )
    [line] = [line for line in output.splitlines() if line.startswith("| Coursera")]
    cells = [cell.strip() for cell in line.split("|")[2:-1]]
    assert (cells[:5], cells[-1]) == (["ASTE", "100.00", "100.0–100.0", "100.00", "51.41 BMRC"], "0.0005")
    assert "Not scored: hotel.txt" in output
    assert r"my\_system & 100.00 \\" in (folder / "roast-benchmark.tex").read_text("utf-8")
    assert "51.41" in (folder / "roast-benchmark.md").read_text("utf-8")


def test_a_missing_review_or_file_is_an_error(tmp_path):
    with pytest.raises(RoastError, match="holds no predictions"):
        benchmark.score(tmp_path)
    save_by_id(census.load("hotels", "test")[:-1], tmp_path / "hotels.jsonl")
    with pytest.raises(RoastError, match=r"hotels\.jsonl: .*no prediction: 1"):
        benchmark.score(tmp_path)
    (tmp_path / "hotels.txt").touch()
    with pytest.raises(RoastError, match="Keep one"):
        benchmark.score(tmp_path)


@pytest.mark.skipif(not release.has("hotels", "test"), reason="needs the corpus")
def test_the_released_files_score_100_and_lower_case_is_named(tmp_path):
    formats.write(release.load("movies_telugu", "test"), tmp_path / "movies_telugu.txt")
    lowered = release.path("hotels", "test").read_text("utf-8").lower().replace("'null'", "'NULL'")
    (tmp_path / "hotels.txt").write_text(lowered, "utf-8")
    result = benchmark.score(tmp_path, "roast")
    hotels, movies = (standing.evaluation.official.score.f1 for standing in result.standings)
    assert hotels < movies == 100
    assert "hotels.txt: No predicted phrase has a capital letter" in result.notes[-1]
