import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

from roast_absa import formats
from roast_absa.cli import main

SOUP = "The soup was cold.####[['soup', 'food quality', 'negative', 'cold']]\n"
STAFF = "Kind staff.####[['staff', 'service general', 'positive', 'Kind']]\n"
FILES = {
    "gold.txt": SOUP + STAFF,
    "half.txt": STAFF.replace("service", "hotel") + SOUP,
    "train.txt": "the SOUP was cold .####[]\n",
    "triplets.txt": "The soup was cold .####[([1], [3], 'NEG')]\nKind staff .####[([1], [0], 'POS')]\n",
    "empty.txt": "",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def run(arguments):
    return CliRunner().invoke(main, ["score", *arguments.split()])


def report(arguments):
    result = run(f"{arguments} --json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_json_has_percentages_and_a_signature():
    found = report("gold.txt half.txt")
    assert (found["precision"], found["recall"], found["f1"]) == (50, 50, 50)
    assert found["signature"].startswith("task:roast|match:exact|subset:official|reviews:2|gold:")
    assert report("gold.txt half.txt --task aste")["f1"] == 100


@pytest.mark.parametrize(("name", "format"), [("copy.jsonl", "jsonl"), ("copy", "brat")])
def test_formats_can_be_mixed(name, format):
    formats.write([replace(r, id=f"r{r.id}") for r in formats.read("gold.txt")], name, format)
    assert report(f"{name} half.txt") == report("gold.txt half.txt")


def test_unseen_leaves_out_the_reviews_of_the_training_file():
    found = report("gold.txt half.txt --train train.txt")
    assert (found["f1"], found["f1_unseen"], found["seen"]) == (50, 0, 1)
    assert "subset:unseen|reviews:1" in found["unseen"]["signature"]
    assert report("gold.txt half.txt --train gold.txt")["f1_unseen"] is None


def test_text_output_has_both_scores_and_the_comparison():
    output = run("gold.txt gold.txt --train train.txt --against half.txt").stdout
    for expected in ("F1 100.00", "+50.00 F1 against", "1 of 2 reviews occur", "+100.00 F1 against"):
        assert expected in output


def test_triplet_gold_is_scored_as_aste():
    found = report("triplets.txt half.txt")
    assert (found["task"], found["f1"]) == ("aste", 100)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gold.txt triplets.txt", "Use --task aste"),
        ("gold.txt train.txt", "no prediction: 1 (id '2')"),
        ("empty.txt empty.txt", "no "),
        ("gold.txt absent.txt", "does not exist"),
    ],
)
def test_faults_are_one_message(arguments, message):
    result = run(arguments)
    assert isinstance(result.exception, SystemExit)
    assert message in result.stderr


def save(name, *records):
    Path(name).write_text("\n".join(map(json.dumps, records)), encoding="utf-8")


def quad(target, category, opinion, polarity):
    return {"target": target, "category": category, "opinion": opinion, "polarity": polarity}


COLD, KIND = (
    quad("soup", "food quality", "cold", "negative"),
    quad("staff", "service general", "Kind", "positive"),
)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (STAFF.replace("service general", "SERVICE#GENERAL"), ["'SERVICE#GENERAL' stands for", "be 100.00"]),
        (STAFF.lower(), ["lower case: 'kind' stands for 'Kind'", "be 100.00"]),
        (STAFF.lower().replace("service ", "service_"), ["Categories differ", "lower case", "be 100.00"]),
        (STAFF.replace("'staff'", "'st aff'"), ["spacing"]),
        (STAFF.replace("service general", "people"), ["never uses, such as 'people'"]),
        (STAFF.replace("'Kind'", "'NULL'"), ["No prediction has an opinion phrase", "--task tasd"]),
        ("Kind staff.####[['Kind', 'service general', 'positive', 'staff']]", ["swapped"]),
        (json.dumps({"text": "Kind staff.", "labels": [KIND]}), ["not from `labels`", "hold no opinions"]),
    ],
    ids=range(8),
)
def test_the_cause_of_a_sunk_score_is_named(answer, words):
    Path("staff.txt").write_text(STAFF)
    Path("answer.txt").write_text(answer)
    output = run("staff.txt answer.txt").stdout
    assert output.startswith("F1 0.00")
    assert [word for word in words if word not in output] == []


