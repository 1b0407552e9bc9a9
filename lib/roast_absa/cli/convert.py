"""`roast convert`: labelled reviews from one format to another."""

from pathlib import Path

import click

from roast_absa import sheets
from roast_absa.cli._tables import force_option, table_options
from roast_absa.formats import asqp, lines
from roast_absa.formats.registry import FORMATS, UNLABELLED, WRITERS
from roast_absa.wording import counted


@click.command("convert")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.argument("destination", type=click.Path(path_type=Path))
@click.option(
    "--from",
    "source_format",
    type=click.Choice([*FORMATS, UNLABELLED], case_sensitive=False),
    help="The source's format. By default its content decides.",
)
@click.option(
    "--to",
    "destination_format",
    type=click.Choice(list(WRITERS), case_sensitive=False),
    help="The destination's format. By default .jsonl is jsonl, .txt is asqp and a folder is brat.",
)
@click.option(
    "--categories",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A file with one category a line, for BRAT's annotators to choose from.",
)
@click.option("--order", metavar="NAMES", help=f"An ASQP source's order. [default: {','.join(asqp.ORDER)}]")
@click.option(
    "--drafts",
    is_flag=True,
    help="The labels are a model's, to be corrected in BRAT. [default: if all have scores]",
)
@click.option(
    "--keep-unreached",
    is_flag=True,
    help="Annotators have read every review of a BRAT source, even the unchanged ones.",
)
@force_option
@table_options
def command(
    source: Path,
    destination: Path,
    source_format: str | None,
    destination_format: str | None,
    categories: Path | None,
    order: str | None,
    drafts: bool,
    keep_unreached: bool,
    force: bool,
    table: sheets.Options,
) -> None:
    """Convert reviews between JSONL, BRAT and benchmark formats.

    Says what the destination cannot hold. A BRAT destination must be a new or empty folder.
    """
    from roast_absa.labelling.conversion import convert

    done = convert(
        source,
        destination,
        source_format,
        destination_format,
        categories=[line.strip() for _, line in lines.numbered(categories)] if categories else (),
        order=order.lower().replace(",", " ").split() if order else None,
        drafts=drafts,
        keep_unreached=keep_unreached,
        force=force,
        **table,
    )
    quads = sum(len(review.quads) for review in done.reviews)
    click.echo(
        f"Read {counted(len(done.reviews), 'review')} with {counted(quads, 'quad')} ({done.source_format}). "
        f"Wrote {destination} ({done.destination_format})."
    )
    for note in done.notes:
        click.echo(f"- {note}", err=True)
