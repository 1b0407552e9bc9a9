"""Training loses neither a category nor its work, and says what stopped it."""

import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import Quad, Review, RoastError, formats, methods
from roast_absa.analyst import load, training_plan
from roast_absa.analyst.training_labels import category_remarks, hold_out
from roast_absa.corpus import sample
from roast_absa.methods import training
from roast_absa.methods.recipes import recipe

CASES = Path(__file__).parents[1] / "cases"
TOY = CASES / "model_format_1/model"
BICYCLES = sample.FOLDER / "bicycles.jsonl"
TRAIN = ("train", BICYCLES, "--out", "model", "--backbone", TOY / "backbone", "--epochs", 2)
TEXTS = [review.text for review in formats.read(BICYCLES)]


def labelled(*names, text="Fine."):
    return Review(text, text, tuple(Quad(None, name, None, "positive") for name in names))


def categories(reviews):
    return {quad.key()[1] for review in reviews for quad in review.quads}


@contextmanager
def room_for(size):
    """The system refuses to make a file larger than this, as a full disk does."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@given(st.lists(st.lists(st.sampled_from("abcdefghijklmnop"), max_size=3), max_size=30), st.integers(0, 99))
def test_no_category_is_only_held_out(names, seed):
    reviews = [labelled(*own, text=text) for own, text in zip([["z"], ["z"], *names], TEXTS, strict=False)]
    train, dev = hold_out(reviews, seed)
    assert categories(train) == categories(reviews)
    assert categories(dev)
    assert sorted(review.id for review in train + dev) == sorted(review.id for review in reviews)


def test_a_rare_category_is_learnt_and_a_second_spelling_is_reported(roast):
    done = roast("train", CASES / "rare_label.jsonl", *TRAIN[2:])
    assert "bell#loudness" in load("model").domains["bicycles"]
    (remark,) = (line for line in done.stdout.splitlines() if "nearly the same" in line)
    assert "'brakes#noise'" in remark
    assert "'Brakes#Noise' (1)" in remark


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("room cleanliness", "room_cleanliness", True),
        ("bed", "Beds", True),
        ("delivery speed", "delivrey speed", True),
        ("fit", "kit", False),
        ("course quality", "course quantity", False),
        ("stage1", "stage2", False),
    ],
)
def test_names_that_are_nearly_the_same(one, other, alike):
    assert len(list(category_remarks([labelled(one, other)], []))) == alike


def test_a_category_that_only_the_dev_file_has_is_reported():
    (remark,) = category_remarks([labelled("price")], [labelled("price", "bell")])
    assert remark.endswith("cannot be learnt: bell.")


def test_an_interrupted_training_says_that_it_resumes_and_gives_the_same_model(roast, monkeypatch):
    assert "Resuming" not in roast(*TRAIN).stdout
    Path("model").rename("whole")
    run_epoch, epochs = training._Loop.run_epoch, []

    def interrupted(loop, epoch, after_step):
        epochs.append(epoch)
        if len(epochs) == 2:
            raise KeyboardInterrupt
        run_epoch(loop, epoch, after_step)

    monkeypatch.setattr(training._Loop, "run_epoch", interrupted)
    assert roast(*TRAIN).exit_code == 1
    shutil.copy("model.progress", "first epoch")
    assert "Resuming after epoch 1 of 2" in roast(*TRAIN).stdout
    assert epochs == [0, 1, 1]
    assert Path("model/weights.safetensors").read_bytes() == Path("whole/weights.safetensors").read_bytes()
    assert not Path("model.progress").exists()
    shutil.copy("first epoch", "model.progress")
    assert "Starting afresh" in roast(*TRAIN, "--seed", 1).stdout


def test_a_full_disk_stops_the_first_epoch_with_the_cause(roast):
    with room_for(100_000):
        done = roast(*TRAIN)
    assert done.exit_code == 1
    assert "model.progress: File too large" in done.stderr
    assert not list(Path().iterdir())


def test_a_disk_that_fills_at_the_end_costs_no_training(roast, monkeypatch):
    save = methods.load(TOY).save.__func__
    with monkeypatch.context() as patch:
        patch.setattr("roast_absa.methods.base.Method.save", room_for(100_000)(save))
        done = roast(*TRAIN)
    assert "Cannot save the model in model" in done.stderr
    assert "File too large" in done.stderr
    assert "Resuming after epoch 2 of 2" in roast(*TRAIN).stdout
    assert load("model").domains


def test_training_does_not_start_from_a_damaged_model(roast):
    methods.load(TOY).save("parent")
    Path("parent/backbone/config.json").write_text("{")
    done = roast(*TRAIN[:4], "--init", "parent")
    assert "config.json: damaged or edited" in done.stderr


def backbone(folder, **config):
    (folder / "config.json").write_text(json.dumps(config))
    return str(folder)


@pytest.mark.parametrize(("method", "kind"), [("gas", "bert"), ("span-pair", "t5"), ("bmrc", "bart")])
def test_a_backbone_of_the_wrong_kind_is_named_as_that(tmp_path, method, kind):
    with pytest.raises(RoastError, match=f"{method} needs a backbone like .* is a {kind} model"):
        training_plan.plan([labelled("a")], method, backbone(tmp_path, model_type=kind), None, None)


@pytest.mark.parametrize(("width", "profile"), [(384, "laptop"), (768, "paper"), (1024, "paper")])
def test_the_rate_follows_the_size_of_the_backbone_and_not_its_name(tmp_path, width, profile):
    name = backbone(tmp_path, model_type="roberta", hidden_size=width, num_attention_heads=4)
    settings, _ = training_plan.plan([labelled("a")], "span-pair", name, None, None)
    assert settings.learning_rate == recipe("span-pair", profile).learning_rate
