from dataclasses import replace

import pytest

from roast_absa import Quad, Review, RoastError, Span
from roast_absa.formats import brat

TEXT = "The soup and tea were cold."
SOUP, TEA, COLD = (Span.at(TEXT, at) for at in ((4, 8), (13, 16), (22, 26)))
REVIEW = Review(
    "7", TEXT, tuple(Quad(target, "food quality", COLD, "negative", 0.5) for target in (SOUP, TEA))
)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_files_of_a_prediction(tmp_path):
    brat.write([REVIEW], tmp_path, ["brakes#noise", "price, value"])
    assert (tmp_path / "7.txt").read_text() == TEXT
    assert (tmp_path / "7.ann").read_text().splitlines() == [
        "T1\tTarget 4 8\tsoup",
        "T2\tTarget 13 16\ttea",
        "T3\tOpinion 22 26\tcold",
        "E1\tOpinion:T3 Target:T1 Target2:T2",
        "A1\tCategory E1 food~quality",
        "A2\tPolarity E1 negative",
        "#1\tAnnotatorNotes E1\tscore=0.5",
    ]
    configuration = (tmp_path / "annotation.conf").read_text()
    assert "Value:brakes#noise|price%2C~value|food~quality\n" in configuration
    assert all(f"[{name}]\n" in configuration for name in ("entities", "relations", "events", "attributes"))


def test_corrections_come_back(tmp_path):
    brat.write([REVIEW], tmp_path)
    edit(tmp_path / "7.ann", " Target2:T2", "")
    edit(tmp_path / "7.ann", "negative", "neutral")
    edit(tmp_path / "7.ann", "score=0.5", "score=0.5 checked")
    folder = brat.read_folder(tmp_path)
    assert folder.reviews[0].quads == (replace(REVIEW.quads[0], polarity="neutral"),)
    assert folder.notes == ["Target annotations left out, as they are part of no quad: 1 (7.ann:2)"]


def test_moving_a_span_overrides_its_note(tmp_path):
    brat.write([Review("7", TEXT, (Quad(Span("broth"), "food", COLD, "negative"),))], tmp_path)
    edit(tmp_path / "7.ann", "Target 0 0\t", "Target 4 8\tsoup")
    assert brat.read(tmp_path)[0].quads[0].target == SOUP


def test_brat_can_open_and_draw_the_export(tmp_path):
    brat.write([Review("7", TEXT, (Quad(SOUP, "food", Span("icy"), "negative", 0.5),))], tmp_path)
    [note] = [line for line in (tmp_path / "7.ann").read_text().splitlines() if line.startswith("#")]
    assert note.startswith("#1\tAnnotatorNotes E1\tscore=0.5 exact=")
    assert "glyph:+|−|0|±" in (tmp_path / "visual.conf").read_text("utf-8")


def test_labels_need_only_the_txt_and_ann(tmp_path):
    brat.write([REVIEW], tmp_path)
    for file in [*tmp_path.glob("*.conf"), tmp_path / "roast.index"]:
        file.unlink()
    assert brat.read(tmp_path) == [REVIEW]


def test_triplets_need_no_category(tmp_path):
    triplets = replace(REVIEW, quads=tuple(quad.project("aste") for quad in REVIEW.quads))
    brat.write([triplets], tmp_path)
    assert "Category" not in (tmp_path / "annotation.conf").read_text() + (tmp_path / "7.ann").read_text()
    assert brat.read(tmp_path) == [triplets]


@pytest.mark.parametrize("name", ["7.ann", "other.ann", "notes.md"])
def test_nothing_in_an_existing_folder_is_replaced(tmp_path, name):
    (tmp_path / name).write_text("a week's work")
    with pytest.raises(RoastError, match="new or empty folder"):
        brat.write([REVIEW], tmp_path)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {name: "a week's work"}


def test_ids_cannot_leave_the_folder_or_collide(tmp_path):
    brat.write(
        [Review(id, "text") for id in ("../up", "/root", "Ab", "aB", "NUL", "समीक्षा")], tmp_path / "out"
    )
    names = {str(file.relative_to(tmp_path / "out")) for file in tmp_path.rglob("*.txt")}
    assert names == {"up.txt", "root.txt", "Ab.txt", "aB-4.txt", "NUL-5.txt", "review.txt"}


def test_wrong_offsets_leave_no_folder(tmp_path):
    with pytest.raises(RoastError, match="In review '8', the offsets"):
        brat.write([REVIEW, replace(REVIEW, id="8", text="Another text entirely, longer.")], tmp_path / "out")
    assert list(tmp_path.iterdir()) == []
