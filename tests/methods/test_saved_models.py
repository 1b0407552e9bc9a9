"""The model in `cases/model_format_1` and its predictions were made by release 0.1.0, on a toy BERT."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from roast_absa import RoastError, formats, methods
from roast_absa.errors import InputError

RELEASED = Path(__file__).parents[1] / "cases/model_format_1"
PREDICTED = formats.read(RELEASED / "predictions.jsonl")


def labels(reviews):
    return [[replace(quad, score=None) for quad in review.quads] for review in reviews]


@pytest.fixture
def folder(tmp_path):
    methods.load(RELEASED / "model").save(tmp_path / "model")
    return tmp_path / "model"


def test_a_model_without_checksums_predicts_as_it_did():
    found = methods.load(RELEASED / "model").predict(PREDICTED)
    assert labels(found) == labels(PREDICTED)
    scores = [[quad.score for review in side for quad in review.quads] for side in (found, PREDICTED)]
    assert scores[0] == pytest.approx(scores[1], abs=0.05)  # Some processors compute in bf16.


@pytest.mark.parametrize(
    "name", ["weights.safetensors", "backbone/model.safetensors", "backbone/tokenizer.json"]
)
@pytest.mark.parametrize("harm", ["zeroed", "cut", "deleted"])
def test_the_damaged_file_is_named(folder, name, harm):
    content = (folder / name).read_bytes()
    half = content[: len(content) // 2]
    (folder / name).unlink()
    if harm != "deleted":
        (folder / name).write_bytes(half.ljust(len(content), b"\0") if harm == "zeroed" else half)
    with pytest.raises(InputError, match="missing" if harm == "deleted" else "checksum") as caught:
        methods.load(folder)
    assert caught.value.path == folder / name


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("brakes#noise", "squeaks"),
        ('"weights.safetensors": "', '"weights.safetensors": "0'),
        ('"checksum"', '"note"'),
        ('"format": 2', '"format": 1'),
    ],
)
def test_an_edited_description_is_refused(folder, old, new):
    path = folder / "model.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match="rename them in the labels") as caught:
        methods.load(folder)
    assert caught.value.path == path


def test_a_new_layout_of_the_description_and_notes_on_the_card_do_no_harm(folder):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=4), "utf-8-sig", newline="\r\n")
    (folder / "README.md").write_text("Ours.")
    (folder / "backbone/.DS_Store").touch()
    assert labels(methods.load(folder).predict(PREDICTED)) == labels(PREDICTED)


def test_a_later_format_asks_for_a_newer_release(folder):
    path = folder / "model.json"
    path.write_text(path.read_text().replace('"format": 2', '"format": 3'))
    with pytest.raises(RoastError, match="needs a newer release"):
        methods.load(folder)


def test_a_backbone_with_only_pickled_weights_is_saved_whole(tmp_path):
    base = shutil.copytree(RELEASED / "model/backbone", tmp_path / "base")
    torch.save(load_file(base / "model.safetensors"), base / "pytorch_model.bin")
    (base / "model.safetensors").unlink()
    settings = replace(methods.load(RELEASED / "model").settings, backbone=str(base), epochs=1)
    model = methods.create(settings).fit(PREDICTED)
    model.save(tmp_path / "model")
    shutil.rmtree(base)
    assert not list(tmp_path.rglob("*.bin"))
    ours, theirs = (m.network.backbone.state_dict() for m in (model, methods.load(tmp_path / "model")))
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)
