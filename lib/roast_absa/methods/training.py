"""The one training loop."""

import math
import random
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import torch
from tqdm import tqdm

from roast_absa.errors import RoastError
from roast_absa.methods.batches import shuffled_batches
from roast_absa.methods.devices import autocast, device, device_name, peak_gib, repeatable
from roast_absa.methods.dropout import pooled_dropout
from roast_absa.methods.progress import Progress
from roast_absa.methods.settings import Training
from roast_absa.reviews import Review
from roast_absa.scoring import score

if TYPE_CHECKING:
    from roast_absa.methods.base import Method

_BETAS = (0.9, 0.999)


def train(
    method: "Method[Any]", examples: list[Any], dev: Sequence[Review], progress: Progress | None = None
) -> None:
    """Fit `method.network`, and record the measurements in `method.training`."""
    if not examples:
        raise RoastError(f"{method.settings.method} can express none of the labels in the training data.")
    settings, loop = method.settings, _Loop(method, examples)
    if progress and (state := progress.restore()):
        loop.restore(state)
    done = loop.scheduler.last_epoch
    with tqdm(total=loop.steps, initial=done, desc=settings.method, unit="step", mininterval=1) as bar:
        for epoch in range(len(method.training.losses), settings.epochs):
            loop.run_epoch(epoch, bar.update)
            bar.set_postfix(epoch=epoch + 1, loss=method.training.losses[-1])
            if settings.checkpoint == "dev" and dev:
                loop.keep_if_best(epoch, dev)
            method.training.peak_gib = max(method.training.peak_gib, peak_gib())
            if progress:
                progress.save(loop.state())
    if loop.best_weights:
        method.network.load_state_dict(loop.best_weights)


class _Loop:
    """All that training changes from one epoch to the next."""

    def __init__(self, method: "Method[Any]", examples: list[Any]) -> None:
        settings, log = method.settings, method.training
        self.method, self.examples, self.rng = method, examples, random.Random(settings.seed)
        self.steps = settings.epochs * math.ceil(
            len(method.epoch_examples(examples, 0)) / settings.batch_size
        )
        self.optimizer = _optimizer(method)
        self.scheduler = torch.optim.lr_scheduler.LambdaLR(self.optimizer, _rate_factor(method, self.steps))
        self.best_weights: dict[str, torch.Tensor] = {}
        log.chosen_epoch, log.device, log.on_gpu = settings.epochs, device_name(), device().type == "cuda"

    def run_epoch(self, epoch: int, after_step: Callable[[], object]) -> None:
        method = self.method
        settings, network, log = method.settings, method.network, method.training
        network.train()
        started, cpu_started = time.perf_counter(), time.process_time()
        examples = method.epoch_examples(self.examples, epoch)
        batches = shuffled_batches(examples, method.length, settings.batch_size, self.rng)
        total = torch.zeros((), device=device())
        for batch in batches:
            total += accumulate_gradients(method, batch)
            if settings.clip:
                torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip, foreach=True)
            self.optimizer.step()
            self.scheduler.step()
            self.optimizer.zero_grad()
            after_step()
        log.losses.append(total.item() / len(batches))
        log.epoch_seconds.append(time.perf_counter() - started)
        log.epoch_cpu_seconds.append(time.process_time() - cpu_started)
        if not math.isfinite(log.losses[-1]):
            raise RoastError(f"Training diverged in epoch {epoch + 1}. Lower the learning rate.")

    def keep_if_best(self, epoch: int, dev: Sequence[Review]) -> None:
        method, log = self.method, self.method.training
        log.dev_f1.append(score(dev, method.predict(dev), method.settings.task).f1)
        if log.dev_f1[-1] == max(log.dev_f1):
            log.chosen_epoch = epoch + 1
            self.best_weights = {
                name: x.to("cpu", copy=True) for name, x in method.network.state_dict().items()
            }

    def state(self) -> dict[str, Any]:
        return {
            "network": self.method.network.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "scheduler": self.scheduler.state_dict(),
            "rng": self.rng.getstate(),
            "best_weights": self.best_weights,
            "log": asdict(self.method.training),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.method.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])
        self.scheduler.load_state_dict(state["scheduler"])
        self.rng.setstate(state["rng"])
        self.best_weights, self.method.training = state["best_weights"], Training(**state["log"])
        self.method.resumed_seconds = sum(self.method.training.epoch_seconds)


def accumulate_gradients(method: "Method[Any]", batch: Sequence[Any]) -> torch.Tensor:
    """Back-propagate a batch one part at a time, so that memory holds one part only. Returns its loss."""
    total = torch.zeros((), device=device())
    parts = method.losses(batch)
    with repeatable(), pooled_dropout() if device().type == "cpu" else nullcontext():
        while True:
            with autocast():
                loss = next(parts, None)
            if loss is None:
                return total
            loss.backward()
            total += loss.detach()


def _optimizer(method: "Method[Any]") -> torch.optim.Optimizer:
    settings = method.settings
    groups: dict[tuple[float, float], list[torch.Tensor]] = {}
    for name, parameter in method.network.named_parameters():
        if parameter.requires_grad:
            head_rate = None if name.startswith("backbone.") else settings.head_learning_rate
            decay = settings.weight_decay if method.decays(name, parameter) else 0
            groups.setdefault((head_rate or settings.learning_rate, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "lr": rate, "weight_decay": decay} for (rate, decay), group in groups.items()],
        betas=_BETAS,
        eps=method.adam_epsilon,
        fused=True,
    )


def _rate_factor(method: "Method[Any]", steps: int) -> Callable[[int], float]:
    settings = method.settings
    warmup = settings.warmup * steps if settings.warmup < 1 else settings.warmup

    def factor(step: int) -> float:
        if step < warmup:
            share = min(1, (step + 1) / warmup)
        else:
            share = 1 if settings.schedule == "constant" else (steps - step) / max(1, steps - warmup)
        if not method.adam_bias_correction:  # Undo the correction that torch's Adam always applies.
            share *= (1 - _BETAS[0] ** (step + 1)) / math.sqrt(1 - _BETAS[1] ** (step + 1))
        return share

    return factor
