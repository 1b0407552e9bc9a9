"""`roast reproduce`."""

import re
from pathlib import Path
from typing import Any

import click

from roast_absa.methods.gpu import DEVICES
from roast_absa.methods.recipes import PROFILES
from roast_absa.methods.registry import BUILT_IN
from roast_absa.reviews import TASKS


def _shard(context: click.Context, parameter: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (numbers := re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())):
        raise click.BadParameter(f"{text!r} is not two numbers such as 2/8.")
    return int(numbers[1]), int(numbers[2])


@click.command()
@click.option(
    "--profile",
    type=click.Choice(PROFILES),
    default="quick",
    show_default=True,
    help="quick: every notebook, on the sample (minutes). laptop: small backbones on the corpus (hours). "
    "paper: the paper's backbones, five seeds (GPU).",
)
@click.option(
    "--method",
    "methods",
    metavar="NAME",
    multiple=True,
    help=f"Only this method: {', '.join(BUILT_IN)}, or your own.",
)
@click.option("--task", "tasks", type=click.Choice(TASKS), multiple=True, help="Only this task.")
@click.option(
    "--domain", "domains", metavar="NAME", multiple=True, help="Only this domain, such as coursera."
)
@click.option(
    "--seed", "seeds", type=click.IntRange(0, 2**32 - 1), metavar="N", multiple=True, help="Only this seed."
)
@click.option(
    "--setting",
    "settings",
    metavar="NAME",
    multiple=True,
    help="A variant: aste2, aste2-train, resplit, joint, shipped, sampled or short. Combine with +.",
)
@click.option(
    "--shard",
    metavar="I/N",
    callback=_shard,
    help="Train only share I of N, counting from 1, as one job of an array does. Builds no tables.",
)
@click.option(
    "--device",
    type=click.Choice(DEVICES),
    help="auto takes a GPU if one works; cuda stops without one. Default: cuda for paper, otherwise auto.",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Runs at once on this machine; GPUs are dealt in turn. Default for real runs: one per device.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Send the runs to this Dask scheduler.")
@click.option(
    "--dry-run", is_flag=True, help="List the runs to do, with a time estimate, and change nothing."
)
@click.option(
    "--report/--no-report", default=True, help="Rebuild tables, paper and notebooks, or only train."
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Work in this folder instead of the checkout.",
)
def command(
    workers: int | None,
    scheduler: str | None,
    device: str | None,
    dry_run: bool,
    report: bool,
    out: Path | None,
    **filters: Any,
) -> None:
    """Regenerate the paper's tables and figures, training what is missing.

    The filters --method, --task, --domain, --seed and --setting may be repeated.
    """
    from roast_absa.reproduce import Selection, reproduce

    reproduce(
        Selection(**filters),
        workers=workers,
        scheduler=scheduler,
        device=device,
        dry_run=dry_run,
        report=report,
        out=out,
        say=click.echo,
    )
