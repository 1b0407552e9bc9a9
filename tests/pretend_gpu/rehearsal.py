"""What a run does on a GPU. `test_gpu.py` runs these tests in a process of their own."""

from dataclasses import replace
from itertools import count

import pytest
import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from pretend_gpu.plugin import CARD
from roast_absa import RoastError, methods
from roast_absa.methods import devices, memory, training
from roast_absa.methods.backbones import T5_SMALL, pretrained
from roast_absa.methods.recipes import recipe
from roast_absa.methods.registry import BUILT_IN
from roast_absa.reviews import Quad, Review, Span

GIB = 2**30
#: The kinds of backbone that the paper profile gives the methods, each at least once.
KINDS = {"gas": "t5", "paraphrase": "mt5", "gen-scl-nat": "t5", "span-pair": "roberta"}


def review(text, target, opinion, polarity):
    return Review(text, text, (Quad(Span(target), "food", Span(opinion), polarity),), "hotels")


TRAIN = [
    review("Cold soup.", "soup", "Cold", "negative"),
    review("The rice was good.", "rice", "good", "positive"),
]
DEV = [review("Good tea.", "tea", "Good", "positive")]


@pytest.fixture(params=[torch.bfloat16, torch.float32], ids=["bf16", "fp32"])
def precision(request, monkeypatch):
    monkeypatch.setattr(CARD, "bf16", request.param == torch.bfloat16)
    devices.fast_dtype.cache_clear()
    assert (devices.device().type, devices.fast_dtype()) == ("cuda", request.param)
    yield request.param
    devices.fast_dtype.cache_clear()


@pytest.fixture
def settings(tiny_backbone):
    def settings(name, **changes):
        paper = recipe(name, "paper", BUILT_IN[name].tasks[0])
        options = paper.options | ({"table_width": 8, "bilinear_forms": 2} if name == "bdtf" else {})
        return replace(paper, backbone=tiny_backbone(KINDS.get(name, "bert")), options=options, **changes)

    return settings


@pytest.mark.parametrize("name", BUILT_IN)
def test_fits_resumes_predicts_saves_and_loads(name, precision, settings, tmp_path, monkeypatch):
    chosen, progress = settings(name, epochs=2, checkpoint="dev"), tmp_path / "progress"
    steps, step = count(1), training.accumulate_gradients

    def interrupted_at_the_second(*arguments):
        if next(steps) == 2:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(training, "accumulate_gradients", interrupted_at_the_second)
    with pytest.raises(KeyboardInterrupt):
        methods.create(chosen).fit(TRAIN, DEV, progress=progress)
    # The second epoch finds so little memory free that it takes one example at a time.
    monkeypatch.setattr(CARD, "free_bytes", GIB // 2)
    model = methods.create(chosen).fit(TRAIN, DEV, progress=progress)
    assert next(steps) == 4 and model.resumed_seconds and len(model.training.dev_f1) == 2
    assert model.training.on_gpu and all(weight.is_cuda for weight in model.network.parameters())
    assert not model.network.backbone.use_kernels

    monkeypatch.setattr(CARD, "free_bytes", 80 * GIB)
    model.save(tmp_path / "model")
    loaded = methods.load(tmp_path / "model")
    assert all(weight.is_cuda for weight in loaded.network.parameters())
    assert [found.text for found in loaded.predict(TRAIN)] == [gold.text for gold in TRAIN]


def test_the_shipped_model_finds_opinions(precision):
    (found,) = methods.load().predict([Review("1", "The room was dirty, but the staff were friendly.")])
    assert {("room", "negative"), ("staff", "positive")} <= {(q.target.text, q.polarity) for q in found.quads}


@pytest.mark.parametrize("name", ["gas", "paraphrase", "bmrc"])
def test_a_token_costs_no_more_memory_than_is_assumed(name, precision, settings, monkeypatch):
    """Counts what the backward pass keeps of the layers: the logits and the weights' copies aside."""
    method = methods.create(settings(name))
    method.state = method.survey(TRAIN)
    method.network = method.build().to(devices.device()).train()
    config, example = method.network.backbone.config, method.examples(TRAIN)[0]
    tokens = sum(x.query.size() for x in example) if name == "bmrc" else len(example.source + example.target)

    def kept(copies):
        sizes = {}

        def note(tensor):
            if config.vocab_size not in tensor.shape:
                sizes[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
            return tensor

        with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor), devices.autocast():
            (_,) = method.losses([example] * copies)
        return sum(sizes.values())

    measured = (kept(8) - kept(4)) / (4 * tokens)
    monkeypatch.setattr(config, "vocab_size", 0)
    assert measured <= memory.token_bytes(method.network, training=True) <= 4 * measured


def test_the_budget_of_t5_large_follows_the_free_memory(precision, monkeypatch):
    large = {"d_model": 1024, "d_ff": 4096, "num_heads": 16, "num_layers": 24, "num_decoder_layers": 24}
    with torch.device("meta"):
        model = AutoModelForSeq2SeqLM.from_config(pretrained(AutoConfig, T5_SMALL, **large))
    network = torch.nn.ModuleDict({"backbone": model})

    def budget(gib):
        monkeypatch.setattr(CARD, "free_bytes", int(gib * GIB))
        return memory.token_budget(network, {"cpu": 0, "cuda": 5000})

    assert 100 < budget(14.5) < budget(22) < budget(80) == 5000
    assert 11 * GIB + budget(14.5) * memory.token_bytes(network, training=True) < 13.5 * GIB
    with pytest.raises(RoastError, match=r"need 11\.0 GiB, and the GPU has 7\.5 GiB free"):
        budget(7.5)
    with torch.inference_mode():
        assert budget(7.5) > 1000


def test_the_pretence_refuses_what_a_gpu_would(monkeypatch):
    there = torch.ones(1, 2, 1, device="cuda")
    with pytest.raises(RuntimeError, match="same device"):
        there + torch.ones(2)
    with pytest.raises((RuntimeError, TypeError)):
        there.numpy()
    monkeypatch.setattr(torch.backends.python_native.triton, "enabled", True)
    with pytest.raises(RuntimeError, match="C compiler"):
        there @ there.mT
