import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from roast_absa import Quad, Review, Span, formats
from roast_absa.cli import main

TEXT = "The soup/tea was cold,\nsadly."
SOUP, COLD = Span.at(TEXT, (4, 8)), Span.at(TEXT, (17, 21))
QUADS = (
    Quad(SOUP, "food", COLD, "negative", 0.9),
    Quad(SOUP, "service", COLD, "negative"),
    Quad(SOUP, "food", COLD, "conflict"),
    Quad(None, "shop", None, "neutral"),
)
REVIEW = Review("a7", TEXT, QUADS, "cafes", (("food", "negative"),))


@pytest.fixture(autouse=True)
def gold(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    formats.write([REVIEW], "gold.jsonl")


def convert(arguments, status=0):
    result = CliRunner().invoke(main, ["convert", *arguments.split()], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_to_brat_and_back():
    assert convert("gold.jsonl work") == "Read 1 review with 4 quads (jsonl). Wrote work (brat).\n"
    convert("work back.jsonl")
    assert Path("back.jsonl").read_bytes() == Path("gold.jsonl").read_bytes()


def test_aste_says_what_it_cannot_hold():
    assert convert("gold.jsonl out.txt --to aste").splitlines()[1:] == [
        f"- {loss}: 1 (in review a7)"
        for loss in (
            "Ids replaced by line numbers",
            "Domains left out",
            "Review-level tuples left out",
            "Scores left out",
            "Texts respaced so that phrases are whole words",
            "Categories left out",
            "Quads left out as repeats of a triplet",
            "Quads left out for their conflict polarity",
            "Quads left out for an implicit target or opinion",
        )
    ]
    assert Path("out.txt").read_text() == "The soup /tea was cold , sadly.####[([1], [4], 'NEG')]\n"


def test_asqp_says_what_it_cannot_hold_and_then_holds_everything():
    output = convert("gold.jsonl out.txt")
    assert "offsets are left out: 6" in output
    assert "line breaks became spaces: 1" in output
    assert len(convert("out.txt again.txt").splitlines()) == 1
    assert Path("again.txt").read_bytes() == Path("out.txt").read_bytes()


def test_another_order_of_asqp():
    Path("in.txt").write_text("Bad tea####[['tea', 'Bad', 'drinks', 'negative']]")
    assert "in.txt:1" in convert("in.txt out.jsonl", 1)
    assert "each of target" in convert("in.txt out.jsonl --order target,opinion", 1)
    convert("in.txt out.jsonl --order target,opinion,category,polarity")
    assert formats.read("out.jsonl")[0].keys() == {("tea", "drinks", "Bad", "negative")}


def test_a_spreadsheet_becomes_a_folder_to_label():
    Path("new.csv").write_text('id,stars,body\n007,5,"Nice\nbed."\n', encoding="utf-8-sig", newline="")
    Path("categories.txt").write_text("rooms comfort \n\nservice\n")
    assert "Not read as text: columns 'id' and 'stars'" in convert("new.csv work --categories categories.txt")
    assert "Value:rooms~comfort|service\n" in Path("work/annotation.conf").read_text()
    assert formats.brat.read_folder("work").unannotated == [Review("007", "Nice\nbed.")]
    assert "Give --categories" in convert("new.csv triplets")


def test_other_json_fields_are_reported():
    Path("in.jsonl").write_text('{"text": "a", "stars": 5}')
    assert "Fields left out: stars" in convert("in.jsonl out.jsonl")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gold.jsonl ./gold.jsonl --to asqp", "is the input"),
        ("gold.jsonl work", "may hold annotations"),
        ("work work/a7.txt", "part of the BRAT folder"),
        ("gold.jsonl work/a7.txt", "part of the BRAT folder"),
        ("gold.jsonl work/a7.ann --to jsonl", "part of the BRAT folder"),
        ("gold.jsonl work --to jsonl", "is a folder"),
        ("gold.jsonl out.xml", "Cannot tell a format"),
        ("work gold.jsonl", "--force"),
        ("gold.jsonl locked.jsonl", "read-only"),
        ("gold.jsonl work --force", "may hold annotations"),
        ("work/a7.txt gold.jsonl --from asqp --force", "a7.txt:1"),
        ("empty.jsonl gold.jsonl --force", "holds no reviews"),
    ],
)
def test_a_refusal_changes_no_file(arguments, words):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    convert("gold.jsonl work")
    Path("empty.jsonl").touch()
    Path("locked.jsonl").touch(0o444)
    before = files()
    assert words in convert(arguments, 1)
    assert files() == before


def test_force_replaces_labels():
    Path("new.txt").write_text("Fine####[]")
    convert("new.txt gold.jsonl --force")
    assert formats.read("gold.jsonl") == [Review("1", "Fine")]


def test_converting_loads_no_heavy_library():
    code = (
        "import sys, roast_absa.labelling.conversion; print({'torch', 'pandas', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
