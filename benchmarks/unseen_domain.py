"""How well a model's targets, opinions and polarities carry over to a domain it has not seen.

    python benchmarks/unseen_domain.py LABELLED...

LABELLED is any file that `roast convert` reads, such as `test.txt` of ASQP Rest16. Phrases must match
exactly, so other labelling conventions count as errors. Categories are left out: they belong to a domain.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

from tabulate import tabulate

from roast_absa import formats, scoring
from roast_absa.analyst import load
from roast_absa.reviews import Review

#: Positions in a key of (target, category, opinion, polarity).
PARTS = {"target": (0,), "opinion": (2,), "pair": (0, 2), "triplet": (0, 2, 3)}


def projected(review: Review, parts: Sequence[int]) -> set[tuple[str | None, ...]]:
    """These parts of each quad, unless all are implicit."""
    return {tuple(key[part] for part in parts) for key in review.keys("aste")} - {(None,) * len(parts)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labelled", type=Path, nargs="+")
    parser.add_argument("--model")
    options = parser.parse_args()

    extractor, rows = load(options.model), []
    for path in options.labelled:
        gold = formats.read(path)
        pairs = list(zip(gold, extractor([review.text for review in gold]), strict=True))
        scores = {
            name: scoring.total(
                [scoring.Score.of(projected(g, parts), projected(p, parts)) for g, p in pairs]
            )
            for name, parts in PARTS.items()
        }
        polarity = 100 * scores["triplet"].hits / max(1, scores["pair"].hits)
        rows.append((Path(*path.parts[-2:]), len(gold), *(score.f1 for score in scores.values()), polarity))
    headers = ["data", "reviews", *(f"{name} F1" for name in PARTS), "% right polarity, of right pairs"]
    print(tabulate(rows, headers, "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
