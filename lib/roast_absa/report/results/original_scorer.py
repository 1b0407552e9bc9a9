"""What GAS and Paraphrase would score under the scorer that came with their code."""

from statistics import fmean

from roast_absa.display.table import Table
from roast_absa.methods.generative.original_scorer import rescore
from roast_absa.report.results import evidence, layout
from roast_absa.report.results.evidence import Series

_STEPS = tuple(rescore([]))


def series() -> list[Series]:
    """The chosen series whose records hold the counts that the emulation needs."""
    generative = (each for each in evidence.chosen() if each.run.spec.has_original_scorer)
    return [each for each in generative if all(trial.evaluation.diagnostics for trial in each.trials)]


def steps(of: Series) -> list[float]:
    """Mean F1 as one quirk after another is added; the last is the original scorer's."""
    rescored = [rescore(trial.evaluation.diagnostics) for trial in of.trials]
    return [fmean(scores[step].f1 for scores in rescored) for step in _STEPS]


def gain(of: Series) -> float:
    """The original scorer's F1 minus ours."""
    return steps(of)[-1] - of.f1


def table() -> Table:
    return layout.per_series(
        "original_scorer",
        "F1 of the same outputs under the original scorer, adding one of its quirks at a time",
        ["Our scorer", *(step.capitalize() for step in _STEPS), "Gain"],
        series(),
        lambda of: [of.f1, *steps(of), f"{gain(of):+.2f}"],
        (
            "Our scorer compares sets of tuples with the file's gold, after outputs are aligned to the "
            "review. Gain: the original scorer's F1 minus ours.",
            "This emulates the original scorer on our models, which were trained on uncut targets. A model "
            "trained on cut targets may gain more or less.",
        ),
    )
