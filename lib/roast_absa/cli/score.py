"""`roast score`"""

import json
from pathlib import Path

import click

from roast_absa.reviews import TASKS, Task

_SOURCE = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("gold", type=_SOURCE)
@click.argument("predicted", type=_SOURCE)
@click.option("--task", type=click.Choice(TASKS), help="What to compare. [default: all that GOLD has]")
@click.option("--train", type=_SOURCE, help="Also score the reviews that do not occur in this training data.")
@click.option("--against", type=_SOURCE, help="Test the difference from this baseline's predictions.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    gold: Path, predicted: Path, task: Task | None, train: Path | None, against: Path | None, as_json: bool
) -> None:
    """Score predictions by exact-match precision, recall and F1.

    Each file may be in any format that `roast convert` reads. Reviews are paired by their text, so order
    and ids may differ; a JSONL prediction without a text is paired by its id. Every gold review needs a
    prediction. An invalid one counts as wrong.
    """
    from roast_absa.scoring.from_files import evaluate_files

    evaluation = evaluate_files(gold, predicted, task, train, against)
    click.echo(json.dumps(evaluation.as_dict(), indent=2) if as_json else evaluation)
