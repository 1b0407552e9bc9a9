"""The options that every command takes for a table, a model, and a file that it writes."""

import atexit
import gc
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

_TABLE = {
    "column": click.option(
        "--column", metavar="NAME", multiple=True, help="A column that holds reviews. Repeat it for several."
    ),
    "worksheet": click.option(
        "--sheet", "worksheet", metavar="NAME", multiple=True, help="A sheet to read. Repeat it for several."
    ),
    "header": click.option(
        "--header", metavar="LINE", type=click.IntRange(0), help="The line that holds the column names."
    ),
    "no_header": click.option("--no-header", is_flag=True, help="Every row is a review."),
    "separator": click.option(
        "--separator", metavar="CHAR", help="What separates cells: a character, tab, or none for one column."
    ),
    "quotes": click.option(
        "--quotes/--no-quotes", default=None, help="Whether quotation marks enclose cells, or are only text."
    ),
    "encoding": click.option("--encoding", metavar="NAME", help="That of a text file, such as cp1252."),
}

force_option = click.option("--force", is_flag=True, help="Replace a file that holds labels or is read-only.")


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a command that runs a model: `model`, `domain` and `min_score`."""

    @click.option(
        "--model", metavar="DIR", type=Path, help="A model from `roast train`. [default: the shipped ones]"
    )
    @click.option(
        "--domain", help="Use this domain's categories, such as hotels. [default: the general ones]"
    )
    @click.option(
        "--min-score",
        metavar="P",
        type=click.FloatRange(0, 1),
        help="Keep the opinions with at least this score. [default: the model's own threshold]",
    )
    @wraps(command)
    def prepared(**arguments: Any) -> None:
        # Importing torch makes a million objects that live to the end. Searching them for garbage again and
        # again, and once more at exit, would take over a quarter of a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
        command(**arguments)

    return prepared


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how a table is laid out. Those given reach the command as `table`."""

    @wraps(command)
    def gathered(**arguments: Any) -> None:
        table = {name: value for name in _TABLE if (value := arguments.pop(name)) not in (None, ())}
        if table.pop("no_header", False) and table.setdefault("header", 0):
            raise click.UsageError("Give either --header or --no-header.")
        command(table=table, **arguments)

    decorated: Callable[..., None] = gathered
    for option in reversed(_TABLE.values()):
        decorated = option(decorated)
    return decorated
