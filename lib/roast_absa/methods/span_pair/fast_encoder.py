"""BERT-shaped layers (BERT, RoBERTa, XLM-R, MiniLM) in ONNX Runtime, in eight bits or in floats.

Each window runs alone and without padding, and activation ranges are measured once, after training.
So a window's states do not depend on its batch.
"""

import copy
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from roast_absa.methods.devices import device

#: Activations may exceed what was measured by this factor before they are clipped.
_HEADROOM = 1.1
#: How much of the difference between channels moves from the activations to the weights.
_SMOOTHING = 0.85
#: So many feed-forward channels of a layer stay in floats. It has to be even.
_FLOAT_CHANNELS = 32
#: The domain of ONNX Runtime's own operators.
_RUNTIME = "com.microsoft"


def supported(backbone: Any) -> bool:
    """Whether this device and this encoder can take the fast path."""
    config = backbone.config
    return (
        device().type == "cpu"
        and config.model_type in ("bert", "roberta", "xlm-roberta")
        and config.hidden_act == "gelu"
        and config.hidden_size % 2 == config.intermediate_size % 2 == 0
    )


def measure_ranges(backbone: Any, run: Callable[[], object]) -> Tensor:
    """The extremes of every input of each layer's four products while `run` runs [layer, 2, channel]."""
    layers = backbone.encoder.layer
    seen: dict[nn.Linear, list[Tensor]] = {group[0]: [] for layer in layers for group in _products(layer)}

    def record(linear: nn.Linear, inputs: tuple[Tensor]) -> None:
        seen[linear].extend(inputs[0].flatten(0, 1).aminmax(dim=0))

    hooks = [linear.register_forward_pre_hook(record) for linear in seen]
    run()
    for hook in hooks:
        hook.remove()
    extremes = torch.cat([torch.stack(torch.stack(own).aminmax(dim=0)) for own in seen.values()], 1)
    return torch.stack(extremes.chunk(len(layers), 1)).float()


class FastEncoder(nn.Module):
    """Stands in for the backbone at prediction time. Without `ranges` it computes in floats."""

    @torch.no_grad()
    def __init__(self, backbone: Any, ranges: Tensor) -> None:
        super().__init__()
        self.embeddings = copy.deepcopy(backbone.embeddings)
        graph, states = _Graph(), _Graph.INPUT
        for number, layer in enumerate(backbone.encoder.layer):
            states = _layer(graph, states, layer, ranges[number] if len(ranges) else None)
        self.session = graph.session(states)

    def get_input_embeddings(self) -> Any:
        return self.embeddings.word_embeddings

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        embedded = self.embeddings(inputs_embeds=inputs_embeds)
        inputs = embedded.float().numpy()
        states = np.zeros_like(inputs)
        for row, length in enumerate(attention_mask.sum(1).tolist()):
            (states[row, :length],) = self.session.run(None, {_Graph.INPUT: inputs[row, None, :length]})
        return (torch.from_numpy(states).to(embedded.dtype),)


class _Graph:
    """An ONNX graph, written directly since exporting one from torch would slow every start."""

    INPUT = "states"

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        """Apply an operator to constants and to earlier results, by name. Returns the new name or names."""
        names = [f"result {len(self.nodes)}.{at}" for at in range(outputs)]
        self.nodes.append(helper.make_node(operator, list(map(self._name, inputs)), names, **attributes))
        return names if outputs > 1 else names[0]

    def session(self, output: str) -> onnxruntime.InferenceSession:
        ends = (
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None)] for name in (self.INPUT, output)
        )
        graph = helper.make_graph(self.nodes, "encoder", *ends, self.constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME, 1)]
        model = helper.make_model(graph, ir_version=8, opset_imports=versions)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # The caller gives each core a batch.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False  # It would keep a plan for each length of window.
        return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().contiguous().numpy() if isinstance(value, Tensor) else np.asarray(value)
        self.constants.append(numpy_helper.from_array(array, f"constant {len(self.constants)}"))
        return str(self.constants[-1].name)


def _products(layer: Any) -> list[list[nn.Linear]]:
    attention = layer.attention.self
    return [
        [attention.query, attention.key, attention.value],
        [layer.attention.output.dense],
        [layer.intermediate.dense],
        [layer.output.dense],
    ]


