import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from roast_absa import methods
from roast_absa.corpus import sample
from roast_absa.experiments import Run, execute, execution, records
from roast_absa.methods import training
from roast_absa.methods.backbones import BERT_TINY
from roast_absa.methods.recipes import recipe
from roast_absa.methods.registry import BUILT_IN

QUICK = {
    "backbone": BERT_TINY,
    "epochs": 4,
    "batch_size": 4,
    "learning_rate": 1e-3,
    "head_learning_rate": 5e-3,
}
# The process dies in the middle of its third epoch; an epoch has 11 steps.
KILLED_RUN = f"""
import itertools, os, signal
from roast_absa.experiments import Run, execute
from roast_absa.methods import registry, training

registry.spec("span-pair").recipes["quick"] = {QUICK!r}
steps, step = itertools.count(), training.accumulate_gradients
die = lambda: os.kill(os.getpid(), signal.SIGKILL)
training.accumulate_gradients = lambda *a: die() if next(steps) == 27 else step(*a)
execute(Run("span-pair", "roast", "hotels"))
"""


@pytest.fixture
def steps(monkeypatch):
    """Counts the training steps, and interrupts the one whose number is `stop`."""
    counter, step = {"taken": 0, "stop": None}, training.accumulate_gradients

    def counted(*arguments):
        counter["taken"] += 1
        if counter["taken"] == counter["stop"]:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(training, "accumulate_gradients", counted)
    return counter


def test_a_killed_run_resumes_to_the_same_predictions(tmp_path, monkeypatch, steps):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))
    monkeypatch.setitem(BUILT_IN["span-pair"].recipes, "quick", QUICK)
    run = Run("span-pair", "roast", "hotels")
    same_device = "import pretend_gpu.plugin" if "pretend_gpu.plugin" in sys.modules else ""
    killed = subprocess.run([sys.executable, "-c", same_device + KILLED_RUN], cwd=Path(__file__).parents[1])
    assert killed.returncode == -signal.SIGKILL
    assert execution.progress_path(run).is_file() and not records.survey("quick")

    resumed = execute(run)
    assert steps["taken"] == 22 and not execution.progress_path(run).exists()
    whole = execute(run)
    assert resumed.record.training.losses == whole.record.training.losses
    assert resumed.predictions == whole.predictions and any(review.quads for review in whole.predictions)
    assert resumed.record.seconds > sum(resumed.record.training.epoch_seconds)


def test_training_twice_gives_the_same_weights():
    settings = replace(recipe("span-pair", "quick"), **QUICK | {"epochs": 2})
    first, second = (methods.create(settings).fit(sample.load("hotels", "train")).network for _ in "12")
    torch.testing.assert_close(first.state_dict(), second.state_dict(), rtol=0, atol=0)


def test_the_best_epoch_survives_and_another_trainings_state_is_not_used(tmp_path, steps):
    reviews, dev, path = sample.load("hotels", "train")[:8], sample.load("hotels", "dev"), tmp_path / "state"
    settings = replace(recipe("bmrc", "quick", "aste"), epochs=3, checkpoint="dev")
    steps["stop"] = 10
    with pytest.raises(KeyboardInterrupt):
        methods.create(settings).fit(reviews, dev, progress=path)
    resumed = methods.create(settings).fit(reviews, dev, progress=path)
    whole = methods.create(settings).fit(reviews, dev)
    assert steps["taken"] == 10 + 4 + 12
    assert resumed.training.dev_f1 == whole.training.dev_f1 and len(whole.training.dev_f1) == 3
    torch.testing.assert_close(resumed.network.state_dict(), whole.network.state_dict(), rtol=0, atol=0)

    relabelled = [replace(reviews[0], quads=reviews[0].quads[:1]), *reviews[1:]]
    assert not methods.create(settings).fit(relabelled, dev, progress=path).resumed_seconds
    path.write_bytes(path.read_bytes()[:1000])
    assert not methods.create(settings).fit(relabelled, dev, progress=path).resumed_seconds
