"""Two figures that set the methods side by side: against the paper, and against their cost."""

from collections import Counter

import pandas as pd

from roast_absa.corpus import domains
from roast_absa.display.plot import Plot
from roast_absa.report.results import evidence, layout, naming, runtime, scores, uncertainty
from roast_absa.report.results.drawing import draw_costs, draw_scores

_ENGLISH_TABLES = ("6", "7", "8")


def score_plot() -> Plot:
    """Tables 6–8 as a picture."""
    rows: list[tuple[object, ...]] = []
    for entry in (entry for number in _ENGLISH_TABLES for entry in scores.result_cells(number)):
        place = entry.task.upper(), domains.LABELS[entry.domain], naming.system(entry.method, entry.data)
        if entry.published not in ("", "OOM"):
            rows.append((*place, "Published", float(entry.published), None, None))
        if series := entry.series:
            source = "Measured, reduced run (†, ‡)" if series.marks else "Measured"
            rows.append((*place, source, series.f1, *uncertainty.interval(series)))
    frame = pd.DataFrame(rows, columns=["Task", "Domain", "System", "Source", "F1", "Low", "High"])
    lines = len(frame[["Task", "System"]].drop_duplicates())
    caption = (
        "Published and measured F1 on the English domains, with 95% intervals. Dotted: the best published"
    )
    return layout.series_plot("results", caption, frame, draw_scores, (7.5, 1.6 + 0.2 * lines))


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
    return layout.series_plot("cost", caption, pd.DataFrame(rows, columns=columns), draw_costs, (7.5, 5.0))
