"""What `roast predict` wrote, once a person has edited it, gives the labels that they meant."""

import csv
import random
from pathlib import Path

import openpyxl
import pytest

from roast_absa import RoastError, formats
from roast_absa.analyst import corrections, load, predict_file
from roast_absa.corpus import sample

TOY = Path(__file__).parents[1] / "cases/model_format_1/model"
BRAKES = "The brakes squeal on every hill, but the saddle is comfortable."
FRAME = "Light frame and smooth gears. I carry it up two flights every night."
TYRES = "The tyres are slippery on wet cobbles and the paint chips easily."
HINDI = "ब्रेक बहुत आवाज़ करते हैं।"
CAFE = "The bellhop’s Bell isn’t  loud, said the café."


@pytest.fixture(scope="module")
def toy():
    return load(TOY)


@pytest.fixture
def rows(toy, tmp_path):
    """The rows that `predict` writes. The input has a `category` of its own, so ours is renamed."""
    with (tmp_path / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [["category", "review"], *(["bikes", t] for t in (BRAKES, FRAME, TYRES, HINDI))]
        )
    predict_file(tmp_path / "in.csv", tmp_path / "drafts.csv", toy)
    with (tmp_path / "drafts.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(rows, path, encoding="utf-8", delimiter=","):
    columns = list(dict.fromkeys(name for row in rows for name in row))
    table = [columns, *([row.get(name, "") for name in columns] for row in rows)]
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for cells in table:
            book.active.append([float(cell) if cell.isdigit() else cell or None for cell in cells])
        book.save(path)
    else:
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=delimiter).writerows(table)
    return path


def opinion(target, category, phrase, polarity, **others):
    return {
        "target": target,
        "predicted_category": category,
        "opinion": phrase,
        "polarity": polarity,
    } | others


def read(path):
    said = []
    return {review.text: review for review in corrections.read(path, said.append)}, "\n".join(said)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.csv", {}),
        ("a.csv", {"encoding": "cp1252", "delimiter": ";"}),
        ("a.tsv", {"encoding": "utf-16", "delimiter": "\t"}),
        ("a.xlsx", {}),
    ],
)
def test_edited_deleted_added_and_sorted_rows_give_what_was_meant(rows, tmp_path, name, options):
    brakes, saddle, frame, _, tyres, paint, _ = rows
    edited = [
        brakes | {"opinion": "Squeal on every hill ", "polarity": "Negative", "score": "0,99"},
        saddle | {"target": "the saddle", "predicted_category": "Seat"},
        opinion("hill", "seat", "", "NEU", row="1"),
        frame,
        opinion("", "seat", "carry it", "positive", review=FRAME),
        tyres | opinion("", "", "", ""),
        paint | opinion("", "", "", ""),
        opinion("bell", "seat", "isn't loud", "negative", review=CAFE),
    ]
    random.Random(0).shuffle(edited)
    found, said = read(save(edited, tmp_path / name, **options))
    assert {text: review.keys() for text, review in found.items()} == {
        BRAKES: {
            ("brakes", "brakes#noise", "squeal on every hill", "negative"),
            ("the saddle", "seat", "comfortable", "positive"),
            ("hill", "seat", None, "neutral"),
        },
        FRAME: {("frame", "frame#weight", "Light", "positive"), (None, "seat", "carry it", "positive")},
        TYRES: set(),
        CAFE: {("Bell", "seat", "isn’t  loud", "negative")},
    }
    assert all(r.text[slice(*span.spans[0])] == span.text for r in found.values() for span in r.phrases())
    assert {review.domain for review in found.values()} == {"bicycles"}
    assert "'Seat' as 'seat'" in said


def test_a_review_that_the_model_could_not_read_is_not_one_without_opinions(rows, tmp_path):
    found, said = read(save(rows, tmp_path / "a.csv"))
    assert list(found) == [BRAKES, FRAME, TYRES]
    assert "flagged and have no labels: 1 review" in said


def test_only_reviews_with_a_mark_on_some_row_count_once_there_is_a_column_for_it(rows, tmp_path):
    rows[1]["Checked"], rows[2]["Checked"], rows[4]["target"] = "x", "FALSE", "not reached yet"
    found, said = read(save(rows, tmp_path / "a.csv"))
    assert {text: len(review.quads) for text, review in found.items()} == {BRAKES: 2}
    assert "1 of 4 reviews" in said


def test_every_row_that_cannot_be_learnt_is_named_before_training(roast, rows, tmp_path):
    rows[1]["opinion"], rows[5]["predicted_category"] = "comfy", ""
    rows[0] |= opinion("", "", "", "")
    done = roast("train", save(rows, tmp_path / "a.csv").name, "--out", "model")
    assert done.exit_code == 1
    assert "a.csv:3: the opinion 'comfy' is not in the review" in done.stderr
    assert "a.csv:7: this opinion has no category" in done.stderr


def test_a_corrected_workbook_trains_a_model_with_the_new_category(roast):
    roast("predict", sample.FOLDER / "bicycle_reviews.csv", "--out", "opinions.xlsx", "--model", TOY)
    book = openpyxl.load_workbook("opinions.xlsx")
    column = [cell.value for cell in book.active[1]].index("category")
    book.active[2][column].value = "squeaks"
    book.save("opinions.xlsx")
    done = roast("train", "opinions.xlsx", "--out", "model", "--init", TOY, "--epochs", 1)
    assert "32 reviews, 8 held out" in done.stdout
    assert "squeaks" in load("model").domains["bicycles"]


def test_a_table_without_labels_is_refused_for_that(roast):
    done = roast("train", sample.FOLDER / "reviews.csv", "--out", "model")
    assert "needs the column polarity" in done.stderr


def test_drafts_count_only_once_checked_and_are_never_written_over(toy, tmp_path):
    path = tmp_path / "drafts.xlsx"
    corrections.draft(sample.FOLDER / "bicycle_reviews.csv", path, toy, 5)
    found, said = read(path)
    assert not found
    assert "0 of 5 reviews" in said
    with pytest.raises(RoastError, match="may hold corrections"):
        corrections.draft(sample.FOLDER / "bicycle_reviews.csv", path, toy, 5)


def test_the_samples_corrections_are_its_labels():
    found, _ = read(sample.FOLDER / "bicycle_corrections.csv")
    labelled = formats.read(sample.FOLDER / "bicycles.jsonl")
    assert {text: review.keys() for text, review in found.items()} == {r.text: r.keys() for r in labelled}


def test_a_tsv_of_opinions_is_told_from_a_dataset(rows, tmp_path):
    (tmp_path / "acos.tsv").write_text("the brakes squeal\t1,2 BRAKES#NOISE 0 2,3\n")
    assert corrections.is_table(save(rows, tmp_path / "ours.tsv", delimiter="\t"))
    assert not corrections.is_table(tmp_path / "acos.tsv")