def _layer(graph: _Graph, states: str, layer: Any, ranges: Tensor | None) -> Any:
    project, merge, widen, narrow = (
        _Linear(torch.cat([x.weight for x in linears]), torch.cat([x.bias for x in linears]))
        for linears in _products(layer)
    )
    feeds = [(widen, narrow)]
    if ranges is not None:
        parts = project, merge, widen, narrow
        extremes = ranges.split([part.weight.shape[1] for part in parts], 1)
        project, merge = project._replace(extremes=extremes[0]), merge._replace(extremes=extremes[1])
        # A few of GELU's channels are so large that they would make the step coarse for all.
        order = extremes[3][1].argsort(descending=True)
        large, rest = order[:_FLOAT_CHANNELS], order[_FLOAT_CHANNELS:]
        feeds = [
            (
                _Linear(widen.weight[large], widen.bias[large]),
                _Linear(narrow.weight[:, large], narrow.bias * 0),
            ),
            (
                _Linear(widen.weight[rest], widen.bias[rest], extremes[2]),
                _Linear(narrow.weight[:, rest], narrow.bias, extremes[3][:, rest], centred=False),
            ),
        ]

    def normed(terms: list[str], norm: nn.LayerNorm) -> Any:
        return graph.add(
            "LayerNormalization", graph.add("Sum", *terms), norm.weight, norm.bias, epsilon=norm.eps
        )

    projected = graph.add("Split", project.apply(graph, states), outputs=3, num_outputs=3, axis=-1)
    heads = layer.attention.self.num_attention_heads
    mixed = graph.add("MultiHeadAttention", *projected, num_heads=heads, domain=_RUNTIME)
    states = normed([states, merge.apply(graph, mixed)], layer.attention.output.LayerNorm)
    gelu = "Gelu" if ranges is None else "FastGelu"  # Its error is far below a byte's step.
    fed = [
        second.apply(graph, graph.add(gelu, first.apply(graph, states), domain=_RUNTIME))
        for first, second in feeds
    ]
    return normed([states, *fed], layer.output.LayerNorm)


class _Linear(NamedTuple):
    """A linear layer: in eight bits if the extremes of its input channels are given."""

    weight: Tensor
    bias: Tensor
    extremes: Tensor | None = None
    #: Centring makes the most of a byte, but not for inputs that are mostly near zero, as GELU's are.
    centred: bool = True

    def apply(self, graph: _Graph, inputs: str) -> Any:
        weight, bias, extremes, centred = self
        if extremes is None:
            return graph.add("Add", graph.add("MatMul", inputs, weight.T), bias)
        if centred:
            centre = extremes.mean(0)
            inputs, bias, extremes = (
                graph.add("Sub", inputs, centre),
                bias + weight @ centre,
                extremes - centre,
            )
        return _eight_bits(graph, inputs, weight, bias, extremes)


def _eight_bits(graph: _Graph, inputs: str, weight: Tensor, bias: Tensor, extremes: Tensor) -> Any:
    """A linear layer on bytes.

    Each input channel's range is shared between activations and weights, which tames the few huge channels
    that these encoders have (SmoothQuant, Xiao et al. 2023).
    """
    reach = extremes.abs().amax(0).clamp(min=1e-3)
    smoothing = reach**_SMOOTHING / weight.abs().amax(0).clamp(min=1e-3) ** (1 - _SMOOTHING)
    low, high = map(float, (_HEADROOM * extremes / smoothing).aminmax())
    step = np.float32((high - low) / 255)
    zero = np.uint8(round(-low / step))
    # Without VNNI the processor adds each two neighbouring products in 16 bits. A byte times 127 fits in
    # those, so the sum of two neighbouring weights is held to 127, as each weight is.
    weight = weight * smoothing
    largest = torch.maximum(weight.abs().amax(1), (weight[:, ::2] + weight[:, 1::2]).abs().amax(1))
    scales = largest.clamp(min=1e-12) / 127
    rounded = (weight / scales[:, None]).round().to(torch.int8).T
    bytes = graph.add("QuantizeLinear", graph.add("Mul", inputs, 1 / smoothing), step, zero)
    return graph.add("MatMulIntegerToFloat", bytes, rounded, step, scales, zero, "", bias, domain=_RUNTIME)
