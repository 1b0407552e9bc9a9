"""GEN-SCL-NAT (Peper and Wang 2022): a more natural template, and contrastive losses on the encoder."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from roast_absa.errors import RoastError
from roast_absa.methods.devices import device
from roast_absa.methods.generative import templates
from roast_absa.methods.generative.seq2seq import Pair, Seq2Seq
from roast_absa.methods.generative.t5 import T5, Packed
from roast_absa.reviews import Review, Span

# The first sentinel of pretraining, as T5 and mT5 spell it.
_SENTINEL_NAMES = ("<extra_id_0>", "▁<extra_id_0>")

TRAITS = ("sentiment", "target", "opinion")
_VIEW_DROPOUT = 0.1
_BASE_TEMPERATURE = 0.07


class GenSclNat(Seq2Seq):
    """Options: `alpha` weighs the contrastive losses, `temperature` is theirs, and `beams` is for search."""

    added_tokens = (templates.SEPARATOR,)

    def template(self) -> templates.Template:
        if self.settings.task != "roast":
            raise RoastError("gen-scl-nat trains on whole quads only. Use the task roast, or another method.")
        return templates.gen_scl_nat(self.state["categories"])

    def build(self) -> nn.Module:
        network = super().build()
        model: Any = network.backbone
        self._start_separator(model)
        network.contrastive = ContrastiveHeads(model.config.d_model, self.settings.options["temperature"])
        return network

    def losses(self, batch: Sequence[Pair]) -> Iterator[Tensor]:
        t5, parts, tokens = self.t5(), self.parts(batch), sum(len(pair.target) for pair in batch)
        if len(parts) > 1:
            yield from self._replayed_losses(t5, parts, tokens)
            return
        source = Packed([pair.source for pair in batch])
        encoded = t5.encode(source)
        generation = t5.loss(source, encoded, [pair.target for pair in batch]) / tokens
        yield generation + self._contrast(_pool(source, encoded), batch)

    @torch.no_grad()
    def _start_separator(self, model: Any) -> None:
        """Swap the added token's row, which was trained never to occur, with that of T5's own separator."""
        vocabulary = self.tokenizer.get_vocab()
        if sentinels := [vocabulary[name] for name in _SENTINEL_NAMES if name in vocabulary]:
            rows = [vocabulary[templates.SEPARATOR], min(sentinels)]
            for weight in {model.get_input_embeddings().weight, model.get_output_embeddings().weight}:
                weight[rows] = weight[rows[::-1]]

    def _replayed_losses(self, t5: T5, parts: list[list[Pair]], tokens: int) -> Iterator[Tensor]:
        """The same gradients, with one part in memory at a time.

        The contrastive loss compares reviews across parts. So it is first back-propagated as far as the
        pooled states; then each part is encoded again, with the same dropout, to carry that gradient on.
        """
        sources = [Packed([pair.source for pair in part]) for part in parts]
        seeds = torch.randint(2**62, (len(parts),)).tolist()
        with torch.no_grad():
            pooled = [_pool(x, _encode(t5, x, seed)) for x, seed in zip(sources, seeds, strict=True)]
        leaves = torch.cat([states.requires_grad_() for states in pooled])
        yield self._contrast(leaves, [pair for part in parts for pair in part])
        for part, source, seed, states in zip(parts, sources, seeds, pooled, strict=True):
            assert states.grad is not None, "each loss is back-propagated before the next is asked for"
            encoded = _encode(t5, source, seed)
            carrier = (_pool(source, encoded) * states.grad).sum()
            generation = t5.loss(source, encoded, [pair.target for pair in part]) / tokens
            yield generation + (carrier - carrier.detach())

    def _contrast(self, pooled: Tensor, pairs: Sequence[Pair]) -> Tensor:
        loss: Tensor = self.network.get_submodule("contrastive")(pooled, [pair.review for pair in pairs])
        return float(self.settings.options["alpha"]) * loss


def _pool(source: Packed, encoded: Tensor) -> Tensor:
    return source.to_grid(encoded).sum(1, dtype=torch.float32)


def _encode(t5: T5, source: Packed, seed: int) -> Tensor:
    """Encode with dropout that depends on `seed` alone."""
    with torch.random.fork_rng([device()] if device().type == "cuda" else []):
        torch.manual_seed(seed)
        return t5.encode(source)


def traits(review: Review) -> dict[str, str]:
    """The review's label for each head. A review without opinions is labelled `none` three times."""
    values = {
        "sentiment": {"mixed" if quad.polarity == "conflict" else quad.polarity for quad in review.quads},
        "target": {_explicitness(quad.target) for quad in review.quads},
        "opinion": {_explicitness(quad.opinion) for quad in review.quads},
    }
    return {name: "mixed" if len(found) > 1 else min(found, default="none") for name, found in values.items()}


class ContrastiveHeads(nn.Module):
    """One linear head per trait. They shape the encoder in training and are unused in prediction."""

    def __init__(self, width: int, temperature: float) -> None:
        super().__init__()
        self.heads = nn.ModuleDict({name: nn.Linear(width, width) for name in TRAITS})
        self.temperature = temperature

    def forward(self, pooled: Tensor, reviews: Sequence[Review]) -> Tensor:
        """The sum of the three losses, given each review's summed encoder states."""
        labels, losses = [traits(review) for review in reviews], []
        with torch.autocast(pooled.device.type, enabled=False):
            for name, head in self.heads.items():
                views = head(torch.cat([pooled, functional.dropout(pooled, _VIEW_DROPOUT, self.training)]))
                losses.append(contrastive_loss(views, [x[name] for x in labels] * 2, self.temperature))
        return torch.stack(losses).sum()


def contrastive_loss(views: Tensor, labels: Sequence[str], temperature: float) -> Tensor:
    """Each view should pick, among all the others, those with its label. Every label occurs twice or more."""
    unit = functional.normalize(views, dim=1)
    itself = torch.eye(len(views), dtype=torch.bool, device=views.device)
    alike = torch.tensor([[a == b for b in labels] for a in labels], device=views.device) & ~itself
    log_probabilities = (unit @ unit.T / temperature).masked_fill(itself, -torch.inf).log_softmax(1)
    per_anchor = -log_probabilities.masked_fill(~alike, 0).sum(1) / alike.sum(1)
    return per_anchor.mean() * temperature / _BASE_TEMPERATURE


def _explicitness(span: Span | None) -> str:
    return "implicit" if span is None else "explicit"
