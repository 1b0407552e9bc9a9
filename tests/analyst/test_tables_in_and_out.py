"""What `roast predict` does with files and streams. A list of words stands in for the model."""

import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
from click.testing import CliRunner

from roast_absa import formats, sheets
from roast_absa.analyst import Extractor
from roast_absa.cli import main
from roast_absa.errors import InputError
from roast_absa.reviews import Quad, Span

CASES = Path(__file__).parents[1] / "cases"
WORDS = {
    "dirty": "negative",
    "Filthy": "negative",
    "kind": "positive",
    "ovely": "positive",
    "soft": "positive",
}
TITLED = (
    "id,title,text\n007,Filthy room,- the bed was soft\n008,,Staff were kind.\n009,Lovely,We left in May.\n"
)


def predict(reviews):
    def quads(text):
        for word in re.finditer("|".join(WORDS), text):
            yield Quad(None, "hotel#general", Span.at(text, word.span()), WORDS[word[0]], 0.5)

    return [replace(review, quads=tuple(quads(review.text))) for review in reviews]


@pytest.fixture
def extractor():
    settings = SimpleNamespace(options={})
    return Extractor(SimpleNamespace(predict=predict, settings=settings, state={}, min_score=None))


def opinions(path):
    with sheets.open_sheet(path) as sheet:
        return [found.review for found in sheets.opinions.read(sheet)]


def test_each_opinion_names_its_column_and_its_place_in_that_cell(roast):
    columns = ["--column", "Negative_Review", "--column", "positive review"]
    roast("predict", CASES / "pos_neg.csv", "--out", "out.csv", *columns)
    rows = pd.read_csv("out.csv").to_dict("records")
    assert [(row["row"], row["column"], row["polarity"]) for row in rows] == [
        (1, "Negative_Review", "negative"),
        (1, "Positive_Review", "positive"),
        (2, "Positive_Review", "positive"),
    ]
    assert all(
        row[row["column"]][row["opinion_start"] : row["opinion_end"]] == row["opinion"] for row in rows
    )


@pytest.mark.parametrize("kind", sheets.TABLES)
def test_a_table_of_opinions_reads_back_as_the_json_lines_do(roast, kind):
    Path("in.csv").write_text(TITLED)
    roast("predict", "in.csv", "--out", "out.jsonl")
    roast("predict", "in.csv", "--out", f"out{kind}")
    expected = formats.read("out.jsonl")
    assert (expected[0].text, len(expected[0].quads)) == ("Filthy room\n- the bed was soft", 2)
    assert opinions(f"out{kind}") == expected
    roast("convert", f"out{kind}", "converted.jsonl")
    assert formats.read("converted.jsonl") == expected


def test_a_persons_corrections_are_read(tmp_path):
    (path := tmp_path / "edited.csv").write_text(
        "review;row;target;category;opinion;polarity;score;opinion_start\n"
        "Bad wifi, nice bed.;2;wifi;net;Bad;NEG;0,75;0\n"
        "We left in May.;1;;;;;;\n"
        "Bad wifi, nice bed.;;Bed;rooms;nice;Positive;;0\n"
    )
    second, first = opinions(path)
    assert (first.id, first.quads, second.id) == ("1", (), "2")
    assert [(quad.target.text, quad.opinion.spans, quad.polarity, quad.score) for quad in second.quads] == [
        ("wifi", ((0, 3),), "negative", 0.75),
        ("bed", ((10, 14),), "positive", None),
    ]
    path.write_text(path.read_text().replace("Positive", ""))
    with pytest.raises(InputError, match=r"edited\.csv:4: this opinion has no polarity"):
        opinions(path)


def test_parquet_keeps_its_types(roast):
    table = pd.DataFrame({"stars": [5, None], "day": [date(2024, 5, 1)] * 2, "review": ["So kind.", None]})
    table.to_parquet("in.parquet")
    roast("predict", "in.parquet", "--out", "out.parquet")
    found = pd.read_parquet("out.parquet")
    pd.testing.assert_frame_equal(found[table.columns], table)
    assert (found["opinion_start"][0], found["flag"][1]) == (3, "empty")
    roast("predict", "in.parquet", "--out", "out.jsonl")
    last = json.loads(Path("out.jsonl").read_text().splitlines()[-1])
    assert (last["stars"], last["day"]) == (None, "2024-05-01")


@pytest.mark.parametrize(
    "given", ["id,review\n1,So kind é\n", '[{"body": "So kind é"}]', '{"text": "So kind é"}\n', "So kind é\n"]
)
def test_standard_output_holds_only_json_lines(roast, given):
    done = CliRunner().invoke(main, ["predict", "-", "--out", "-"], input=given.encode())
    (record,) = map(json.loads, done.stdout.splitlines())
    assert (record["text"], len(record["quads"])) == ("So kind é", 1)
    assert "standard input has" in done.stderr
    assert not list(Path().iterdir())


def test_the_options_settle_a_file_with_two_readings(roast):
    for name, options, count in [
        ("noheader_short.csv", ["--no-header"], 3),
        ("stray_quote.tsv", ["--no-quotes"], 5),
        ("excel_ansi.csv", [CASES / "excel_unicode.txt", "--header", "1"], 4),
    ]:
        assert roast("predict", CASES / name, "--out", "out.jsonl", *options).exit_code == 0
        assert len(formats.read("out.jsonl")) == count


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_a_run_replaces_its_own_output_but_not_after_an_edit(roast, name):
    Path("in.csv").write_text(TITLED)
    command = ("predict", "in.csv", "--out", name)
    assert [roast(*command).exit_code for _ in range(2)] == [0, 0]
    Path(name).write_bytes(edited := Path(name).read_bytes() + b"\n")
    assert "--force" in roast(*command).stderr
    assert Path(name).read_bytes() == edited
    assert roast(*command, "--force").exit_code == 0
    Path(name).chmod(0o444)
    assert "read-only" in roast(*command).stderr


def test_cleaning_to_csv_adds_nothing_to_the_text(roast):
    roast("clean", CASES / "dash.csv", "--out", "clean.csv", "--skip", "symbols")
    roast("predict", "clean.csv", "--out", "out.jsonl")
    assert [review.text for review in formats.read("out.jsonl")] == ["- bed was soft", "+ great pool"]