def test_a_word_for_an_implicit_phrase_is_named():
    Path("implicit.txt").write_text(SOUP + STAFF.replace("'staff'", "'NULL'"))
    Path("answer.txt").write_text(SOUP + STAFF.replace("'staff'", "'none'"))
    assert "'none' stands for null" in report("implicit.txt answer.txt")["notes"][0]


def test_ordinary_mistakes_get_no_note():
    assert report("gold.txt half.txt")["notes"] == []


@pytest.mark.parametrize("task", ["roast", "aste", "tasd"])
def test_invalid_predictions_count_as_wrong_and_ids_suffice(task):
    save(
        "ids.jsonl", {"id": 2, "quads": [KIND, "staff"]}, {"id": "1", "quads": [COLD | {"polarity": "mixed"}]}
    )
    Path("lines.txt").write_text(STAFF.replace("]]", "], ['staff']]") + SOUP.replace("negative", "mixed"))
    for name in ("ids.jsonl", "lines.txt"):
        found = report(f"gold.txt {name} --task {task}")
        assert (found["hits"], found["predicted"], found["gold"]) == (1, 3, 2)
        assert "count as wrong: 2" in found["notes"][0]
    assert "lines.txt:1" in run("lines.txt gold.txt").stderr


def test_an_id_must_name_one_gold_review():
    save("ids.jsonl", {"id": 0, "quads": [COLD]}, {"id": 1, "quads": [KIND]})
    assert "ids.jsonl:1" in run("gold.txt ids.jsonl").stderr


@pytest.mark.parametrize("option", ["", "--task aste", "--task tasd"])
@pytest.mark.parametrize("gold", ["2014.xml", "many.jsonl"])
def test_semeval_2014_is_scored_on_targets_and_polarities(gold, option):
    sentence = """<sentence><text>The soup was cold.</text>
        <aspectTerms><aspectTerm term="soup" polarity="negative" from="4" to="8"/></aspectTerms></sentence>"""
    copies = 1 if gold == "2014.xml" else 20
    Path("2014.xml").write_text(f"<sentences>{sentence * copies}</sentences>")
    formats.write(formats.read("2014.xml"), "many.jsonl")
    Path("answer.txt").write_text(SOUP * copies)
    found = report(f"{gold} answer.txt {option}")
    assert (found["f1"], found["task"]) == (100, "target+polarity")
    assert "only target and polarity are compared" in found["notes"][0]


def test_sentences_out_of_scope_are_not_scored():
    Path("2016.xml").write_text("""<Reviews><Review><sentences>
        <sentence OutOfScope="TRUE"><text>Kind staff.</text></sentence>
        <sentence><text>The soup was cold.</text><Opinions>
        <Opinion target="soup" category="food quality" polarity="negative" from="4" to="8"/>
        </Opinions></sentence></sentences></Review></Reviews>""")
    save("answer.jsonl", {"id": 1, "quads": [KIND, COLD, COLD | {"target": "was"}]})
    found = report("2016.xml answer.jsonl")
    assert (found["task"], found["hits"], found["predicted"]) == ("tasd", 1, 2)
    assert "subset:in-scope" in found["signature"]


def test_gold_with_only_review_level_tuples():
    Path("tuples.txt").write_text("The soup was cold.####[['food quality', 'negative']]\nKind staff.####[]")
    found = report("tuples.txt gold.txt")
    assert (found["task"], found["hits"], found["predicted"]) == ("category+polarity", 1, 2)


def test_scoring_loads_no_heavy_library():
    script = (
        "import sys; from roast_absa.cli import main;"
        "main(['score', 'gold.txt', 'half.txt'], standalone_mode=False);"
        "assert not {'torch', 'pandas', 'scipy'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
