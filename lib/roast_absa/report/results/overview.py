"""The figures that set the methods side by side: against the paper, and against their cost."""

from collections import Counter

import pandas as pd

from roast_absa.corpus import domains
from roast_absa.corpus.domains import ENGLISH
from roast_absa.display.plot import Plot
from roast_absa.report.results import evidence, layout, runtime, scores, uncertainty
from roast_absa.report.results.drawing import SOURCES, draw_costs, draw_headline, draw_scores

_ENGLISH_TABLES = ("6", "7", "8")


def headline_plot() -> Plot:
    """Table 8, the paper's main result, as bars. A bar without a figure stands for a run not yet made."""
    rows: list[tuple[object, ...]] = []
    for entry in (entry for entry in scores.result_cells("8") if entry.official):
        place, series = (domains.LABELS[entry.domain], entry.system), entry.series
        if entry.published:
            rows.append((*place, "Published", float(entry.published), entry.published))
        source = SOURCES[entry.run.spec.origin]
        figure = (series.f1, f"{series.f1:.2f}{series.marks}") if series else (0.0, "not run")
        rows.append((*place, source, *figure))
    frame = pd.DataFrame(rows, columns=["Domain", "System", "Source", "F1", "Text"])
    caption = "F1 on whole quads in the four English domains, as published and as we measure it (Table 8)"
    bars = len(frame[["System", "Source"]].drop_duplicates()) + 0.5 * frame["System"].nunique()
    return layout.series_plot("headline", caption, frame, draw_headline, 1.0 + len(ENGLISH) / 2 * 0.15 * bars)


def score_plot() -> Plot:
    """Tables 6–8 as a picture."""
    rows: list[tuple[object, ...]] = []
    for entry in (entry for number in _ENGLISH_TABLES for entry in scores.result_cells(number)):
        place = entry.task.upper(), domains.LABELS[entry.domain], entry.system
        if entry.published not in ("", "OOM"):
            rows.append((*place, "Published", float(entry.published), None, None))
        if series := entry.series:
            source = "Measured, reduced († or ‡)" if series.marks else "Measured"
            rows.append((*place, source, series.f1, *uncertainty.interval(series)))
    frame = pd.DataFrame(rows, columns=["Task", "Domain", "System", "Source", "F1", "Low", "High"])
    lines = len(frame[["Task", "System"]].drop_duplicates())
    caption = (
        "Tables 6–8 as a picture, with 95% intervals. The dotted line is the paper's best, and each panel "
        "has its own scale"
    )
    return layout.series_plot("results", caption, frame, draw_scores, 1.5 + 0.25 * lines)


def cost_plot() -> Plot:
    """In the one domain that has the most measurements, as F1 is not comparable between domains."""
    official = [series for series in evidence.chosen() if series.official]
    busiest = [domain for domain, _ in Counter(series.domain for series in official).most_common(1)]
    rows = []
    for series in (series for series in official if series.domain in busiest):
        spent = runtime.series_cost(series)
        minutes = spent.epoch_seconds * series.first.record.settings.epochs / 60
        system = series.label + series.marks
        rows.append((series.task.upper(), system, spent.device, series.f1, minutes, spent.reviews_per_second))
    columns = ["Task", "System", "Device", "F1", "Minutes of training", "Reviews per second"]
    caption = "F1 against cost" + "".join(f" on {domains.LABELS[domain]}" for domain in busiest)
    caption += ". Times are as in Table 11, and a joint model's training covers four domains"
    frame = pd.DataFrame(rows, columns=columns)
    height = (
        0.7 + 1.3 * frame["Task"].nunique() + 0.1 * (frame["System"].nunique() + frame["Device"].nunique())
    )
    return layout.series_plot("cost", caption, frame, draw_costs, height)
