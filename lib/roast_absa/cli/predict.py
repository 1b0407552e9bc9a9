"""`roast predict`"""

from pathlib import Path

import click

from roast_absa import sheets
from roast_absa.cli._tables import force_option, model_options, table_options


@click.command()
@click.argument("sources", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    help="A .csv, .tsv, .xlsx, .parquet, .jsonl or .html file, or - for JSONL on standard output.",
)
@model_options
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
    and HTML is the page of `roast report`.
    """
    from roast_absa.analyst import predict_file

    summary = predict_file(
        sources, out, model, domain=domain, min_score=min_score, force=force, progress=True, **table
    )
    if out == sheets.STANDARD_STREAM:
        click.echo(summary, err=True)
    else:
        click.echo(f"{summary}\nWrote {click.format_filename(out)}.")
