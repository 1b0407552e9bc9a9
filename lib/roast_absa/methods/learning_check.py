"""Whether training taught a model anything, for runs too small for their F1 to tell."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch

from roast_absa.methods.base import Method
from roast_absa.methods.devices import device
from roast_absa.methods.training import accumulate_gradients
from roast_absa.reviews import Review

_REVIEWS, _EXAMPLES = 4, 32
#: The share of the untrained loss that training has to get below.
_CLEARLY_LOWER = 0.9


class Losses(NamedTuple):
    """The loss on the same examples, without dropout."""

    untrained: float
    trained: float

    @property
    def learnt(self) -> bool:
        return self.trained < _CLEARLY_LOWER * self.untrained


def losses(model: Method[Any], reviews: Sequence[Review]) -> Losses:
    """On the first few of its training reviews. A twin does the work, so the model stays as it is."""
    twin = type(model)(model.settings)
    twin.state = copy.deepcopy(model.state)
    torch.manual_seed(model.settings.seed)
    twin.network = twin.build().to(device()).eval()
    examples = twin.examples([review for review in reviews if review.quads][:_REVIEWS])[:_EXAMPLES]

    def loss() -> float:
        torch.manual_seed(0)  # A method may hide random tokens.
        return accumulate_gradients(twin, examples).item()

    untrained = loss()
    twin.network.load_state_dict(model.network.state_dict())
    return Losses(untrained, loss())
