"""Notebooks 01–03 on other files than the sample, and the commands that they name."""

import json
import re
import shlex
from dataclasses import replace

import notebook_cells
import pandas as pd
import pytest
from click.testing import CliRunner

from roast_absa import RoastError, formats
from roast_absa.cli import main
from roast_absa.corpus import sample
from roast_absa.formats import brat

BICYCLES = formats.read(sample.FOLDER / "bicycles.jsonl")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)


def printed_commands(capsys):
    return [shlex.split(line) for line in re.findall(r"^roast (.*)", capsys.readouterr().out, re.MULTILINE)]


def assert_writes_the_same(arguments, path):
    written = path.read_bytes()
    path.unlink()
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 0, result.output
    assert path.read_bytes() == written


def test_a_workbook_is_cleaned_as_the_named_command_cleans_it(tmp_path, capsys):
    source, out = tmp_path / "Tom's $reviews.xlsx", tmp_path / "clean.csv"
    said = ["<b>Fine</b> bike, ask @tom", "fine bike, ask @tom", "The bell is too quiet."]
    pd.DataFrame({"What they said": said, "Reply": ["Thank you for your kind words."] * 3}).to_excel(source)
    table = {"source": source, "column": "What they said", "sheet": "Sheet1"}
    notebook_cells.run("01_cleaning", **table, skip="handles", split=False, out=out)
    assert pd.read_csv(out)["What they said"].tolist() == ["Fine bike, ask @tom", said[2]]
    assert_writes_the_same(*printed_commands(capsys), out)


def test_a_clean_file_needs_only_its_name(tmp_path):
    notebook_cells.run("01_cleaning", source="../data/sample/bicycle_reviews.csv")
    lines = (tmp_path / "build/cleaning/bicycle_reviews.jsonl").read_text().splitlines()
    assert {json.loads(line)["split"] for line in lines} == {"train", "dev", "test"}


def test_an_export_is_labelled_and_then_imported_by_a_second_run(tmp_path, capsys):
    source, folder, out = tmp_path / "raw.csv", tmp_path / "to label", tmp_path / "labels.jsonl"
    source.write_text("id,text\na,The bell is quiet.\nb,The seat is hard.\n")
    (tmp_path / "categories.txt").write_text("sound\n")
    parameters = {
        "source": source,
        "folder": folder,
        "categories": tmp_path / "categories.txt",
        "column": "text",
    }
    assert notebook_cells.run("02_brat_import", **parameters)["found"].reviews == []
    export, _ = printed_commands(capsys)
    assert CliRunner().invoke(main, [word.replace("to label", "twin") for word in export]).exit_code == 0
    assert (tmp_path / "twin/annotation.conf").read_text() == (folder / "annotation.conf").read_text()

    annotations = ["T1\tTarget 4 8\tbell", "T2\tOpinion 12 17\tquiet", "E1\tOpinion:T2 Target:T1"]
    annotations += ["A1\tCategory E1 sound", "A2\tPolarity E1 negative"]
    (folder / "a.ann").write_text("\n".join(annotations))
    notebook_cells.run("02_brat_import", **parameters, out=out)
    assert [review.keys() for review in formats.read(out)] == [{("bell", "sound", "quiet", "negative")}]
    assert_writes_the_same(*printed_commands(capsys), out)
    with pytest.raises(RoastError, match="may hold labels"):
        notebook_cells.run("02_brat_import", source=folder, out=out)


def test_a_folders_faults_are_listed(tmp_path):
    brat.write(BICYCLES[:1], tmp_path / "anna")
    next((tmp_path / "anna").glob("*.ann")).write_text("T1\tOpinion 0 3\tnonsense")
    with pytest.raises(RoastError, match=r"\.ann:1"):
        notebook_cells.run("02_brat_import", source=tmp_path / "anna")


def test_two_brat_folders_show_every_disputed_review(tmp_path, capsys):
    neutral = [
        replace(r, quads=tuple(replace(q, polarity="conflict") for q in r.quads)) for r in BICYCLES[:5]
    ]
    brat.write(BICYCLES, tmp_path / "anna")
    brat.write([*neutral, *BICYCLES[5:]], tmp_path / "ben")
    names = notebook_cells.run("03_agreement", annotators=[tmp_path / "anna", tmp_path / "ben"], shown=None)
    assert [dispute.versions[0].id for dispute in names["disputes"]] == [review.id for review in neutral]
    assert_writes_the_same(*printed_commands(capsys), tmp_path / "build/agreement.html")


def test_three_annotators_who_agree(tmp_path):
    paths = [tmp_path / name / "labels.jsonl" for name in ("anna", "ben", "chitra")]
    for path in paths:
        formats.write(BICYCLES[:4], path)
    names = notebook_cells.run("03_agreement", annotators=paths)
    assert (len(names["result"].pairs), names["disputes"]) == (3, [])
