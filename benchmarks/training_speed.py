"""How much faster GAS and Paraphrase train than the plain transformers loop.

Both sides get the same device, backbone, reviews, targets, batch size and rate. Run it on an idle machine:

    python benchmarks/training_speed.py --reviews 160
    python benchmarks/training_speed.py --reviews 0 --epochs 8 --f1
"""

import random
import statistics
from dataclasses import replace
from typing import Any, cast

import click
import plain_t5

from roast_absa import methods
from roast_absa.corpus import domains, release, sample
from roast_absa.errors import RoastError
from roast_absa.methods.devices import device_name, fast_dtype
from roast_absa.methods.generative.parsing import parse
from roast_absa.methods.generative.seq2seq import Seq2Seq
from roast_absa.methods.recipes import recipe
from roast_absa.methods.settings import Settings
from roast_absa.reviews import TASKS, Review, Task, unseen
from roast_absa.scoring import score

_TRIAL_STEPS = 2


def load_reviews(domain: str, count: int, seed: int) -> tuple[list[Review], list[Review]]:
    """A random `count` of the training reviews, or all for 0, and the dev reviews that are not in train."""
    if domain == "sample":
        train, dev = sample.load("phones_eng", "train"), sample.load("phones_eng", "dev")
    else:
        train, dev = release.load(domain, "train"), release.load(domain, "dev")
    chosen = random.Random(seed).sample(train, count) if 0 < count < len(train) else train
    return chosen, unseen(dev, train)


def train_plain(
    ours: Seq2Seq, reviews: list[Review], precision: str, epochs: int
) -> tuple[Any, list[float], list[float]]:
    """The plain model trained on our targets, with each epoch's wall and processor seconds."""
    settings, template = ours.settings, ours.template()
    model, tokenizer = plain_t5.load(settings.backbone)
    seconds, cpu_seconds = plain_t5.train(
        model,
        tokenizer,
        [review.text for review in reviews],
        [template.write(review) for review in reviews],
        epochs=epochs,
        batch_size=settings.batch_size,
        learning_rate=settings.learning_rate,
        precision=precision,
        seed=settings.seed,
    )
    return model, seconds, cpu_seconds


def faster_precision(ours: Seq2Seq, reviews: list[Review]) -> str:
    """The plain loop's better precision, from a few steps of each after as many to warm up."""
    few = reviews[: _TRIAL_STEPS * ours.settings.batch_size]
    seconds = {name: train_plain(ours, few, name, epochs=2)[1][-1] for name in plain_t5.PRECISIONS}
    click.echo("plain trial: " + ", ".join(f"{name} {value:.1f} s" for name, value in seconds.items()))
    return min(seconds, key=seconds.__getitem__)


def plain_f1(ours: Seq2Seq, model: Any, dev: list[Review], precision: str) -> float:
    """F1 of the plain model's outputs under our parser, so that only the models differ."""
    texts, template = [review.text for review in dev], ours.template()
    limit = max(map(ours.limit, ours.encode(texts)))
    rows = plain_t5.generate(model, ours.tokenizer, texts, precision=precision, max_new_tokens=limit)
    predictions = []
    for review, row, output in zip(dev, rows, ours.decode(rows), strict=True):
        cut = row[-1] != ours.tokenizer.eos_token_id
        reading = parse(template, output, review.text, normalise=ours.settings.options["normalise"], cut=cut)
        predictions.append(replace(review, quads=reading.quads))
    return score(dev, predictions, ours.settings.task).f1


def compare(settings: Settings, train: list[Review], dev: list[Review], precision: str | None) -> None:
    """Train both sides and print their cost, and their F1 if there are dev reviews."""
    click.echo(
        f"{settings.method}, {settings.task}, {settings.backbone}, {len(train)} reviews, "
        f"batch {settings.batch_size}, epochs {settings.epochs}; {device_name()}"
    )
    ours = cast(Seq2Seq, methods.create(settings))
    ours.state = ours.survey(train)
    precision = precision or faster_precision(ours, train)
    model, *plain_times = train_plain(ours, train, precision, settings.epochs)
    log = ours.fit(train).training
    plain = [statistics.mean(times) for times in plain_times]
    fast = [statistics.mean(times) for times in (log.epoch_seconds, log.epoch_cpu_seconds)]
    our_precision = next(name for name, dtype in plain_t5.PRECISIONS.items() if dtype == fast_dtype())
    for name, (wall, processor) in {f"plain ({precision})": plain, f"ours ({our_precision})": fast}.items():
        click.echo(f"{name}: {wall:.1f} s an epoch, {processor:.1f} s of processor time")
    click.echo(f"speed-up: {plain[0] / fast[0]:.2f}x, {plain[1] / fast[1]:.2f}x by processor time")
    if dev:
        click.echo(
            f"F1 on {len(dev)} dev reviews not in train: plain {plain_f1(ours, model, dev, precision):.2f}, "
            f"ours {score(dev, ours.predict(dev), settings.task).f1:.2f}"
        )


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--method", type=click.Choice(["gas", "paraphrase"]), default="paraphrase")
@click.option("--task", type=click.Choice(TASKS), default="roast")
@click.option("--domain", type=click.Choice([*domains.ENGLISH, "sample"]), default="coursera")
@click.option(
    "--profile", type=click.Choice(["laptop", "paper"]), default="laptop", help="Gives the defaults."
)
@click.option("--backbone")
@click.option("--batch-size", type=click.IntRange(1))
@click.option("--reviews", type=click.IntRange(0), default=160, help="Training reviews; 0 for all.")
@click.option("--epochs", type=click.IntRange(1), default=1)
@click.option("--seed", type=int, default=0)
@click.option(
    "--precision", type=click.Choice(list(plain_t5.PRECISIONS)), help="Skips the plain loop's trial."
)
@click.option("--f1", is_flag=True, help="Also score both models.")
def main(
    method: str,
    task: Task,
    domain: str,
    profile: str,
    reviews: int,
    precision: str | None,
    f1: bool,
    **given: Any,
) -> None:
    changes = {name: value for name, value in given.items() if value is not None}
    settings = replace(recipe(method, profile, task), **changes)
    try:
        train, dev = load_reviews(domain, reviews, settings.seed)
        compare(settings, train, dev if f1 else [], precision)
    except RoastError as error:
        raise click.ClickException(str(error)) from error


if __name__ == "__main__":
    main()
