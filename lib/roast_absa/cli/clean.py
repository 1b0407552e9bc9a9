"""`roast clean`"""

from pathlib import Path

import click

from roast_absa.errors import RoastError

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("source", metavar="INPUT", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--out", required=True, type=_FILE, help="A .csv, .tsv or .jsonl file.")
@click.option("--column", help="The column of reviews, if it is not found by itself.")
@click.option("--sheet", help="The sheet of an .xlsx file.")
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
def command(
    source: Path,
    out: Path,
    column: str | None,
    sheet: str | None,
    drop: tuple[str, ...],
    skip: tuple[str, ...],
    title: tuple[str, ...],
    region: tuple[str, ...],
    split: bool,
    seed: int,
    html: Path | None,
) -> None:
    """Clean raw reviews before labelling them.

    Removes HTML, links, contact details, emoji and section titles, repairs mojibake, and flags copies and
    mixed scripts. Every row and column is kept unless you ask otherwise. --drop, --skip, --title and
    --region may be repeated.
    """
    from roast_absa.corpus.cleaning import REGIONS, Cleaner
    from roast_absa.files import refuse_overwrite
    from roast_absa.labelling import curation, curation_page

    curation.check_destination(source, out)
    if html:
        refuse_overwrite(source, html)
        if html.resolve() == out.resolve():
            raise RoastError("--out and --html name the same file.")
    reviews = curation.read(source, column, sheet, Cleaner(skip, title, region or REGIONS))
    written = reviews.write(out, drop, split, seed)
    if html:
        curation_page.write_page(reviews, html)
    click.echo(curation_page.steps_table(reviews).markdown())
    click.echo("Flagged: " + ", ".join(f"{count:,} {flag}" for flag, count in reviews.flag_counts().items()))
    click.echo(f"Wrote {written:,} of {len(reviews.entries):,} reviews to {out}.")
