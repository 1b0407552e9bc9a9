"""`roast train`"""

from pathlib import Path
from typing import Any

import click

from roast_absa.cli._tables import table_options
from roast_absa.methods.registry import BUILT_IN, DEFAULT


@click.command()
@click.argument("labelled", metavar="TRAIN", type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, metavar="DIR", type=Path, help="A new folder, or an earlier model's.")
@click.option(
    "--dev",
    type=click.Path(exists=True, path_type=Path),
    help="Labelled reviews to tune and score on. [default: held out from TRAIN]",
)
@click.option("--from", "format", metavar="FORMAT", help="As in `roast convert`. [default: inferred]")
@click.option(
    "--method",
    metavar="NAME",
    default=DEFAULT.name,
    show_default=True,
    help=f"One of {', '.join(BUILT_IN)}, or your own.",
)
@click.option("--backbone", metavar="NAME", help="A Hugging Face model or folder. [default: suits the data]")
@click.option(
    "--init",
    metavar="DIR|shipped|none",
    help="A trained model to start from; `none` starts from the backbone. [default: suits the data]",
)
@click.option("--epochs", type=click.IntRange(min=1), help="[default: more for fewer reviews]")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@table_options
def command(labelled: Path, out: Path, table: Any, **options: Any) -> None:
    """Train a model on your own labels and categories.

    TRAIN is a table from `roast predict` that you have corrected, or any labels that `roast convert` reads.
    Use the model with `roast predict --model DIR`.
    """
    from roast_absa.analyst import train

    trained = train(labelled, out, say=click.echo, **table, **options)
    click.echo(f"{trained}\nSaved the model in {click.format_filename(out)}.")
