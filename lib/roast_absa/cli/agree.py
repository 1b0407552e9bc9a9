"""`roast agree`"""

import json
from pathlib import Path

import click

from roast_absa.errors import RoastError
from roast_absa.reviews import Review


@click.command()
@click.argument("labels", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--html", type=click.Path(dir_okay=False, path_type=Path), help="Write the disagreements side by side."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option(
    "--draw", type=click.Path(path_type=Path), help="Write 10 in every 50 of one annotator's reviews here."
)
@click.option(
    "--spot-check", is_flag=True, help="Given the annotator's labels and the checked draw, judge each 50."
)
@click.option("--seed", default=0, show_default=True, help="Of the intervals and the draw.")
@click.option("--force", is_flag=True, help="Replace an --html file that holds labels or is read-only.")
def command(
    labels: tuple[Path, ...],
    html: Path | None,
    as_json: bool,
    draw: Path | None,
    spot_check: bool,
    seed: int,
    force: bool,
) -> None:
    """Measure agreement between annotators, as in Table 1.

    Each of LABELS is one annotator's file or BRAT folder, in any format that `roast convert` reads. Reviews
    are paired by their text; one that only a single annotator has is reported and not scored. So is
    one that an annotator has not reached in BRAT.
    """
    if sum([bool(draw), spot_check, bool(html or as_json)]) > 1:
        raise click.UsageError("--draw and --spot-check each take no other option but --seed.")
    if len({path.resolve() for path in labels}) < len(labels):
        raise click.UsageError("The same labels are given twice.")
    if draw:
        _draw(labels, draw, seed)
    elif spot_check:
        _spot_check(labels, seed)
    else:
        _agree(labels, html, as_json, seed, force)


def _read(path: Path) -> list[Review]:
    from roast_absa import formats

    return formats.read(path, say=lambda note: click.echo(f"- {note}", err=True))


def _agree(labels: tuple[Path, ...], html: Path | None, as_json: bool, seed: int, force: bool) -> None:
    from roast_absa.labelling import agreement_page, conversion
    from roast_absa.scoring.agreement import measure

    if html:
        conversion.check_destination(labels, html, force)
    names = [path.resolve().stem for path in labels]
    if len(set(names)) < len(names):
        names = [str(path) for path in labels]
    agreement = measure(dict(zip(names, map(_read, labels), strict=True)), seed)
    disputes = agreement_page.disputes(agreement)
    if html:
        agreement_page.write_page(agreement, disputes, html)
    if as_json:
        click.echo(
            json.dumps(agreement.as_dict() | {"disagreements": agreement_page.kinds(disputes)}, indent=2)
        )
    else:
        click.echo(
            agreement_page.annotators_table(agreement).markdown()
            + "\n"
            + agreement_page.kinds_table(disputes).markdown(),
            nl=False,
        )


def _draw(labels: tuple[Path, ...], destination: Path, seed: int) -> None:
    from roast_absa import formats
    from roast_absa.labelling import spot_check

    if len(labels) != 1:
        raise click.UsageError("--draw takes one annotator's labels.")
    if destination.exists():
        raise RoastError(f"{destination} exists, and may hold a checker's work. Choose another name.")
    reviews = _read(labels[0])
    drawn = [review for block in spot_check.draw(reviews, seed) for review in block.drawn]
    for loss in formats.write(drawn, destination):
        click.echo(loss, err=True)
    click.echo(f"Wrote {len(drawn):,} of {len(reviews):,} reviews to {destination}, to be corrected there.")


def _spot_check(labels: tuple[Path, ...], seed: int) -> None:
    from roast_absa.formats import brat, registry
    from roast_absa.labelling import spot_check

    if len(labels) != 2:
        raise click.UsageError("--spot-check takes the annotator's labels, then the checked draw.")
    reviews, drawn = _read(labels[0]), labels[1]
    # A checker leaves a review as it is to approve it, and may delete all of its labels.
    in_brat = registry.source_format(drawn) == "brat"
    checked = brat.read_folder(drawn, keep_unreached=True).reviews if in_brat else _read(drawn)
    click.echo(
        spot_check.table(spot_check.judge(spot_check.draw(reviews, seed), checked)).markdown(), nl=False
    )
