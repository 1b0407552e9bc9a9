"""A review that nobody has reached in BRAT is not a review without opinions, nor is a draft a label."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from roast_absa import Quad, Review, RoastError, Span, formats, train
from roast_absa.cli import main

GOLD = [
    Review(
        str(n), f"Bad tea {n}", (Quad(Span("tea", ((4, 7),)), "drinks", Span("Bad", ((0, 3),)), "negative"),)
    )
    for n in range(1, 5)
]
NOTHING = Review("5", "We sat down")
CHECKED = "T9\tChecked 0 3\tBad\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    formats.write(GOLD, "gold.jsonl")
    formats.write(GOLD, "whole")
    formats.write([replace(review, quads=()) for review in GOLD], "begun")
    Path("begun/2.ann").write_bytes(Path("whole/2.ann").read_bytes())


def roast(arguments, status=0):
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_convert_leaves_them_out_unless_told_that_all_were_read():
    assert ": 3 (1.ann, 3.ann, 4.ann)" in roast("convert begun some.jsonl").stderr
    assert formats.read("some.jsonl") == [GOLD[1]]
    roast("convert begun all.jsonl --keep-unreached")
    assert [len(review.quads) for review in formats.read("all.jsonl")] == [0, 1, 0, 0]


def test_identical_work_agrees_fully():
    result = roast("agree whole begun --json")
    assert json.loads(result.stdout)["estimates"]["quads"]["f1"] == 100
    assert "begun: Unreached" in result.stderr


@pytest.mark.parametrize("sides", ["begun gold.jsonl", "gold.jsonl begun"])
def test_they_are_not_scored_on_either_side(sides):
    found = json.loads(roast(f"score {sides} --json").stdout)
    assert (found["f1"], found["reviews"]) == (100, 1)
    assert ": 3 (" in found["notes"][0]


def test_training_counts_them_and_does_not_learn_from_them():
    said = []
    with pytest.raises(RoastError, match="Too few"):
        train("begun", say=said.append)
    assert ": 3 (" in said[0]


def test_a_program_is_told_too(caplog):
    assert formats.read("begun") == [GOLD[1]]
    assert "Unreached" in caplog.text


def test_a_folder_that_nobody_has_started_gives_no_labels():
    Path("begun/2.ann").write_text("")
    assert "Unreached" in roast("convert begun out.jsonl", 1).stderr
    assert "Unreached" in roast("score begun gold.jsonl", 1).stderr


def test_a_labelled_review_without_opinions_comes_back_and_an_unlabelled_one_waits():
    formats.write([*GOLD, NOTHING], "mixed.jsonl")
    with Path("mixed.jsonl").open("a") as file:
        file.write('{"text": "Not yet read"}')
    roast("convert mixed.jsonl mixed")
    assert formats.read("mixed") == [*GOLD, NOTHING]


@pytest.mark.parametrize(("score", "option"), [(0.9, ""), (None, "--drafts")])
def test_a_draft_counts_once_it_is_corrected_or_checked(score, option):
    drafts = [replace(review, quads=(replace(review.quads[0], score=score),)) for review in GOLD]
    formats.write([*drafts, NOTHING], "predicted.jsonl")
    roast(f"convert predicted.jsonl drafts {option}")
    assert "a model's drafts" in roast("convert drafts untouched.jsonl").stderr
    assert formats.read("untouched.jsonl") == [*drafts, NOTHING]

    first, second, third, fourth = (Path(f"drafts/{n}.ann") for n in range(1, 5))
    first.write_text(first.read_text().replace("negative", "neutral"))
    second.write_text(second.read_text() + CHECKED)
    third.write_text("")
    fourth.write_text("\r\n".join(reversed(fourth.read_text().splitlines())), newline="")
    found = [[quad.polarity for quad in review.quads] for review in formats.read("drafts")]
    assert found == [["neutral"], ["negative"], []]


def test_a_spot_checker_may_delete_every_label():
    roast("agree gold.jsonl --draw drawn")
    next(Path("drawn").glob("*.ann")).write_text("")
    assert "recheck" in roast("agree gold.jsonl drawn --spot-check").stdout
