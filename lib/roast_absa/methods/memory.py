"""How many tokens one pass through a network may hold."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import nn

from roast_absa.errors import RoastError
from roast_absa.methods.devices import device, fast_dtype

#: Upper bounds on the values that a token keeps in each layer, in units of the layer's width. Training
#: keeps them for the backward pass, and more with a gated activation such as mT5's. Prediction keeps the
#: keys and values of the longest output that a generator may write.
_VALUES_IN_TRAINING, _VALUES_IF_GATED, _VALUES_IN_PREDICTION = 48, 84, 20
#: Under bf16 the norms and the residual stream stay in fp32.
_VALUE_BYTES = {torch.float32: 4, torch.bfloat16: 3}
#: A weight, its gradient and Adam's two moments, all in fp32.
_TRAINED_WEIGHT_BYTES = 16
#: Left for the libraries' workspaces, the softmax of the loss and gaps between allocations.
_RESERVE = 2**30


def token_budget(network: nn.Module, most: Mapping[str, int]) -> int:
    """The budget in `most` for this kind of device; on a GPU, less if its free memory holds less.

    The pass is taken to be one of training if gradients are on.
    """
    if device().type != "cuda":
        return most["cpu"]
    training = torch.is_grad_enabled()
    capacity = torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved()
    held = max(torch.cuda.memory_allocated(), _training_bytes(network, capacity) if training else 0)
    fitting = (capacity - held - _RESERVE) // token_bytes(network, training=training)
    return max(1, min(most["cuda"], fitting))


def token_bytes(network: nn.Module, *, training: bool) -> int:
    """The most memory that one more token in a pass costs."""
    config: Any = network.get_submodule("backbone").config
    values, logits = _VALUES_IN_PREDICTION, 0
    if training:
        values = _VALUES_IF_GATED if getattr(config, "is_gated_act", False) else _VALUES_IN_TRAINING
        logits = config.vocab_size if config.is_encoder_decoder else 0
    return int(config.num_hidden_layers * config.hidden_size * values + logits) * _VALUE_BYTES[fast_dtype()]


def _training_bytes(network: nn.Module, capacity: int) -> int:
    """What training holds whatever the batch. Before the first step, most of it is not yet allocated."""
    trained = [weight.numel() for weight in network.parameters() if weight.requires_grad]
    everything = sum(weight.numel() for weight in network.parameters())
    lasting = _TRAINED_WEIGHT_BYTES * sum(trained) + 4 * (everything - sum(trained))
    if lasting > capacity:
        raise RoastError(
            f"This model's weights and optimiser need {lasting / 2**30:.1f} GiB, and the GPU has "
            f"{capacity / 2**30:.1f} GiB free. Use a larger GPU, fewer runs at once, or a smaller backbone."
        )
    bf16_copies = 2 * everything if fast_dtype() == torch.bfloat16 else 0
    gradients_being_added = 2 * 4 * max(trained)
    return lasting + bf16_copies + gradients_being_added
