import json
import lzma
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from roast_absa import Quad, RoastError, formats
from roast_absa.corpus import census, release, sample
from roast_absa.experiments import Run, data, execute, grid, keys, records
from roast_absa.experiments.run import DATA_SETTINGS
from roast_absa.experiments.workers import Job, files_for
from roast_absa.methods import backbones, recipes
from roast_absa.methods.registry import BUILT_IN
from roast_absa.reviews import identity, unseen
from roast_absa.scoring import score

needs_corpus = pytest.mark.skipif(not os.environ.get("ROAST_DATA"), reason="ROAST_DATA is not set")
pytestmark = pytest.mark.usefixtures("home", "memoriser")


def test_two_spellings_of_a_run_are_equal():
    assert Run("span-pair", "tasd", "hotels") == Run("span-pair", "roast", "hotels")
    assert Run("span-pair", "roast", "hotels", setting="joint").domain == "english"
    run = Run("tas-bert-to", "tasd", "hotels", "paper", 3, "short+sampled")
    assert run.setting == "sampled+short"
    settings = run.recipe()
    assert (settings.seed, settings.epochs) == (3, recipes.SHORT_EPOCHS)
    assert settings.options["negatives"] == run.spec.shortcuts["sampled"]["options"]["negatives"]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (Run("gass", "roast", "hotels"), "Unknown method"),
        (Run("gas", "roast", "english"), "Unknown domain"),
        (Run("gas", "roast", "coursera"), "sample has no coursera"),
        (Run("bmrc", "tasd", "hotels"), "does aste, not tasd"),
        (Run("gas", "roast", "hotels", setting="sampled"), "only for tas-bert"),
        (Run("gas", "tasd", "hotels", "paper", setting="aste2"), "only for task aste"),
        (Run("gas", "aste", "hotels", "paper", setting="aste2+resplit"), "cannot be combined"),
        (Run("gas", "aste", "hotels", setting="resplit"), "needs the real corpus"),
    ],
)
def test_a_senseless_run_is_refused(run, message):
    with pytest.raises(RoastError, match=message):
        execute(run)


def test_a_quick_record_is_whole_text_free_and_kept_out_of_the_tables(home):
    outcome = execute(Run("gas", "roast", "hotels"))
    path = outcome.record.path
    assert path.parent == home / "build" / "runs"
    assert records.read(path) == outcome.record
    assert records.load_all() == []
    stored = lzma.decompress(path.read_bytes()).decode()
    phrases = [quad.opinion.text for review in outcome.predictions for quad in review.quads]
    assert phrases
    assert not [text for text in phrases if f'"text":"{text}"' in stored]
    assert not [review for review in outcome.test if review.text[:20] in stored]
    [evaluation] = outcome.record.evaluations
    assert evaluation.diagnostics == [{"length": len(review.text)} for review in outcome.test]
    assert outcome.summary().f1[0] == round(score(outcome.test, outcome.predictions).f1, 2)


def test_review_text_generated_as_a_label_is_not_stored(memoriser, monkeypatch):
    monkeypatch.setattr(memoriser, "find", lambda self, text, task: [Quad(None, text, None, text)])
    outcome = execute(Run("gas", "roast", "hotels"))
    assert outcome.test[0].text[:20] not in lzma.decompress(outcome.record.path.read_bytes()).decode()


def test_span_pair_is_tested_on_every_task_and_on_the_domains_it_can_read():
    def tested(domain, setting=""):
        record = execute(Run("span-pair", "roast", domain, setting=setting)).record
        return [(e.domain, e.task, e.transfer) for e in record.evaluations]

    own = [("hotels", task, False) for task in ("roast", "aste", "tasd")]
    assert tested("hotels") == [*own, ("phones_eng", "aste", True)]
    assert {domain for domain, _, _ in tested("phones_hindi")} == set(sample.DOMAINS)
    assert tested("english", "joint")[3:] == own


@needs_corpus
@pytest.mark.parametrize("setting", ["", "aste2", "resplit"])
def test_without_the_corpus_a_record_is_fresh_and_scores_the_same(setting, monkeypatch, tmp_path):
    outcome = execute(Run("gas", "aste", "phones_eng", "laptop", setting=setting))
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "nothing"))
    [record] = records.load_all()
    [evaluation] = record.evaluations
    assert record.score(evaluation) == score(outcome.test, outcome.predictions, "aste")
    assert record.score(evaluation).hits > 0
    new = (unseen(reviews, outcome.train) for reviews in (outcome.test, outcome.predictions))
    assert record.score(evaluation, unseen=True) == score(*new, "aste")
    if setting != "aste2":
        assert evaluation.unseen.count(False) == (0 if setting else 72)


