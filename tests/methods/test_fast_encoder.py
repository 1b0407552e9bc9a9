import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from transformers import AutoConfig, AutoModel

from roast_absa import formats, methods
from roast_absa.methods.span_pair import fast_encoder
from roast_absa.methods.span_pair import method as span_pair
from roast_absa.methods.span_pair.fast_encoder import FastEncoder

TOY = Path(__file__).parents[1] / "cases/model_format_1"
LENGTHS = torch.tensor([24, 9, 3])
MASK = torch.arange(24) < LENGTHS[:, None]


@pytest.fixture(autouse=True)
def without_gradients():
    with torch.no_grad():
        yield


def encoder_with_ranges(kind):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 128, "num_hidden_layers": 2, "num_attention_heads": 4}
    backbone = AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=9, **sizes)).eval()
    for parameter in backbone.encoder.parameters():
        parameter += 0.15 * torch.randn_like(parameter)
    inputs = torch.randn(*MASK.shape, 32)
    ranges = fast_encoder.measure_ranges(
        backbone, lambda: backbone(inputs_embeds=inputs, attention_mask=MASK)
    )
    return backbone, ranges, inputs


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta"])
def test_floats_equal_transformers_and_eight_bits_come_close(kind):
    backbone, ranges, inputs = encoder_with_ranges(kind)
    exact = backbone(inputs_embeds=inputs, attention_mask=MASK)[0][MASK]
    floats, coarse = (FastEncoder(backbone, own)(inputs, MASK)[0][MASK] for own in (torch.empty(0), ranges))
    torch.testing.assert_close(floats, exact, atol=1e-4, rtol=0)
    assert 1e-4 < (coarse - exact).norm() / exact.norm() < 0.04


def test_a_window_has_the_same_states_alone_as_among_others():
    backbone, ranges, inputs = encoder_with_ranges("bert")
    encoder = FastEncoder(backbone, ranges)
    assert torch.equal(encoder(inputs, MASK)[0][1, :9], encoder(inputs[1:2, :9], MASK[1:2, :9])[0][0])


def test_the_largest_inputs_times_the_largest_weights_do_not_saturate():
    graph, ones = fast_encoder._Graph(), torch.ones(64)
    linear = fast_encoder._Linear(torch.stack([ones, -ones]), torch.zeros(2), torch.stack([-ones, ones]))
    session = graph.session(linear.apply(graph, graph.INPUT))
    (result,) = session.run(None, {graph.INPUT: ones[None].numpy()})
    assert result[0] == pytest.approx([64, -64], rel=0.02)


@pytest.mark.skipif(torch.cuda.is_available(), reason="The eight-bit path is for CPUs.")
def test_a_users_model_keeps_eight_bits_only_if_they_cost_little(tmp_path, monkeypatch):
    model, dev = methods.load(TOY / "model"), formats.read(TOY / "predictions.jsonl") * 17
    model.tune(dev)
    model.save(tmp_path)
    loaded = methods.load(tmp_path)
    assert len(loaded.network.ranges)
    assert isinstance(loaded._predictor().backbone, FastEncoder)
    assert [review.keys() for review in loaded.predict(dev)] == [review.keys() for review in dev]
    monkeypatch.setattr(span_pair, "_INT8_COST", -1)
    model.tune(dev)
    assert not len(model.network.ranges)


def test_the_runtimes_telemetry_is_off_before_it_is_imported():
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    code = "import os, sys, roast_absa.methods; print(os.environ['ORT_DISABLE_TELEMETRY'], *sys.modules)"
    setting, *modules = subprocess.check_output(
        [sys.executable, "-c", code], env=environment, text=True
    ).split()
    assert setting == "1"
    assert "onnxruntime" not in modules
