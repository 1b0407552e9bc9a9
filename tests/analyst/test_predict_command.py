import csv
import json
from pathlib import Path

import pytest

from roast_absa import formats
from roast_absa.analyst import extractor as extractor_module
from roast_absa.sheets import MAX_CELL

STAFF = "The staff were very friendly."


def write_csv(rows, name="in.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def read_csv(name="out.csv", **dialect):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def read_jsonl(name="out.jsonl"):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_a_csv_has_a_row_per_quad_and_one_for_a_review_without(roast, extractor):
    texts = [f"{STAFF} The location was great.", ""]
    write_csv([["id", "body"], *enumerate(texts)])
    done = roast("predict", "in.csv", "--out", "new/out.tsv", "--domain", "hotels")
    quads = extractor(texts[0], domain="hotels").quads
    assert f"Found {len(quads)} opinions in 2 reviews." in done.stdout
    *found, empty = read_csv("new/out.tsv", delimiter="\t")
    assert len(found) > 1
    assert [(row["row"], row["category"], row["polarity"]) for row in found] == [
        ("1", quad.category, quad.polarity) for quad in quads
    ]
    assert found[0]["body"][int(found[0]["target_start"]) : int(found[0]["target_end"])] == found[0]["target"]
    assert (empty["id"], empty["polarity"], empty["flag"]) == ("1", "", "empty")


def test_input_columns_with_our_names_survive(roast):
    write_csv([["Category", "flag", "domain", "review"], ["spa", "x", "example.org", STAFF]])
    roast("predict", "in.csv", "--out", "out.csv", "--domain", "hotels")
    row = read_csv()[0]
    assert (row["Category"], row["flag"], row["domain"]) == ("spa", "x", "example.org")
    assert (row["predicted_flag"], row["predicted_domain"]) == ("", "hotels")
    assert row["predicted_category"]
    roast("predict", "in.csv", "--out", "out.jsonl", "--domain", "hotels")
    (record,) = read_jsonl()
    assert record.pop("quads")
    assert record == {"id": "1", "text": STAFF, "domain": "hotels"} | {
        "Category": "spa",
        "input_flag": "x",
        "input_domain": "example.org",
    }


def test_json_values_survive_and_old_labels_do_not(roast):
    first = {
        "id": 7,
        "text": STAFF,
        "domain": "phones_eng",
        "quads": [{"polarity": "neutral"}],
        "tuples": [1],
    }
    second = {"id": 8, "text": "half \ud83d", "stars": 4.5, "tags": ["a"]}
    Path("in.jsonl").write_text(f"{json.dumps(first)}\n{json.dumps(second)}\n")
    roast("predict", "in.jsonl", "--out", "out.jsonl")
    one, two = read_jsonl()
    assert one.keys() == {"id", "text", "quads", "domain"}
    assert (one["id"], one["domain"]) == ("7", "phones_eng")
    assert (two["text"], two["stars"], two["tags"]) == ("half \ufffd", 4.5, ["a"])
    roast("predict", "in.jsonl", "--out", "out.csv")
    assert (read_csv()[-1]["stars"], read_csv()[-1]["tags"]) == ("4.5", '["a"]')


def test_no_cell_becomes_a_formula(roast):
    write_csv([["id", "=note", "text"], ["-7", "@SUM(A1)", f'=HYPERLINK("x") {STAFF}']])
    roast("predict", "in.csv", "--out", "out.csv")
    for row in read_csv():
        assert (row.pop("id"), row["'=note"]) == ("-7", "'@SUM(A1)")
        assert not any(cell.startswith(tuple("=+-@")) for cell in row.values())


def test_a_review_too_long_for_a_cell_is_written_once(roast):
    text = f"{STAFF}{' ' * MAX_CELL}The location was great."
    write_csv([["text"], [text]])
    roast("predict", "in.csv", "--out", "out.csv", "--domain", "hotels")
    first, *others = (row["text"] for row in read_csv())
    assert (first, set(others)) == (text, {""})


def test_an_enormous_row_is_flagged_and_the_others_are_read(roast):
    write_csv([["text"], ["word " * 1_000_000], [STAFF]])
    done = roast("predict", "in.csv", "--out", "out.jsonl")
    huge, small = read_jsonl()
    assert (len(huge["text"]), huge["flag"]) == (5_000_000, "longer than 200,000 characters")
    assert small["quads"]
    assert "Flagged 'longer than 200,000 characters': 1." in done.stdout


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.html"])
def test_an_untrained_script_is_flagged_in_every_format(roast, name):
    Path("in.txt").write_text("సంగీతం చాలా బాగుంది\n", "utf-8")
    done = roast("predict", "in.txt", "--out", name)
    assert "untrained script: Telugu" in done.stdout
    said = "does not read (Telugu)" if name == "out.html" else "untrained script: Telugu"
    assert said in Path(name).read_text("utf-8")


def test_a_failure_half_way_leaves_the_old_output(roast, extractor, monkeypatch):
    def predict(reviews):
        if reviews[0].id != "1":
            raise KeyboardInterrupt
        return reviews

    monkeypatch.setattr(extractor_module, "CHUNK_CHARACTERS", 1)
    monkeypatch.setattr(extractor.method, "predict", predict)
    write_csv([["text"], [STAFF], [STAFF]])
    Path("out.csv").write_text("old")
    assert roast("predict", "in.csv", "--out", "out.csv").exit_code == 1
    assert Path("out.csv").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "out.csv"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.csv --out ./in.csv", "is the input file"),
        ("in.csv --out link.csv", "is the input file"),
        ("in.csv --out out.pdf", ".csv, .tsv, .xlsx, .parquet, .jsonl, .html"),
        ("in.csv --out .", "is a folder"),
        ("gone.csv --out out.csv", "gone.csv: no such file"),
        ("in.csv --out out.csv --column stars", "The columns are 'text'"),
        ("in.csv --out out.csv --domain bikes", "Choose from: amazon_ff"),
        ("in.csv --out out.csv --model nowhere", "nowhere is not a saved model"),
    ],
)
def test_a_mistake_is_one_message_and_changes_nothing(roast, arguments, message):
    write_csv([["text"], [STAFF]])
    Path("link.csv").symlink_to("in.csv")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = roast("predict", *arguments.split())
    assert done.exit_code == 1
    assert message in done.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_domain_column_is_read_in_any_letter_case_and_unknown_names_are_reported(roast):
    Path("in.csv").write_text("id,Domain,review\n1,Hotels,Cheap and tasty.\n2,hotel,Cheap and tasty.\n")
    result = roast("predict", "in.csv", "--out", "out.jsonl")
    assert formats.read("out.jsonl")[0].domain == "hotels"
    assert "does not know theirs: 1 review, such as 'hotel' (1)." in result.stdout


def test_no_opinion_reaches_a_least_score_of_one(roast):
    Path("in.txt").write_text("The staff were very friendly.\n")
    assert "Found 0 opinions" in roast("predict", "in.txt", "--out", "out.csv", "--min-score", "1").stdout
