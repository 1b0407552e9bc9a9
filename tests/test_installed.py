"""The wheel works away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from roast_absa.files import BUNDLE

CHEAP_NOTEBOOK = "00_overview"


def python(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy of the sources that has a downloaded corpus in it, and no .gitignore."""
    source = tmp_path_factory.mktemp("source")
    for name in ("lib", "notebooks", "data", "docs"):
        shutil.copytree(
            BUNDLE / name, source / name, ignore=shutil.ignore_patterns("downloads", "__pycache__")
        )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(BUNDLE / name, source)
    (source / "data" / "downloads").mkdir()
    (source / "data" / "downloads" / "train.txt").write_text("corpus text")
    python("-m", "build", "--wheel", "--no-isolation", source, check=True)
    return next((source / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    """The wheel installed, with one notebook left in it: the rest of the suite runs the others."""
    target = tmp_path_factory.mktemp("site")
    python(
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-compile",
        "--target",
        target,
        wheel,
        check=True,
    )
    for notebook in target.glob("roast_absa/bundle/notebooks/*.ipynb"):
        if notebook.stem != CHEAP_NOTEBOOK:
            notebook.unlink()
    return target


@pytest.fixture
def roast(site, tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "ROAST_HOME"}
    environment |= {"PYTHONPATH": str(site), "ROAST_DATA": str(tmp_path / "no-corpus")}
    return lambda *arguments: python(site / "bin" / "roast", *arguments, cwd=tmp_path, env=environment)


def test_the_wheel_has_the_notebooks_and_data_but_no_corpus(wheel):
    names = set(zipfile.ZipFile(wheel).namelist())
    patterns = (
        "notebooks/*.ipynb",
        "data/*.csv",
        "data/census/*/*",
        "data/sample/*.*",
        "data/runs/*.xz",
        "docs/**/*.md",
    )
    wanted = {
        f"roast_absa/bundle/{path.relative_to(BUNDLE)}" for kind in patterns for path in BUNDLE.glob(kind)
    }
    assert wanted <= names
    assert not [name for name in names if "downloads/" in name]


def test_reproduce_asks_for_a_folder(roast):
    result = roast("reproduce")
    assert result.returncode == 1
    assert "--out DIR" in result.stderr


def test_reproduce_gives_the_committed_tables_and_writes_only_to_its_folder(roast, site, tmp_path):
    installed = sorted(site.glob("roast_absa/bundle/**/*"))
    result = roast("reproduce", "--out", "my results")
    assert result.returncode == 0, result.stderr
    assert "committed census" in result.stdout
    out = tmp_path / "my results"
    tables = [{path.name: path.read_text() for path in (home / "tables").iterdir()} for home in (out, BUNDLE)]
    assert tables[0] == tables[1]
    assert (out / "build" / "paper.pdf").read_bytes().startswith(b"%PDF")
    assert f"{CHEAP_NOTEBOOK}: done" in result.stdout
    assert "Recorded new outputs" not in result.stdout
    page = (out / "build" / "notebooks" / f"{CHEAP_NOTEBOOK}.html").read_text()
    assert "<table" in page
    assert "<script" not in page
    assert sorted(site.glob("roast_absa/bundle/**/*")) == installed


def test_predict_uses_the_packaged_model(roast, tmp_path):
    (tmp_path / "reviews.txt").write_text("The room was very clean and the staff were friendly.\n")
    result = roast("predict", "reviews.txt", "--out", "opinions.jsonl")
    assert result.returncode == 0, result.stderr
    quads = json.loads((tmp_path / "opinions.jsonl").read_text())["quads"]
    assert "positive" in {quad["polarity"] for quad in quads}
