"""Where Telugu ASTE loses F1: in the labels of the setting `aste2-train`, and in the model that learns them.

    python benchmarks/telugu_gap.py                   # trains SpanPair's laptop recipe
    python benchmarks/telugu_gap.py --model FOLDER    # takes a saved model

Everything is scored against the usual gold of the dev reviews. No test review is scored.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tabulate import tabulate

from roast_absa import methods
from roast_absa.corpus import release, word_labels
from roast_absa.experiments import Run, data
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span, identity
from roast_absa.scoring import Score, overlap, score

RUN = Run("span-pair", "aste", "movies_telugu", "laptop", setting="aste2-train")


def changed(reviews: list[Review], change: Callable[[Quad], Quad]) -> list[Review]:
    """The reviews with each quad changed."""
    return [replace(review, quads=tuple(map(change, review.quads))) for review in reviews]


def single_spaced(quad: Quad) -> Quad:
    """The two views space their texts differently, which is no fault of a label."""
    target, opinion = (x and Span(" ".join(x.text.split())) for x in (quad.target, quad.opinion))
    return replace(quad, target=target, opinion=opinion)


def label_scores(dev: list[Review]) -> dict[str, Score]:
    """How well the `aste2` labels of the dev reviews agree with their usual gold."""
    view = {identity(x.text): x for split in release.SPLITS for x in release.load(RUN.domain, split, "aste2")}

    def agreement(prepare: Callable[[Review], Review]) -> Score:
        labelled = [replace(review, quads=prepare(view[identity(review.text)]).quads) for review in dev]
        return score(changed(dev, single_spaced), changed(labelled, single_spaced), "aste")

    return {"Labels as released": agreement(lambda x: x), "Labels trimmed": agreement(word_labels.trim)}


def model_scores(dev: list[Review], predicted: list[Review]) -> dict[str, Score]:
    """The predictions under exact match, and with one demand after another dropped."""

    def alone(dropped: str) -> Score:
        def drop(quad: Quad) -> Quad:
            return replace(quad, polarity="neutral", **{dropped: None})

        return score(changed(dev, drop), changed(predicted, drop), "aste")

    return {
        "Model, exact triplets": score(dev, predicted, "aste"),
        "Model, overlapping triplets": overlap.score([locate(x) for x in dev], predicted, "aste"),
        "Model, exact targets alone": alone("opinion"),
        "Model, exact opinions alone": alone("target"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--model", type=Path, metavar="FOLDER")
    folder = parser.parse_args().model

    reviews = data.load(RUN)
    model = methods.load(folder) if folder else methods.create(RUN.recipe()).fit(reviews.train, reviews.dev)
    scores = label_scores(reviews.dev) | model_scores(reviews.dev, model.predict(reviews.dev, "aste"))
    rows = [(name, x.precision, x.recall, x.f1) for name, x in scores.items()]
    print(tabulate(rows, ["", "Precision", "Recall", "F1"], "github", floatfmt=".1f"))


if __name__ == "__main__":
    main()
