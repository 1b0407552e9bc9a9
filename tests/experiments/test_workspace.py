import json
import re

import pytest

from roast_absa import RoastError
from roast_absa.experiments import workspace

NOTEBOOK, RECORD = "notebooks/00_a.ipynb", "data/runs/a.json.xz"


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def notebook(source, output=""):
    return json.dumps({"cells": [{"source": [source], "outputs": [output]}]})


@pytest.fixture
def bundle(tmp_path, monkeypatch):
    folder = tmp_path / "bundle"
    put(folder / NOTEBOOK, notebook("one"))
    put(folder / RECORD, "ours")
    put(folder / "data/downloads/train.txt", "corpus")
    monkeypatch.setattr(workspace, "BUNDLE", folder)
    return folder


def test_a_new_release_updates_what_the_user_left_alone(bundle, home):
    assert workspace.prepare(home) == []
    assert not (home / "data/downloads").exists()
    put(home / NOTEBOOK, notebook("one", "a new output"))
    workspace.prepare(home)
    assert "a new output" in (home / NOTEBOOK).read_text()
    put(bundle / NOTEBOOK, notebook("two"))
    assert workspace.prepare(home) == []
    assert (home / NOTEBOOK).read_text() == notebook("two")


def test_the_notebooks_links_to_the_manual_lead_somewhere(home):
    workspace.prepare(home)
    texts = [path.read_text("utf-8") for path in home.glob("notebooks/*.ipynb")]
    pages = {page for text in texts for page in re.findall(r"\]\(\.\./(docs/[^#)]+)", text)}
    assert pages
    assert [page for page in pages if not (home / page).is_file()] == []


def test_the_users_edits_and_records_are_kept(bundle, home):
    put(home / RECORD, "theirs")
    workspace.prepare(home)
    put(home / NOTEBOOK, notebook("edited"))
    put(bundle / NOTEBOOK, notebook("two"))
    for _ in range(2):
        assert workspace.prepare(home) == [RECORD, NOTEBOOK]
    assert ((home / NOTEBOOK).read_text(), (home / RECORD).read_text()) == (notebook("edited"), "theirs")


def test_a_deleted_notebook_comes_back_and_a_deleted_record_does_not(bundle, home):
    workspace.prepare(home)
    (home / NOTEBOOK).unlink()
    (home / RECORD).unlink()
    workspace.prepare(home)
    assert ((home / NOTEBOOK).exists(), (home / RECORD).exists()) == (True, False)


def test_a_folder_with_someone_elses_tables_is_refused(bundle, home):
    put(home / "tables/cells.csv", "mine")
    with pytest.raises(RoastError, match="Choose a new folder"):
        workspace.prepare(home)
    assert [path.name for path in home.iterdir()] == ["tables"]
