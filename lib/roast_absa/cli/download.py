"""`roast download`"""

import click


@click.command()
@click.option("--mirror", metavar="URL", help="Fetch from this server, laid out as GitHub's raw files are.")
def command(mirror: str | None) -> None:
    """Fetch the ROAST, OATS and DMASTE corpora and check their hashes.

    Files go to the folder named by ROAST_DATA, or else to data/downloads in a checkout and to your cache
    folder otherwise. Run it again to resume: files that are already right are not fetched.
    """
    from roast_absa.corpus.download import ORIGIN, download

    click.echo(download(mirror or ORIGIN))
