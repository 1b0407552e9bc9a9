"""How well the shipped models do on reviews of any business, beside what was aimed for.

    python benchmarks/general_model.py [--model FOLDER] [--half choose] [PART...]

The parts are dev, languages, written, dmaste, corpus and behaviour. The first two read `general_dev/` and
`languages/` in the folder ROAST_MORE, and are left out without it. Settings are chosen on one half of
`general_dev/` and on the dev files of `languages/`; the other half and the test files are reported.
People labelled languages, dmaste and corpus; the rest is model-labelled.
"""

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tabulate import tabulate

from roast_absa import formats, methods, scoring
from roast_absa.analyst import Extractor, load
from roast_absa.corpus import dmaste, domains, release
from roast_absa.general import labels, material
from roast_absa.positions import locate
from roast_absa.report.results.calibration import expected_error
from roast_absa.reviews import Review, Task
from roast_absa.scoring import overlap

#: What was measured, its value, and the aim.
Row = tuple[str, str, str]
#: A case with so many opinions passes at this F1. Any other must be wholly right.
MANY, MANY_F1 = 20, 90


def dev(extractor: Extractor, more: Path, half: int) -> Iterator[Row]:
    files = {name: file[half::2] for name, file in labels.read_folder(more / "general_dev").items()}
    found = {name: list(extractor([review.text for review in file])) for name, file in files.items()}
    gold, predicted = ([review for file in side.values() for review in file] for side in (files, found))
    total = overlap.score(gold, predicted, "aste")
    yield f"General dev, {len(gold)} reviews: overlap F1", f"{total.f1:.1f}", "70"
    yield "… recall", f"{total.recall:.1f}", "68"
    yield "… precision", f"{total.precision:.1f}", ""
    yield "… exact F1", f"{scoring.score(gold, predicted, 'aste').f1:.1f}", ""
    pairs = [
        pair
        for wanted, given in zip(gold, predicted, strict=True)
        for quads in [sorted(given.quads, key=lambda quad: -(quad.score or 0))]
        for pair in zip(quads, overlap.partners(wanted, quads, "aste"), strict=True)
    ]
    right = [quad.category == partner.category for quad, partner in pairs if partner]
    yield "… category right, among the opinions found", f"{100 * np.mean(right):.1f}%", "78%"
    error = expected_error([(quad.score or 0, partner is not None) for quad, partner in pairs])
    yield "… calibration error", f"{error:.3f}", "0.05"
    for name, file in files.items():
        yield f"… overlap F1 on {name}", f"{overlap.score(file, found[name], 'aste').f1:.1f}", ""


def languages(extractor: Extractor, more: Path, half: int) -> Iterator[Row]:
    files = {"Czech": ("czech_acos/asqp", "dev", "60"), "Polish": ("polish_aste/hotels", "valid", "52")}
    for name, (folder, dev_split, aim) in files.items():
        file = formats.read(more / "languages" / folder / f"{'test' if half else dev_split}.txt")
        # The Polish lines have two empty fields after the text, and the Czech labels have no offsets.
        gold = [locate(replace(review, text=review.text.partition(" ####")[0])) for review in file]
        found = list(extractor([review.text for review in gold]))
        yield f"{name}: overlap F1", f"{overlap.score(gold, found, 'aste').f1:.1f}", aim
        yield "… reviews flagged", f"{100 * np.mean([bool(result.flag) for result in found]):.1f}%", ""


def written(_: Extractor) -> Iterator[Row]:
    """These reviews calibrated the multilingual model's scores, but did not train it."""
    model, held, scores = methods.load(methods.MULTILINGUAL), material.multilingual()[1], {}
    for code in sorted(path.stem for path in labels.LANGUAGES.iterdir()):
        gold = [review for review in held if review.id.rpartition("-")[0] == code]
        scores[f"… {code}, {len(gold)} reviews"] = overlap.score(gold, model.predict(gold), "aste")
    yield "Model-written in other languages: overlap F1", f"{scoring.total(scores.values()).f1:.1f}", ""
    yield from ((name, f"{score.f1:.0f}", "") for name, score in scores.items())


def unseen_products(extractor: Extractor) -> Iterator[Row]:
    files = [dmaste.load(domain, "test") for domain in dmaste.UNSEEN_DOMAINS]
    found = [extractor.method.predict(file, "aste") for file in files]
    yield from exact("DMASTE's five unseen domains, in its style", "49", files, found, "aste")


def corpus(extractor: Extractor) -> Iterator[Row]:
    files = [release.load(domain, "test") for domain in domains.ENGLISH]
    found = [list(extractor(file, file[0].domain)) for file in files]
    yield from exact("ROAST's quads, with --domain", "40", files, found, "roast")


def exact(
    name: str, aim: str, files: Sequence[Sequence[Review]], found: Sequence[Sequence[Review]], task: Task
) -> Iterator[Row]:
    scores, errors = [], []
    for gold, predicted in zip(files, found, strict=True):
        scores.append(scoring.score(gold, predicted, task).f1)
        pairs = zip(gold, predicted, strict=True)
        errors.append(
            expected_error([(q.score or 0, q.key(task) in g.keys(task)) for g, p in pairs for q in p.quads])
        )
    yield f"{name}: mean exact F1", f"{np.mean(scores):.1f}", aim
    yield "… calibration error, least and most", f"{min(errors):.3f}, {max(errors):.3f}", "0.05"


def behaviour(extractor: Extractor) -> Iterator[Row]:
    """A case passes if each opinion is found, by overlap, and none is added."""
    passed, verdicts = {}, []
    for name, cases in labels.read_folder(labels.BEHAVIOUR).items():
        found = list(zip(cases, extractor([case.text for case in cases]), strict=True))
        scores = [overlap.score([case], [result], "aste") for case, result in found]
        passed[name] = [
            s.f1 >= MANY_F1 if s.gold >= MANY else s.hits == s.gold == s.predicted for s in scores
        ]
        verdicts += [
            {q.polarity for q in case.quads} == {q.polarity for q in result.quads} for case, result in found
        ]
        if (total := scoring.total(scores)).gold >= MANY * len(cases):
            yield "Reviews of 50 opinions: recall", f"{total.recall:.1f}", ""
    every = [outcome for outcomes in passed.values() for outcome in outcomes]
    yield f"Behaviour suite, {len(every)} cases: passed", f"{100 * np.mean(every):.1f}%", "90%"
    yield "… with the right polarities, whatever the phrases", f"{100 * np.mean(verdicts):.1f}%", ""
    for name, outcomes in passed.items():
        yield f"… {name.replace('_', ' ')}", f"{sum(outcomes)} of {len(outcomes)}", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--model")
    parser.add_argument("--half", choices=("choose", "report"), default="report")
    options = parser.parse_args()

    parts: dict[str, Callable[[Extractor], Iterator[Row]]] = {}
    if more := os.environ.get("ROAST_MORE"):
        half = int(options.half == "report")
        parts["dev"] = lambda extractor: dev(extractor, Path(more), half)
        parts["languages"] = lambda extractor: languages(extractor, Path(more), half)
    parts |= {"written": written, "dmaste": unseen_products, "corpus": corpus, "behaviour": behaviour}
    if unknown := set(options.parts) - set(parts):
        parser.error(f"cannot run {', '.join(sorted(unknown))}; choose from {', '.join(parts)}")
    extractor = load(options.model)
    rows = [row for name in options.parts or parts for row in parts[name](extractor)]
    print(tabulate(rows, ["", "Measured", "Aim"], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
