"""`roast predict`"""

import atexit
import gc
from pathlib import Path

import click

from roast_absa import sheets
from roast_absa.cli._tables import force_option, table_options


@click.command()
@click.argument("sources", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    help="A .csv, .tsv, .xlsx, .parquet, .jsonl or .html file, or - for JSONL on standard output.",
)
@click.option(
    "--model", metavar="DIR", type=Path, help="A model from `roast train`. [default: the shipped one]"
)
@click.option("--domain", help="Use only this domain's categories. [default: picked for each review]")
@click.option(
    "--min-score",
    metavar="P",
    type=click.FloatRange(0, 1),
    help="Keep the opinions with at least this score. [default: the model's own threshold]",
)
@force_option
@table_options
def command(
    sources: tuple[Path, ...],
    out: Path,
    model: Path | None,
    domain: str | None,
    min_score: float | None,
    force: bool,
    table: sheets.Options,
) -> None:
    """Extract the opinions from files of reviews.

    INPUT is CSV, TSV, xlsx, Parquet, JSON, JSONL or text with one review a line, also as .gz; - is standard
    input. A table as output has a row per opinion beside the input's columns, JSONL has a line per review,
    and HTML is a page to explore them in.
    """
    from roast_absa.analyst import predict_file

    # Importing torch makes a million objects that live to the end. Searching them for garbage again and
    # again, and once more at exit, would take over a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    summary = predict_file(
        sources, out, model, domain=domain, min_score=min_score, force=force, progress=True, **table
    )
    if out == sheets.STANDARD_STREAM:
        click.echo(summary, err=True)
    else:
        click.echo(f"{summary}\nWrote {click.format_filename(out)}.")
