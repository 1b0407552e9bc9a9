"""`roast predict`"""

import atexit
import gc
from pathlib import Path

import click


@click.command()
@click.argument("source", metavar="INPUT", type=click.Path(path_type=Path))
@click.option(
    "--out", required=True, type=click.Path(path_type=Path), help="A .csv, .tsv, .jsonl or .html file."
)
@click.option(
    "--model", metavar="DIR", type=Path, help="A model from `roast train`. [default: the shipped one]"
)
@click.option("--column", metavar="NAME", help="The column that holds the reviews, if that is not clear.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, if that is not clear.")
@click.option("--domain", help="Use only this domain's categories. [default: picked for each review]")
@click.option(
    "--min-score",
    metavar="P",
    type=click.FloatRange(0, 1),
    help="Keep the opinions with at least this score. [default: the model's own threshold]",
)
def command(
    source: Path,
    out: Path,
    model: Path | None,
    column: str | None,
    sheet: str | None,
    domain: str | None,
    min_score: float | None,
) -> None:
    """Extract the opinions from a file of reviews.

    INPUT is CSV, TSV, xlsx, JSONL, or text with one review a line. CSV output has a row per opinion beside
    the input's columns, JSONL a line per review, and HTML is a page to explore them in.
    """
    from roast_absa.analyst import predict_file

    # Importing torch makes a million objects that live to the end. Searching them for garbage again and
    # again, and once more at exit, would take over a quarter of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    summary = predict_file(
        source, out, model, column=column, worksheet=sheet, domain=domain, min_score=min_score, progress=True
    )
    click.echo(f"{summary}\nWrote {click.format_filename(out)}.")
