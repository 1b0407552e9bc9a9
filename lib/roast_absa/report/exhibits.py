"""The one list of the tables and figures. Each is written to a file, and the paper shows it by its name."""

from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.report.corpus import agreement, figures, inventory, leakage, statistics
from roast_absa.report.results import (
    calibration,
    errors,
    original_scorer,
    overview,
    runtime,
    scores,
    transfer,
    uncertainty,
)


def of_corpus() -> list[Table | Plot]:
    """Those that come from the census."""
    return [
        agreement.table(),
        agreement.repeats_table(),
        *map(statistics.table, statistics.NUMBERS),
        leakage.table(),
        inventory.files(),
        inventory.faults(),
        inventory.shape(),
        inventory.polarities(),
        figures.lengths(),
        figures.opinions(),
        figures.categories(),
        figures.implicit(),
    ]


def of_results() -> list[Table | Plot]:
    """Those that come from the run records."""
    return [
        *map(scores.table, scores.NUMBERS),
        uncertainty.scores_table(),
        uncertainty.paired_table(),
        *uncertainty.dataset_tables(),
        runtime.table(),
        runtime.cost_table(),
        overview.headline_plot(),
        overview.score_plot(),
        overview.cost_plot(),
        transfer.domain_table(),
        transfer.language_table(),
        transfer.plot(),
        errors.element_table(),
        errors.length_table(),
        errors.implicit_table(),
        errors.inexpressible_table(),
        errors.plot(),
        original_scorer.table(),
        calibration.table(),
        calibration.plot(),
    ]
