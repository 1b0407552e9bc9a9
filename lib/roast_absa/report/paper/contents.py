"""Fills the paper's text, `templates/text.jinja`, with what the census and the records show."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from roast_absa.corpus import sample
from roast_absa.display import pages
from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.report.cells import Cell
from roast_absa.report.paper import findings, headlines, summary
from roast_absa.report.paper.document import Document
from roast_absa.report.results import evidence, naming
from roast_absa.reviews import Review
from roast_absa.wording import counted


def paper(corpus_cells: Sequence[Cell], exhibits: Sequence[Table | Plot]) -> Document:
    """The whole text, with the exhibits that it names in their places."""
    document, example, recorded = Document(), sample.load("phones_eng")[0], evidence.current()
    tables = {table.name: table for table in [*exhibits, _quads_table(example)] if isinstance(table, Table)}
    plots = {plot.name: plot for plot in exhibits if isinstance(plot, Plot)}

    def paragraph(caller: Callable[[], str]) -> str:
        document.paragraph(" ".join(caller().split()))
        return ""

    pages.render(
        "report/paper/templates/text.jinja",
        paper=document,
        paragraph=paragraph,
        table=lambda name: document.table(tables[name]),
        figure=lambda name: document.figure(plots[name]),
        see=partial(document.mention, "table"),
        see_figure=partial(document.mention, "figure"),
        verdicts=summary.on_corpus(corpus_cells) + summary.on_scores() + summary.on_runtime(),
        findings=findings,
        facts=headlines.facts(corpus_cells),
        runs=len({trial.record.run for trial in recorded.trials}),
        stale=len(recorded.stale),
        example=example,
        naming=naming,
        counted=counted,
    )
    return document


def _quads_table(review: Review) -> Table:
    rows = [
        [target or "(implicit)", category, opinion or "(implicit)", polarity]
        for target, category, opinion, polarity in (quad.key() for quad in review.quads)
    ]
    frame = pd.DataFrame(rows, columns=["Target", "Category", "Opinion", "Polarity"])
    return Table("example", "The quads of that review", frame)
