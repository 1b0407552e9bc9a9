"""The order of `reproduce`'s steps. The steps themselves are tested apart, and together from the wheel."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import nbformat
import pytest

from roast_absa import RoastError, reproduce
from roast_absa.corpus import release
from roast_absa.experiments import notebooks
from roast_absa.experiments.kernel import NotebookFailed
from roast_absa.methods.registry import BUILT_IN

ONE_RUN = reproduce.Selection("laptop", ["gas"], ["roast"], ["hotels"], [99])


@pytest.fixture
def fake(home, monkeypatch):
    """Notes each step. Jobs named in `failing` fail; the others give the committed notebook a new output."""
    fake = SimpleNamespace(steps=[], exported=[], failing={}, table="first")

    def build():
        fake.steps.append("paper")
        (home / "tables").mkdir(exist_ok=True)
        (home / "tables" / "cells.csv").write_text(fake.table)

    def dispatch(jobs, *arguments, **options):
        for job in jobs:
            fake.steps.append(job.name)
            code = next(cell for cell in job.notebook.cells if cell.cell_type == "code")
            code.outputs = [nbformat.v4.new_output("stream", text=f"table is {fake.table}")]
            notebooks.log_path(job.name).parent.mkdir(parents=True, exist_ok=True)
            nbformat.write(job.notebook, notebooks.log_path(job.name))
        return {job.name: fake.failing[job.name] for job in jobs if job.name in fake.failing}

    monkeypatch.setitem(sys.modules, "roast_absa.report.build", SimpleNamespace(build=build))
    monkeypatch.setattr(reproduce, "dispatch", dispatch)
    monkeypatch.setattr(reproduce, "export", lambda name, notebook: fake.exported.append(name))
    monkeypatch.setattr(reproduce.census, "refresh", str)
    monkeypatch.setattr(release, "has", lambda *part: True)
    return fake


def test_quick_builds_the_paper_first_and_names_what_the_hub_held_up(fake):
    fake.failing["10_gas"] = NotebookFailed("BackboneUnavailable", "no t5")
    with pytest.raises(RoastError, match="lack of a pretrained model: 10_gas"):
        reproduce.reproduce()
    assert fake.steps[0] == "paper"
    assert sorted(fake.steps[1:]) == [*notebooks.names(), "tas-bert-to.tasd.phones_eng.quick.sampled.seed0"]
    assert set(notebooks.names()) - set(fake.exported) == {"10_gas"}
    assert "table is" not in notebooks.path("10_gas").read_text()


def test_real_runs_come_before_the_paper_and_notebooks_follow_only_a_changed_table(fake):
    reproduce.reproduce(ONE_RUN)
    fake.steps.clear()
    reproduce.reproduce(ONE_RUN)
    assert fake.steps == ["gas.roast.hotels.laptop.seed99", "paper"]
    fake.table = "second"
    reproduce.reproduce(ONE_RUN)
    assert "table is second" in notebooks.path("05_statistics").read_text()


def test_a_shard_only_trains(fake):
    reproduce.reproduce(replace(ONE_RUN, seeds=[98, 99], shard=(2, 2)))
    assert fake.steps == ["gas.roast.hotels.laptop.seed99"]


@pytest.mark.parametrize("name", sorted({entry.notebook for entry in BUILT_IN.values()}))
def test_a_methods_notebook_takes_a_run_as_its_parameters(name):
    defaults = notebooks.defaults(name)
    assert list(defaults) == ["method", "task", "domain", "profile", "seed", "setting"]
    assert (BUILT_IN[defaults["method"]].notebook, defaults["profile"]) == (name, "quick")
    _, training = notebooks.for_runs(name).cells
    assert training in notebooks.read(name).cells
