import random

import numpy as np
import openpyxl
import pandas as pd
import planted_reviews
import pytest
from planted_reviews import read_csv, record, records, write

from roast_absa.analyst import prediction, report
from roast_absa.analyst.report import meanings, targets, themes
from roast_absa.errors import InputError
from roast_absa.methods import embedding
from roast_absa.methods.backbones import MINILM_6, BackboneUnavailable

RECORDS = list(records())
FEW = [
    ("2025-01-05", "2 out of 5", "The room was dirty and the staff were rude."),
    ("2025-02-05", "5 out of 5", "Great location."),
    ("2025-02-06", "5 out of 5", "Great location."),
    ("2025-03-05", "4 out of 5", ""),
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write(tmp_path_factory.mktemp("planted") / "app.jsonl", RECORDS)


@pytest.fixture(scope="module")
def planted(source):
    return report.build(source, by="platform")


@pytest.fixture(scope="module")
def names(planted):
    """The found theme of each planted one."""
    truth = [name for one in RECORDS for name in one["planted"].split()]
    found = planted.found["theme"].groupby(np.array(truth)).unique()
    assert all(len(themes) == 1 for themes in found), found
    return {name: themes[0] for name, themes in found.items()}


def test_each_planted_theme_is_one_theme_named_by_a_real_phrase(planted, names):
    assert len(set(names.values())) == len(planted_reviews.THEMES)
    assert names["verdict"] == "general dislike"
    for theme in planted.themes[planted.themes["is_specific"]].itertuples():
        texts = [one["text"] for one in RECORDS if theme.theme in map(names.get, one["planted"].split())]
        assert (theme.reviews, theme.share) == (len(texts), len(texts) / len(RECORDS))
        assert any(theme.theme in text for text in texts)
        quotes = {theme.quote_1, theme.quote_2, theme.quote_3}
        assert len(quotes) == 3
        assert all(any(quote in text for text in texts) for quote in quotes)


def test_the_planted_rise_effects_and_difference_are_found(planted, names):
    (change,) = planted.changes.query("kind == 'theme'").itertuples()
    assert (change.name, change.direction, change.since.date()) == (
        names["login"],
        "rose",
        planted_reviews.RISE,
    )
    effects = {names[name]: theme[2] for name, theme in planted_reviews.THEMES.items() if name != "verdict"}
    assert dict(planted.drivers[["theme", "effect"]].values) == pytest.approx(effects, abs=0.1)
    higher = planted.groups.query("kind == 'theme' and difference == 'higher'")
    assert higher[["name", "group"]].values.tolist() == [[names["crash"], "Android"]]
    complaints, praise, change, cost, reviews = planted.summary["sentence"]
    assert names["crash"] in complaints
    assert "general dislike" not in complaints
    assert names["friendly"] in praise
    assert f"“{names['login']}” rose from" in change
    assert "since 1 November 2025" in change
    assert f"“{names['crash']}”" in cost
    assert "association" in cost
    assert reviews == "All 900 reviews were read."


def test_themes_depend_on_no_date_rating_or_order(planted, tmp_path):
    bare = [{name: one[name] for name in ("id", "text", "quads")} for one in RECORDS]
    found = report.build(write(tmp_path / "bare.jsonl", random.Random(0).sample(bare, len(bare))))
    assert found.definitions == planted.definitions
    assert all(table.empty for table in (found.trends, found.changes, found.drivers, found.groups))
    found.save(tmp_path / "bare.xlsx")
    assert openpyxl.load_workbook(tmp_path / "bare.xlsx").sheetnames == [
        "Summary",
        "Categories",
        "Themes",
        "Opinions",
    ]


def test_plurals_and_synonyms_are_one_target(planted):
    assert len(set(planted.targets["target"]) & {"driver", "drivers", "ads", "adverts"}) == 2
    assert "(nothing named)" in set(planted.targets["target"])
    words = ["room", "room", "rooms", "bathroom", "leg room", "legroom", "food", "food", "meals", "meal"]
    grouped = targets.grouped(words, meanings.Meanings(words))
    assert [grouped[word] for word in ("rooms", "bathroom", "legroom", "meals")] == [
        "room",
        "bathroom",
        "leg room",
        "food",
    ]


def test_own_themes_take_what_fits_and_leave_the_rest_to_other(source, planted, names, tmp_path):
    own = tmp_path / "own.csv"
    own.write_text(
        "Theme,Examples\nBroken,app is crashing; login fails\nbroken,I cannot sign in\nParking,no parking\n"
    )
    found = report.build(source, themes=own)
    expected = np.where(planted.found["theme"].isin([names["login"], names["crash"]]), "Broken", "other")
    assert found.found["theme"].tolist() == list(expected)
    assert found.themes.set_index("theme").loc["Parking", "reviews"] == 0
    own.write_text("theme,polarity,examples\nBroken,angry,crashes\n")
    with pytest.raises(InputError, match=r"own\.csv:2: the polarity 'angry'"):
        report.build(source, themes=own)


def test_the_command_writes_page_workbook_and_themes_that_can_be_reused(roast, source, planted, tmp_path):
    said = roast("report", source, "--by", "platform", "--out", "r.html", "--out", "r.xlsx").output
    assert "Ratings: column 'rating', out of 5." in said
    assert all(sentence in said for sentence in planted.summary["sentence"])
    book = pd.read_excel("r.xlsx", sheet_name=None)
    assert list(book) == [
        "Summary",
        "Categories",
        "Themes",
        "Trends",
        "Changes",
        "Drivers",
        "Groups",
        "Opinions",
    ]
    for name, table in book.items():
        assert table.shape == getattr(planted, name.lower()).shape
    assert book["Themes"]["share"].tolist() == pytest.approx(planted.themes["share"].tolist())
    assert "planted" not in book["Opinions"]
    for kept in ("r.themes.csv", "r.xlsx"):
        assert report.build(source, themes=kept).found["theme"].equals(planted.found["theme"])

    edited = "theme,examples\nMine,keeps crashing\n"
    (tmp_path / "r.themes.csv").write_text(edited)
    assert "r.themes-2.csv" in roast("report", source, "--out", "r.html").output
    assert (tmp_path / "r.themes.csv").read_text() == edited
    assert len(read_csv(tmp_path / "r.themes-2.csv")) == len(planted.definitions)


def test_what_predict_wrote_gives_the_same_report_without_a_model(roast, tmp_path, monkeypatch):
    table = pd.DataFrame(FEW, columns=["date", "score", "review"])
    table.to_csv("in.csv", index=False)
    direct = report.build(table)
    assert direct.summary["sentence"].iloc[-1] == "Of 4 reviews, 3 were read; the other 1 was empty."
    assert direct.reviews["rating"].tolist() == [2, 5, 5, 4]
    assert len(direct.found) >= 3
    outs = [f"out.{ending}" for ending in ("csv", "tsv", "xlsx", "parquet", "jsonl")]
    for out in [*outs, "predicted.html"]:
        assert roast("predict", "in.csv", "--out", out).exit_code == 0
    roast("report", "in.csv", "--out", "reported.html")
    assert (tmp_path / "predicted.html").read_bytes() == (tmp_path / "reported.html").read_bytes()
    monkeypatch.delattr(prediction, "load")
    for out in outs:
        pd.testing.assert_frame_equal(report.build(out).opinions, direct.opinions)


def test_results_and_their_frame_are_reported_as_they_are(extractor, tmp_path):
    results = extractor([text for _, _, text in FEW])
    found = report.build(results)
    assert len(found.found) == sum(len(result.quads) for result in results)
    assert report.build(results.to_frame()).summary.equals(found.summary)
    assert "Of 4 reviews" in found._repr_html_()
    results.save(tmp_path / "saved.html")
    found.save(tmp_path / "report.html")
    assert (tmp_path / "saved.html").read_bytes() == (tmp_path / "report.html").read_bytes()


@pytest.mark.parametrize(
    "one",
    [
        record(1, "We came on Monday."),
        record(1, "O quarto era sujo.", flag="untrained language: Portuguese"),
        record(1, "=1+1 is okay", ("=1+1", "okay", None, "neutral")),
        record(1, "👎", ("", "👎", "overall", "negative")),
    ],
)
def test_a_file_with_next_to_nothing_gives_a_report(one, tmp_path):
    source = write(tmp_path / "in.jsonl", [one | {"date": "2025-01-01", "stars": 3, "shop": "a"}])
    found = report.build(source, by="shop")
    assert len(found.summary) == 5
    found.save(tmp_path / "r.html")
    found.save(tmp_path / "r.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "r.xlsx")["Opinions"] for cell in row]
    assert {cell.data_type for cell in cells if cell.value == one["text"]} == {"s"}


def test_without_the_encoder_themes_go_by_spelling_and_say_so(source, monkeypatch):
    def refuse(phrases, name, exact=None):
        raise BackboneUnavailable(name)

    monkeypatch.setattr(embedding, "embed", refuse)
    found = report.build(source)
    assert "grouped by spelling" in str(found)
    assert found.themes["theme"].str.contains("late").any()


def test_estimated_vectors_are_close_to_the_encoders():
    things = ["driver", "app", "food", "room", "price", "delivery", "screen", "battery", "staff", "bed"]
    words = ["slow", "very rude", "too cold", "broken", "not clean", "awful", "expensive", "missing", "noisy"]
    phrases = [f"{thing} {word}" for thing in things for word in words]
    random.Random(0).shuffle(phrases)
    exact, mixed = (meanings.unit(embedding.embed(phrases, MINILM_6, count)) for count in (None, 60))
    assert ((mixed @ exact.T).argmax(1) == np.arange(len(phrases))).mean() >= 0.95


def test_phrases_beyond_the_sample_are_counted_too(source, monkeypatch):
    monkeypatch.setattr(themes, "SAMPLE", 14)
    found = report.build(source).found
    assert (found["theme"] == "other").mean() < 0.15
