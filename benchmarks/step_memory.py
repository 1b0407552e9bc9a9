"""Peak memory of one training step of BMRC and BDTF, where the paper ran out of it.

    python benchmarks/step_memory.py [--method M] [--domain D]

Each step takes the `paper` recipe (BERT-base) and the four longest reviews of a domain, in a process of
its own. It follows a step on a short review, so that Adam's state is in memory as in a real run. Needs
the corpus. Exits with 1 if a step passes the limit.
"""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import click
from tabulate import tabulate

from roast_absa import methods
from roast_absa.corpus import domains, release
from roast_absa.errors import RoastError
from roast_absa.methods.recipes import recipe

LIMIT_GIB = 12
METHODS = ("bmrc", "bdtf")
DOMAINS = ("hotels", "phones_eng")


def measure(name: str, domain: str) -> dict[str, Any]:
    """Take the two steps in this process, and describe the second."""
    from roast_absa.methods.devices import device, fast_dtype
    from roast_absa.methods.encoder import EncoderMethod
    from roast_absa.methods.training import train

    method = methods.create(recipe(name, "paper", "aste"))
    assert isinstance(method, EncoderMethod)
    reviews = [review for split in release.SPLITS for review in release.load(domain, split)]
    pieces = {review.text: len(method.ids(review.text)) for review in reviews}
    ordered = sorted(reviews, key=lambda review: pieces[review.text])
    longest = ordered[-4:]
    method.state = method.survey(reviews)
    steps = [method.examples([next(r for r in ordered if r.quads)]), method.examples(longest)]
    method.settings = replace(method.settings, epochs=2, batch_size=len(steps[1]))
    method.network = method.build().to(device())
    with patch.object(method, "epoch_examples", lambda _, epoch: steps[epoch]):
        train(method, steps[1], dev=())
    return {
        "method": name,
        "domain": domain,
        "word pieces": ", ".join(str(pieces[review.text]) for review in longest),
        "peak GiB": method.training.peak_gib,
        "CPU seconds": method.training.epoch_cpu_seconds[1],
        "device": f"{method.training.device}, {fast_dtype()}",
    }


@click.command(help=__doc__)
@click.option("--method", "names", type=click.Choice(METHODS), multiple=True, default=METHODS)
@click.option("--domain", "domains", type=click.Choice(domains.ENGLISH), multiple=True, default=DOMAINS)
def main(names: tuple[str, ...], domains: tuple[str, ...]) -> None:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        try:
            rows = [pool.submit(measure, name, domain).result() for name in names for domain in domains]
        except RoastError as error:
            raise click.ClickException(str(error)) from error
    click.echo(tabulate(rows, headers="keys", tablefmt="github", floatfmt=".1f"))
    sys.exit(any(row["peak GiB"] >= LIMIT_GIB for row in rows))


if __name__ == "__main__":
    main()
