"""Dev F1 after each epoch of a method's recipe, with any of its settings changed.

    python benchmarks/dev_curve.py bmrc aste coursera epochs=4 learning_rate=2e-4
    python benchmarks/dev_curve.py tas-bert-to tasd FOLDER options.negatives=6

The data is a domain of the corpus, or a folder with one file named *train* and one named *dev*. No test
file is read, and dev reviews that are also in train are left out. The rate's schedule spans all epochs, so
an early row is not what a shorter run would give. Thresholds that a method tunes after training stay untuned.
"""

import argparse
import json
import sys
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from tabulate import tabulate

from roast_absa import formats, methods
from roast_absa.corpus import release
from roast_absa.corpus.domains import DOMAINS, ENGLISH
from roast_absa.errors import RoastError, check_name
from roast_absa.methods.recipes import PROFILES, recipe
from roast_absa.methods.settings import Settings
from roast_absa.reviews import TASKS, Review, unseen


def changed(settings: Settings, change: str) -> Settings:
    """The settings after `name=value` or `options.name=value`. A value is JSON, or else plain text."""
    name, _, text = change.partition("=")
    value = text
    with suppress(ValueError):
        value = json.loads(text)
    values = asdict(settings)
    if name.startswith("options."):
        values["options"][name.removeprefix("options.")] = value
    else:
        check_name("setting", name, list(values))
        values[name] = value
    return Settings(**values)


def reviews(data: str, split: str) -> list[Review]:
    """One split of a domain or a folder."""
    if data in DOMAINS:
        return release.load(data, split)
    files = list(Path(data).glob(f"*{split}*"))
    if len(files) != 1:
        raise RoastError(f"{data} is neither a domain nor a folder with exactly one file named *{split}*.")
    return formats.read(files[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("method")
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("data", help="a domain or a folder")
    parser.add_argument("changes", nargs="*", metavar="name=value")
    parser.add_argument("--profile", choices=PROFILES, default="laptop")
    parser.add_argument("--save", type=Path, metavar="FOLDER", help="keep the model of the best epoch")
    given = parser.parse_intermixed_args()

    english = given.data in ENGLISH or given.data not in DOMAINS
    settings = recipe(given.method, given.profile, given.task, english=english)
    for change in given.changes:
        settings = changed(settings, change)
    train = reviews(given.data, "train")
    dev = unseen(reviews(given.data, "dev"), train)
    if not dev:
        raise RoastError(f"{given.data} has no dev review that is not also in train.")
    model = methods.create(replace(settings, checkpoint="dev")).fit(train, dev)

    log = model.training
    rows = zip(range(1, settings.epochs + 1), log.losses, log.dev_f1, log.epoch_cpu_seconds, strict=True)
    print(f"{settings}\n{log.device}; {len(train)} training reviews, {len(dev)} dev reviews\n")
    print(tabulate(rows, ["epoch", "loss", "dev F1", "CPU seconds"], "github", floatfmt=".2f"))
    if given.save:
        model.save(given.save, standalone=False)


if __name__ == "__main__":
    try:
        main()
    except RoastError as error:
        sys.exit(str(error))
