"""`roast clean`"""

from functools import partial
from pathlib import Path

import click

from roast_absa import sheets
from roast_absa.cli._tables import force_option, table_options
from roast_absa.errors import RoastError

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("sources", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=_FILE,
    help="A .csv, .tsv, .xlsx, .parquet or .jsonl file, or - for JSONL on standard output.",
)
@click.option(
    "--drop", metavar="FLAG", multiple=True, help="Leave out: empty, copy, near-copy or code-switched."
)
@click.option("--skip", metavar="STEP", multiple=True, help="Do not run this step, such as emoji or phones.")
@click.option("--title", multiple=True, help="Remove this section title too.")
@click.option("--region", multiple=True, help="Country of local phone numbers. Default: IN, US and GB.")
@click.option("--split", is_flag=True, help="Add a 70/10/20 split that keeps copies on one side.")
@click.option("--seed", default=0, show_default=True, help="Of the split.")
@click.option(
    "--html", type=_FILE, help="Write a page of the changes. It shows the details that were removed."
)
@force_option
@table_options
def command(
    sources: tuple[Path, ...],
    out: Path,
    drop: tuple[str, ...],
    skip: tuple[str, ...],
    title: tuple[str, ...],
    region: tuple[str, ...],
    split: bool,
    seed: int,
    html: Path | None,
    force: bool,
    table: sheets.Options,
) -> None:
    """Clean raw reviews before labelling them.

    Removes HTML, links, contact details, emoji and section titles, repairs mojibake, and flags copies and
    mixed scripts. Every row and column is kept unless you ask otherwise. --drop, --skip, --title and
    --region may be repeated.
    """
    from roast_absa.corpus.cleaning import REGIONS, Cleaner
    from roast_absa.files import protect, refuse_overwrite
    from roast_absa.labelling import curation, curation_page

    curation.destination(out, force, sources)
    if html:
        for source in sources:
            refuse_overwrite(source, html)
        if html.resolve() == out.resolve():
            raise RoastError("--out and --html name the same file.")
        protect(html, force)
    reviews = curation.read(sources, cleaner=Cleaner(skip, title, region or REGIONS), **table)
    written = reviews.write(out, drop, split, seed, force)
    if html:
        curation_page.write_page(reviews, html)
    is_piped = out == sheets.STANDARD_STREAM
    say = partial(click.echo, err=is_piped)
    say(reviews.sheet.account)
    say(curation_page.steps_table(reviews).markdown())
    say("Flagged: " + ", ".join(f"{count:,} {flag}" for flag, count in reviews.flag_counts().items()))
    say(f"Wrote {written:,} of {len(reviews.entries):,} reviews to {'standard output' if is_piped else out}.")
