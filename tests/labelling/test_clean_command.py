import csv
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from roast_absa import formats
from roast_absa.cli import main
from roast_absa.corpus import sample

CASES = Path(__file__).parents[1] / "cases"
RAW = sample.FOLDER / "raw_reviews.csv"


def roast_clean(*arguments):
    return CliRunner().invoke(main, ["clean", *map(str, arguments)])


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_every_row_and_other_column_survives(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text('\ufeffid;flags;body\n007;<b>;"Nice<br>bed 📸"\n008;x;\n009;y;nice bed\n', "utf-8")
    assert roast_clean(source, "--out", tmp_path / "out.csv").exit_code == 0
    assert rows(tmp_path / "out.csv") == [
        {"id": "007", "flags": "<b>", "body": "Nice\nbed", "flags_2": "", "copy_of": ""},
        {"id": "008", "flags": "x", "body": "", "flags_2": "empty", "copy_of": ""},
        {"id": "009", "flags": "y", "body": "nice bed", "flags_2": "copy", "copy_of": "007"},
    ]


def test_jsonl_output_is_ready_for_labelling_and_holds_no_raw_text(tmp_path):
    source, out = tmp_path / "in.csv", tmp_path / "out.jsonl"
    source.write_text("stars,body\n1,Mail a@example.com now\n", "utf-8")
    roast_clean(source, "--out", out)
    assert json.loads(out.read_text("utf-8")) == {
        "id": "1",
        "text": "Mail now",
        "stars": "1",
        "flags": "",
        "copy_of": "",
    }
    assert [review.text for review in formats.read(out)] == ["Mail now"]


def test_drop_and_split(tmp_path):
    result = roast_clean(RAW, "--out", tmp_path / "out.csv", "--drop", "empty", "--drop", "copy", "--split")
    assert "Wrote 22 of 24" in result.output
    sides = {row["id"]: row["split"] for row in rows(tmp_path / "out.csv")}
    assert sides["raw-19"] == sides["raw-21"]
    assert set(sides.values()) == {"train", "dev", "test"}


def test_the_page_shows_markup_as_text(tmp_path):
    roast_clean(RAW, "--out", tmp_path / "out.csv", "--html", tmp_path / "changes.html")
    page = (tmp_path / "changes.html").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "in.csv"], "is the input file"),
        (["--out", "out.csv", "--html", "in.csv"], "is the input file"),
        (["--out", "out.csv", "--html", "out.csv"], "same file"),
        (["--out", "out.pdf"], "must end in"),
        (["--out", "out.csv", "--drop", "copies"], "Unknown flag 'copies'"),
    ],
)
def test_bad_options_write_nothing(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_bytes(RAW.read_bytes())
    result = roast_clean("in.csv", *options)
    assert (result.exit_code, message in result.output) == (1, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [RAW.read_bytes()]


def test_labelled_reviews_are_refused(tmp_path):
    result = roast_clean(sample.FOLDER / "hotels.jsonl", "--out", tmp_path / "out.jsonl")
    assert "hotels.jsonl:1: this review is labelled" in result.output


def test_a_staff_column_is_not_cleaned_in_place_of_the_guests(tmp_path):
    result = roast_clean(CASES / "reply_clean.csv", "--out", tmp_path / "out.csv", "--drop", "empty")
    assert (result.exit_code, "--column" in result.stderr, list(tmp_path.iterdir())) == (1, True, [])


def test_a_title_is_cleaned_with_its_body_and_keeps_its_row(tmp_path):
    (source := tmp_path / "in.csv").write_text("title,text\n<b>Filthy</b>,\nFine,Mail a@example.com now\n")
    result = roast_clean(source, "--out", tmp_path / "out.csv", "--drop", "empty")
    assert "The text is in columns 'title' and 'text'." in result.stdout
    found = [(row["title"], row["text"]) for row in rows(tmp_path / "out.csv")]
    assert found == [("Filthy", ""), ("Fine", "Mail now")]
    piped = roast_clean(source, "--out", "-").stdout.splitlines()
    assert [json.loads(line)["text"] for line in piped] == ["Filthy", "Fine\nMail now"]


def test_gold_labels_are_replaced_only_by_force(tmp_path):
    (gold := tmp_path / "gold.jsonl").write_bytes(labels := (sample.FOLDER / "hotels.jsonl").read_bytes())
    assert "--force" in roast_clean(CASES / "dash.csv", "--out", gold).stderr
    assert gold.read_bytes() == labels
    assert roast_clean(CASES / "dash.csv", "--out", gold, "--force").exit_code == 0
