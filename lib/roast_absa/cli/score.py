"""`roast score`"""

import json
from pathlib import Path

import click

from roast_absa.reviews import TASKS, Task

_SOURCE = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("gold", type=_SOURCE, required=False)
@click.argument("predicted", type=_SOURCE, required=False)
@click.option("--task", type=click.Choice(TASKS), help="What to compare. [default: all that GOLD has]")
@click.option("--train", type=_SOURCE, help="Also score the reviews that do not occur in this training data.")
@click.option("--against", type=_SOURCE, help="Test the difference from this baseline's predictions.")
@click.option(
    "--benchmark",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Score each DOMAIN.jsonl or DOMAIN.txt in this folder on the corpus's official test set.",
)
@click.option("--force", is_flag=True, help="Replace the benchmark's tables even if they are read-only.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    gold: Path | None,
    predicted: Path | None,
    task: Task | None,
    train: Path | None,
    against: Path | None,
    benchmark: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Score predictions by exact-match precision, recall and F1.

    Each file may be in any format that `roast convert` reads. Reviews are paired by their text, so order
    and ids may differ; a JSONL prediction without a text is paired by its id. Every gold review needs a
    prediction. An invalid one counts as wrong.
    """
    if benchmark and not (gold or train or against):
        _benchmark(benchmark, task, force, as_json)
    elif gold and predicted and not benchmark:
        from roast_absa.scoring.from_files import evaluate_files

        evaluation = evaluate_files(gold, predicted, task, train, against)
        click.echo(json.dumps(evaluation.as_dict(), indent=2) if as_json else evaluation)
    else:
        raise click.UsageError("Give GOLD and PREDICTED, or --benchmark FOLDER without --train or --against.")


def _benchmark(folder: Path, task: Task | None, force: bool, as_json: bool) -> None:
    from roast_absa.report import benchmark

    result = benchmark.score(folder, task)
    click.echo(json.dumps(result.as_dict(), indent=2) if as_json else result.table().markdown())
    click.echo(f"Wrote the row to {' and '.join(map(str, result.write(force)))}.", err=as_json)
