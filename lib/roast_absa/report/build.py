"""Writes every table and figure, and the paper, from the census and the run records."""

from roast_absa.files import home
from roast_absa.report import exhibits, ledger, readme
from roast_absa.report.corpus import agreement, leakage, statistics
from roast_absa.report.paper import contents
from roast_absa.report.results import runtime, scores


def build() -> None:
    """Bring `tables/`, `figures/`, `build/paper.{html,pdf}` and the README's results up to date."""
    shown = [*exhibits.of_corpus(), *exhibits.of_results()]
    for exhibit in shown:
        exhibit.write()
    corpus_cells = [*agreement.cells(), *statistics.cells(), *leakage.cells()]
    ledger.write([*corpus_cells, *scores.cells(), *runtime.cells()])
    readme.write(corpus_cells)
    paper = contents.paper(corpus_cells, shown)
    paper.write_html(home() / "build" / "paper.html")
    paper.write_pdf(home() / "build" / "paper.pdf")