@needs_corpus
def test_a_record_goes_stale_with_its_settings_version_or_data(monkeypatch, tmp_path):
    execute(Run("bdtf", "aste", "coursera", "paper"))

    def changes():
        [(_, found)] = records.survey()
        return found

    assert changes() == []
    with monkeypatch.context() as patch:
        patch.setitem(BUILT_IN["bdtf"].recipes["paper"], "epochs", 99)
        assert changes() == ["epochs"]
        assert records.load_all() == []
    with monkeypatch.context() as patch:
        patch.setitem(BUILT_IN, "bdtf", replace(BUILT_IN["bdtf"], version=99))
        assert changes() == ["version"]
    with monkeypatch.context() as patch:
        patch.delitem(BUILT_IN, "bdtf")
        assert changes() == ["method or data absent"]
    original = release.path("coursera", "dev")
    monkeypatch.setenv("ROAST_DATA", str(tmp_path / "edited"))
    edited = release.path("coursera", "dev")
    edited.parent.mkdir(parents=True)
    edited.write_bytes(original.read_bytes().replace(b"'positive'", b"'negative'", 1))
    census.refresh()
    assert changes() == ["data_hash"]


@needs_corpus
def test_telugu_triplets_for_training_leave_out_dev_and_test():
    run = Run("span-pair", "aste", "movies_telugu", "laptop", setting="aste2-train")
    reviews = data.load(run)
    assert (run.task, len(reviews.train), len(reviews.tests)) == ("aste", 1048, 6)
    held_out = {identity(review.text) for review in reviews.dev + reviews.tests["movies_telugu"]}
    assert not held_out & {identity(review.text) for review in reviews.train}


def test_a_damaged_or_newer_record_is_named(home):
    path = execute(Run("gas", "roast", "hotels")).record.path
    copy = shutil.copy(path, home / "copy.json.xz")
    copy.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(RoastError, match=r"copy\.json\.xz: not a whole run record"):
        records.read(copy)
    copy.write_bytes(lzma.compress(b'{"format": 99}'))
    with pytest.raises(RoastError, match="record format 99"):
        records.read(copy)


def test_a_folder_of_the_users_is_a_domain(home):
    folder = home / "data" / "datasets" / "english" / "bicycles"
    folder.mkdir(parents=True)
    reviews = formats.read(sample.FOLDER / "bicycles.jsonl")
    formats.write(reviews[:30], folder / "train.jsonl")
    formats.write(reviews[28:], folder / "test.jsonl")
    [run] = grid.runs(grid.Selection("laptop", ["span-pair"], domains=["bicycles"]))
    with pytest.raises(RoastError, match=r"dev\.jsonl is missing"):
        execute(run)
    formats.write(reviews[:3], folder / "dev.jsonl")
    record = execute(run).record
    assert record.settings == recipes.recipe("span-pair", "laptop")
    assert [evaluation.unseen.count(False) for evaluation in record.evaluations] == [2, 2, 2]
    assert records.load_all() == [record]
    assert "data/datasets/english/bicycles/test.jsonl" in files_for(Job("bicycles", None, run))
    formats.write(reviews[30:], folder / "test.jsonl")
    assert records.load_all() == []


def test_a_record_goes_stale_with_the_loop_an_option_the_checkpoint_or_the_preparation(monkeypatch):
    run = Run("span-pair", "aste", "movies_telugu", "laptop", setting="aste2-train")
    before = keys.keys_from_census([run])[run]
    monkeypatch.setattr(keys, "LOOP_VERSION", 99)
    monkeypatch.setitem(run.spec.options, "masking", 0.2)
    monkeypatch.setitem(backbones.BACKBONES, before.settings.backbone, backbones.Backbone("0" * 40))
    monkeypatch.setitem(DATA_SETTINGS, "aste2-train", replace(run.data, version=99))
    changes = keys.keys_from_census([run])[run].differences(before)
    assert changes == ["options", "loop_version", "data_version", "revision"]


def test_a_record_of_format_1_opens_whole():
    path = Path(__file__).with_name("record_format_1.json.xz")
    stored, record = json.loads(lzma.decompress(path.read_bytes())), records.read(path)
    assert (stored["format"], record.format, record.path) == (1, records.RECORD_FORMAT, path)
    assert record.settings.options == {"decoder": "crf"} | stored["key"]["settings"]["options"]
    assert (record.key.revision, record.on_gpu) == ("4ca70771034acceecb2e72475f72050fcdde4ddc", False)
    assert record.training.epoch_seconds == stored["training"]["epoch_seconds"]
    assert round(record.score(record.evaluations[0]).f1, 2) == 37.93


def test_short_never_lengthens_a_schedule(monkeypatch):
    monkeypatch.setitem(BUILT_IN["bmrc"].recipes["laptop"], "epochs", 2)
    assert Run("bmrc", "aste", "hotels", "laptop", setting="short").recipe().epochs == 2
