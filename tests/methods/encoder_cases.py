"""Reviews and checks that the tests of BMRC, BDTF and TAS-BERT share."""

import torch

from roast_absa import methods
from roast_absa.methods.devices import device
from roast_absa.methods.registry import BUILT_IN
from roast_absa.methods.settings import Settings
from roast_absa.reviews import Quad, Review, Span

TINY = "google/bert_uncased_L-2_H-128_A-2"


def review(text, *quads):
    """A review without offsets, from (target, category, opinion, polarity)."""
    labels = [Quad(t and Span(t), category, o and Span(o), polarity) for t, category, o, polarity in quads]
    return Review(text[:20], text, tuple(labels))


REVIEWS = [
    review(
        "The Touchscreen is bright and sharp, but the battery life is poor.",
        ("Touchscreen", "display", "bright", "positive"),
        ("Touchscreen", "display", "sharp", "positive"),
        ("battery life", "battery", "poor", "negative"),
    ),
    review("It came on Monday."),
    review("An AVERAGE charger.", ("charger", "battery", "AVERAGE", "neutral")),
    review(
        "Café photos and videos look too dark!",
        ("Café photos", "display", "too dark", "negative"),
        ("videos", "display", "too dark", "negative"),
    ),
]


def untrained(name, epochs=1, batch_size=4, **options):
    task = BUILT_IN[name].tasks[0]
    options = {"table_width": 16, "bilinear_forms": 2, "frozen_embeddings": True} | options
    return methods.create(Settings(name, task, TINY, epochs, batch_size, 3e-4, 2e-3, 0.1, options=options))


def prepared(name, reviews=REVIEWS, **options):
    """A method with new weights and no dropout, and its training examples."""
    torch.manual_seed(0)
    method = untrained(name, **options)
    method.state = method.survey(reviews)
    method.network = method.build().to(device()).eval()
    return method, method.examples(reviews)


def loss_and_gradients(network, parts):
    network.zero_grad()
    total = 0
    for part in parts:
        part.backward()
        total += part.detach()
    return total, {name: x.grad.clone() for name, x in network.named_parameters() if x.grad is not None}


def assert_same_step(method, batch, plain_loss):
    """The method's loss and every gradient equal those of the plain form."""
    plain, plain_gradients = loss_and_gradients(method.network, [plain_loss])
    loss, gradients = loss_and_gradients(method.network, method.losses(batch))
    torch.testing.assert_close(loss.cpu(), plain.cpu(), rtol=1e-5, atol=0)
    assert gradients.keys() == plain_gradients.keys()
    assert any(name.startswith("backbone.") for name in gradients)
    noise = 1e-6 * max(gradient.norm() for gradient in plain_gradients.values())
    for name, gradient in plain_gradients.items():
        assert (gradients[name] - gradient).norm() <= 1e-4 * gradient.norm() + noise, name


def pad(rows, width, fill=0):
    return torch.tensor([[*row, *[fill] * (width - len(row))] for row in rows], device=device())
