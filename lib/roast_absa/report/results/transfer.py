"""SpanPair trained on one domain and tested on the others, which the paper leaves to future work."""

from itertools import permutations

import pandas as pd

from roast_absa.corpus.domains import DOMAINS, ENGLISH, LABELS
from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.experiments import data
from roast_absa.report.results import evidence, layout, naming
from roast_absa.report.results.drawing import draw_transfer
from roast_absa.report.results.evidence import Series

LEAKS = "§"
_NOTES = (
    "The task is ASTE, as the domains share no set of categories. Thresholds come from the training domain.",
    "Square brackets: the model was trained on this domain. With several seeds, a cell is mean ± deviation.",
)
_LEAK_NOTE = (
    f"{LEAKS}: most Hindi reviews are translations of the English phone reviews, so the model has met part "
    "of this test set in the other language. The figure overstates transfer."
)


def rows() -> list[list[Series]]:
    """For each trained SpanPair, its ASTE series in every domain that it was tested on."""
    triplets = (s for s in evidence.current().series if s.ours and s.task == "aste")
    by_run = evidence.grouped(triplets, lambda series: series.run)
    own = (s for s in evidence.chosen() if s.run in by_run and s.task == "aste" and s.official)
    runs = sorted(dict.fromkeys(series.run for series in own), key=lambda run: not run.english)
    return [by_run[run] for run in runs]


def leaks(series: Series) -> bool:
    """Whether the test reviews are translations of the training reviews, or the reverse."""
    return series.first.evaluation.transfer and any(
        DOMAINS[one].translated_from == other
        for trained in data.own_domains(series.run)
        for one, other in permutations((trained, series.domain))
    )


def domain_table() -> Table:
    return _matrix("transfer_domains", "Transfer between English domains (SpanPair, ASTE F1)", english=True)


def language_table() -> Table:
    """Only the multilingual encoders of Hindi and Telugu can read the other languages."""
    return _matrix("transfer_languages", "Transfer between languages (SpanPair, ASTE F1)", english=False)


def plot() -> Plot:
    found = [
        (source(series), LABELS[series.domain], series.f1, _framed(series, f"{series.f1:.1f}"))
        for row in rows()
        for series in row
    ]
    frame = pd.DataFrame(found, columns=["Trained on", "Tested on", "F1", "Text"])
    caption = (
        f"ASTE F1 of SpanPair across domains. Brackets: trained there; {LEAKS}: leaks through translation"
    )
    return layout.series_plot("transfer", caption, frame, draw_transfer, 1.1 + 0.36 * len(rows()))


def source(series: Series) -> str:
    """What it was trained on."""
    return naming.with_data(LABELS[series.run.domain], series.data) + series.marks


def _matrix(name: str, caption: str, *, english: bool) -> Table:
    found = [row for row in rows() if row[0].run.english == english]
    domains = ENGLISH if english else DOMAINS
    lines = []
    for row in found:
        texts = {series.domain: _framed(series, series.summary) for series in row}
        lines.append(
            [source(row[0]), row[0].model, len(row[0].trials), *(texts.get(domain, "") for domain in domains)]
        )
    trained = {row[0].run.domain for row in found}
    absent = [d for d in domains if d not in trained and (d in ENGLISH) == english]
    lines += [[LABELS[domain], "not run", *[naming.NOT_RUN] * (len(domains) + 1)] for domain in absent]
    shown = [series for row in found for series in row]
    header = ["Trained on", "Model", "Seeds", *(LABELS[domain] for domain in domains)]
    return layout.series_table(
        name, caption, header, lines, shown, (*_NOTES, _LEAK_NOTE) if any(map(leaks, shown)) else _NOTES
    )


def _framed(series: Series, text: str) -> str:
    if not series.first.evaluation.transfer:
        return f"[{text}]"
    return text + LEAKS if leaks(series) else text
