"""The README's section of results, which is written from the census and the run records."""

import re
from collections.abc import Sequence

from roast_absa.corpus import domains
from roast_absa.display import pages
from roast_absa.files import home, write_text
from roast_absa.report.cells import Cell, published_value
from roast_absa.report.paper import headlines
from roast_absa.report.results import evidence, original_scorer, scores
from roast_absa.wording import counted

_SECTION = re.compile(r"(?<=^<!-- results: generated -->\n).*?(?=^<!-- results: end -->$)", re.M | re.S)


def updated(readme: str, corpus_cells: Sequence[Cell]) -> str:
    """The text, with today's figures between its two markers."""
    best, _ = scores.best_published_mean("8")
    records = [trial.record for trial in evidence.current().trials]
    section = pages.render(
        "report/templates/readme.jinja",
        facts=headlines.facts(corpus_cells),
        published={domains.LABELS[domain]: published_value("8", best, domain) for domain in domains.ENGLISH},
        on_gpu=any(record.on_gpu or record.training.on_gpu for record in records),
        labels=domains.LABELS,
        gain=original_scorer.gain,
        counted=counted,
    )
    return _SECTION.sub(lambda _: str(section), readme)


def write(corpus_cells: Sequence[Cell]) -> None:
    """A folder of results has no README, or the user's own, which has no markers and is left alone."""
    path = home() / "README.md"
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    if _SECTION.search(text):
        write_text(path, updated(text, corpus_cells))
