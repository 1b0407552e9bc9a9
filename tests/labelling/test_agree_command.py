import json
from dataclasses import replace

import pytest
from click.testing import CliRunner

from roast_absa import formats
from roast_absa.cli import main
from roast_absa.corpus import sample
from roast_absa.reviews import Quad, Review, Span

FIRST, SECOND = sample.FOLDER / "phones_eng.jsonl", sample.FOLDER / "second_pass.jsonl"


def roast_agree(*arguments):
    return CliRunner().invoke(main, ["agree", *map(str, arguments)])


def test_the_second_pass_covers_30_reviews_of_the_first():
    result = json.loads(roast_agree(FIRST, SECOND, "--json").output)
    assert (result["reviews"], list(result["lone"]), len(result["lone"]["phones_eng"])) == (
        30,
        ["phones_eng"],
        30,
    )
    assert list(result["estimates"]) == ["target_opinion", "category_polarity", "quads", "tuples"]


def test_a_missing_ann_is_not_scored_but_a_checked_one_is(tmp_path):
    reviews = formats.read(SECOND)[:3]
    for name in "ab":
        formats.write(reviews, tmp_path / name, "brat")
    (tmp_path / "b" / f"{reviews[0].id}.ann").unlink()
    (tmp_path / "b" / f"{reviews[1].id}.ann").write_text("T1\tChecked 0 0\t")
    result = json.loads(roast_agree(tmp_path / "a", tmp_path / "b", "--json").stdout)
    assert result["lone"] == {"a": [reviews[0].id]}
    assert result["pairs"][0]["counts"]["quads"] == {"hits": 2, "gold": 4, "predicted": 2}
    assert result["disagreements"]["missed"] == 2


def test_the_page_shows_markup_as_text(tmp_path):
    review = Review("<i>", "<script> bad", (Quad(Span("<script>"), "<u>", Span("bad"), "negative"),))
    formats.write([review], tmp_path / "a.jsonl")
    formats.write([replace(review, quads=())], tmp_path / "b.jsonl")
    roast_agree(tmp_path / "a.jsonl", tmp_path / "b.jsonl", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<h2>Missed</h2>" in page
    assert "<script" not in page
    assert "<u>" not in page


def test_the_page_replaces_labels_only_by_force(tmp_path):
    gold = tmp_path / "gold.jsonl"
    gold.write_bytes(FIRST.read_bytes())
    assert "--force" in roast_agree(FIRST, SECOND, "--html", gold).stderr
    assert gold.read_bytes() == FIRST.read_bytes()
    assert roast_agree(FIRST, SECOND, "--html", gold, "--force").exit_code == 0


def test_a_spot_check_from_draw_to_verdict(tmp_path):
    drawn = tmp_path / "drawn.jsonl"
    assert "Wrote 12 of 60" in roast_agree(FIRST, "--draw", drawn).output
    assert roast_agree(FIRST, drawn, "--spot-check").output.count("passed") == 2
    first, *others = formats.read(drawn)
    formats.write([replace(first, quads=(Quad(None, "other", None, "neutral"),)), *others], drawn)
    assert "exists" in roast_agree(FIRST, "--draw", drawn).output
    verdicts = roast_agree(FIRST, drawn, "--spot-check").output
    assert (verdicts.count("recheck"), verdicts.count("passed")) == (1, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([FIRST], "at least two"),
        ([FIRST, FIRST], "twice"),
        ([FIRST, "--spot-check"], "then the checked draw"),
    ],
)
def test_wrong_arguments(arguments, message):
    result = roast_agree(*arguments)
    assert result.exit_code != 0
    assert message in result.output


def test_on_a_phone_the_page_fits_and_nothing_overprints(tmp_path, phone):
    roast_agree(FIRST, SECOND, "--html", tmp_path / "page.html")
    phone.goto((tmp_path / "page.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    spilling = "cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1).length"
    assert phone.locator("td").count() > 100
    assert phone.locator("td, th").evaluate_all(spilling) == 0
