"""The examples of docs/researcher/extending.md, run as they are printed."""

import re
import shlex
import shutil

import pytest
import synthetic_records as synthetic
from click.testing import CliRunner

from roast_absa import RoastError
from roast_absa.cli import main
from roast_absa.experiments import Run, grid, records
from roast_absa.experiments.workers import Job, files_for
from roast_absa.files import BUNDLE
from roast_absa.methods import registry
from roast_absa.report.results import runtime, scores, uncertainty

PAGE = (BUNDLE / "docs" / "researcher" / "extending.md").read_text("utf-8")
METHOD, DATASET = re.findall(r"```python\n(.*?)```", PAGE, re.S)
TRY_METHOD, RUN_METHOD, RUN_DATASET = (shlex.split(line)[1:] for line in re.findall("^roast .*", PAGE, re.M))


@pytest.fixture
def arrows(home, monkeypatch, tmp_path):
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "none"))
    path = home / re.search(r"Save it as `(.*?)`", PAGE)[1]
    path.parent.mkdir(parents=True)
    path.write_text(METHOD)
    return path


def test_the_method_trains_on_the_grid_without_a_notebook_of_its_own(arrows):
    result = CliRunner().invoke(main, TRY_METHOD)
    assert result.exit_code == 0, result.output
    [(record, changes)] = records.survey("quick")
    assert (record.run.method, record.evaluations[0].task, changes) == ("arrows", "aste", [])
    assert record.training.inexpressible == 0 < record.training.gold


def test_its_record_gets_a_row_in_the_tables_and_a_paired_test(arrows):
    synthetic.write([Run("gas", "aste", "coursera", "laptop")], synthetic.noisy(0.5))
    assert "arrows.aste.coursera.laptop.seed0" in CliRunner().invoke(main, [*RUN_METHOD, "--dry-run"]).output
    [run] = grid.runs(grid.Selection("laptop", ["arrows"], domains=["coursera"]))
    synthetic.write([run])
    assert scores.table("6").rows[-1][:5] == ["Arrows†‡", "", "", "", "100.00"]
    assert "Arrows: t5-small, 6 epochs." in scores.table("6").markdown()
    assert runtime.table().rows[-1][0] == "Arrows†‡"
    [row] = uncertainty.paired_table().rows
    assert (row[0], row[3]) == ("Arrows†‡", "GAS†‡: t5-small, 6 epochs")
    assert "extensions/arrows.py" in files_for(Job.of_run(Run("arrows", "aste", "hotels")))

    arrows.unlink()
    assert [record.run.method for record in records.load_all()] == ["gas"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (('"arrows"', '"gas"'), "there is a method 'gas' already"),
        (("=RECIPES", "=oops"), r"arrows\.py:14: Name"),
    ],
)
def test_a_fault_in_the_file_is_named_and_spares_the_packages_methods(arrows, change, message):
    arrows.write_text(METHOD.replace(*change))
    assert registry.spec("gas").label == "GAS"
    with pytest.raises(RoastError, match=message):
        registry.specs()


def test_the_dataset_is_a_domain_with_a_table_of_its_own(home, monkeypatch):
    shutil.copytree(BUNDLE / "data" / "sample", home / "data" / "sample")
    monkeypatch.chdir(home)
    exec(DATASET, {})
    assert "span-pair.roast.bicycles.laptop" in CliRunner().invoke(main, [*RUN_DATASET, "--dry-run"]).output
    synthetic.write([Run("span-pair", "roast", "bicycles", "laptop")])
    [table] = uncertainty.dataset_tables()
    assert f"tables/{table.name}.md" in PAGE and len(table.rows) == 3
