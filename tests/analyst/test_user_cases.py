"""Inputs that break similar tools, given to the shipped model."""

import csv
import json
import os
import pty
import shutil
import subprocess
import sys
import termios
import tracemalloc
from pathlib import Path

import pytest

from roast_absa import Quad, Review, Span, methods
from roast_absa.analyst import extractor as extractor_module
from roast_absa.analyst import predict_file, train
from roast_absa.positions import locate


def spans_of(result):
    return [span for quad in result.quads for span in (quad.target, quad.opinion) if span]


def labelled(text, target, opinion):
    return locate(Review(text[-20:], text, (Quad(Span(target), "stay#quality", Span(opinion), "negative"),)))


def test_the_last_opinion_of_a_long_review_is_found(extractor):
    text = "We arrived on a Tuesday and took the train. " * 200 + "The shower was filthy."
    start = text.index("shower")
    found = [(quad.target, quad.polarity) for quad in extractor(text).quads]
    assert (Span("shower", ((start, start + 6),)), "negative") in found


def test_a_label_in_the_last_line_of_a_long_review_is_learnt():
    long = labelled(
        "We arrived on a Tuesday and took the train. " * 100 + "The zorp was blarg.", "zorp", "blarg"
    )
    dev = labelled("And the train left. The zorp was blarg.", "zorp", "blarg")
    trained = train([long], dev=[dev], backbone="google/bert_uncased_L-2_H-128_A-2", epochs=40)
    assert trained.extractor.method.training.inexpressible == 0
    assert long.keys() <= trained.extractor(long.text).keys()


def test_labels_inside_words_are_used_and_unusable_ones_are_counted():
    reviews = [
        labelled("Location/price great", "price", "great"),
        labelled("The roomDirty and small", "room", "Dirty"),
        labelled("The bed was hard", "pillow", "hard"),
    ]
    trained = train(reviews, dev=[labelled("Bad wifi", "wifi", "Bad")], epochs=1)
    assert "cannot express: 1 of 3." in str(trained)


def test_repeated_and_empty_rows_give_four_results_in_order(extractor):
    texts = ["Nice bed.", "Nice bed.", "", "Bad wifi."]
    results = extractor(texts)
    assert [result.text for result in results] == texts
    assert [{quad.polarity for quad in result.quads} for result in results] == [
        {"positive"},
        {"positive"},
        set(),
        {"negative"},
    ]


def test_offsets_are_into_the_text_as_given(extractor):
    text = "  ** WOW ** Joe’s   soup was tasty"
    spans = spans_of(extractor(text))
    assert spans
    assert [text[slice(*span.spans[0])] for span in spans] == [span.text for span in spans]


def test_three_opinions_give_three_quads(extractor):
    result = extractor("Bright screen, weak speaker, slow charger.")
    assert [(target, opinion, polarity) for target, _, opinion, polarity in map(Quad.key, result.quads)] == [
        ("screen", "Bright", "positive"),
        ("speaker", "weak", "negative"),
        ("charger", "slow", "negative"),
    ]


def test_every_row_id_and_column_of_a_csv_survives(roast):
    rows = [["007", "5", "Nice bed.\r\nGreat staff."], ["008", "", ""], ["009", "1.0", "Bad wifi."]]
    with Path("in.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["id", "stars", "body"], *rows])
    roast("predict", "in.csv", "--out", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        written = dict.fromkeys(tuple(row[:3]) for row in csv.reader(file))
    assert list(map(list, written)) == [["id", "stars", "body"], *rows]
    roast("predict", "in.csv", "--out", "out.jsonl")
    records = map(json.loads, Path("out.jsonl").read_text("utf-8").splitlines())
    assert [[record["id"], record["stars"], record["text"]] for record in records] == rows


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_memory_does_not_grow_with_the_rows(extractor, tmp_path, monkeypatch, name):
    """The model's own memory is bounded by the chunk, so here its answer for one review is repeated."""
    answer = extractor("The staff were very friendly.")
    monkeypatch.setattr(extractor.method, "predict", lambda reviews: [answer] * len(reviews))
    monkeypatch.setattr(extractor_module, "CHUNK_REVIEWS", 250)

    def peak(rows):
        (tmp_path / "in.csv").write_text("id,text\n" + f"1,{answer.text * 10}\n" * rows)
        tracemalloc.start()
        try:
            assert predict_file(tmp_path / "in.csv", tmp_path / name, extractor).reviews == rows
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1100) * 1.3 > peak(4400)


@pytest.mark.parametrize(
    ("text", "script"),
    [("बैटरी अच्\u200dछी है।", "Devanagari"), ("సంగీతం చాలా బాగుంది", "Telugu"), ("电池很耐用", "Han")],
)
def test_other_scripts_stay_intact_and_are_flagged(extractor, text, script):
    assert extractor(text).text == text
    result = extractor(text, "phones_eng")
    assert (result.text, result.quads, result.flag) == (text, (), f"untrained script: {script}")
    assert "No opinions" not in result._repr_html_()


def test_a_local_model_works_without_the_hub_and_shows_progress(extractor, tmp_path):
    extractor.method.save(tmp_path / "model")
    (tmp_path / "in.txt").write_text("The staff were very friendly.\n")
    environment = {name: value for name, value in os.environ.items() if name != "TQDM_DISABLE"}
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    done = subprocess.run(
        [sys.executable, "-m", "roast_absa", "predict", "in.txt", "--out", "out.jsonl", "--model", "model"],
        cwd=tmp_path,
        env=environment | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "empty")},
        stderr=terminal,
    )
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as file:
        shown = file.read(2**16).decode()
    assert done.returncode == 0, shown
    assert "1/1" in shown
    assert json.loads((tmp_path / "out.jsonl").read_text())["quads"]


def test_without_the_hub_or_the_backbone_one_message_says_what_to_do(roast, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    shutil.copytree(methods.SHIPPED, "model", ignore=shutil.ignore_patterns("backbone"))
    description = json.loads(Path("model/model.json").read_text("utf-8"))
    description["settings"]["backbone"] = str(Path("moved-away").resolve())
    Path("model/model.json").write_text(json.dumps(description))
    Path("in.txt").write_text("Nice bed.\n")
    done = roast("predict", "in.txt", "--out", "out.csv", "--model", "model")
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert "hf download" in done.stderr
