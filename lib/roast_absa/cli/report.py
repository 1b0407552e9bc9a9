"""`roast report`"""

from pathlib import Path
from typing import Any

import click

from roast_absa import sheets
from roast_absa.cli._tables import force_option, model_options, table_options
from roast_absa.errors import RoastError


@click.command()
@click.argument("sources", metavar="INPUT...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    "outs",
    required=True,
    multiple=True,
    type=click.Path(path_type=Path),
    help="A page (.html) or a workbook (.xlsx). Repeat it for both.",
)
@click.option("--rating", metavar="COL", help="The column of ratings, or none. [default: found by name]")
@click.option("--date", metavar="COL", help="The column of dates, or none. [default: found by name]")
@click.option("--by", metavar="COL", help="Compare the groups in this column, such as products.")
@click.option(
    "--themes",
    metavar="FILE",
    type=Path,
    help="Use these themes: a table with the columns theme and examples.",
)
@click.option(
    "--date-order",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 03/04/2025, if no date in the column shows it.",
)
@click.option(
    "--period",
    type=click.Choice(["week", "month", "quarter", "year"]),
    help="The period of the trends. [default: one that suits the dates]",
)
@model_options
@force_option
@table_options
def command(
    sources: tuple[Path, ...],
    outs: tuple[Path, ...],
    themes: Path | None,
    force: bool,
    table: sheets.Options,
    **options: Any,
) -> None:
    """Report what customers complain about, whether it is growing, and what it costs.

    INPUT holds reviews, in any form that `roast predict` reads, or is what `roast predict` wrote, which is
    not predicted again. The themes that the report finds are written beside it, to edit and give to --themes.
    """
    from roast_absa.analyst.report import analysis, build, theme_files

    destinations = [sheets.Destination(out, "report", force) for out in outs]
    for to in destinations:
        if to.path == sheets.STANDARD_STREAM:
            raise RoastError("A report cannot go to standard output. Name a .html or .xlsx file.")
        to.check(analysis.WRITERS, [*sources, *filter(None, [themes])])
    report = build(sources, themes=themes, progress=True, **options, **table)
    click.echo(f"{report.account}\n{report}\n")
    for to in destinations:
        report.write(to)
        click.echo(f"Wrote {click.format_filename(to.path)}.")
    if themes is None and report.definitions:
        kept = theme_files.keep(report.definitions, outs[0])
        click.echo(f"Its themes are in {click.format_filename(kept)}, to edit and reuse with --themes.")
