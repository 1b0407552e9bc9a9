"""What the tables and figures of series share: their legends, and what they say where a record is missing."""

from collections.abc import Callable, Iterable, Sequence

import pandas as pd
from matplotlib.figure import Figure

from roast_absa.corpus import domains
from roast_absa.display.plot import WIDTH, Plot
from roast_absa.display.table import Table
from roast_absa.experiments import grid
from roast_absa.experiments.run import Run
from roast_absa.report.results import evidence, naming
from roast_absa.report.results.evidence import Series

NO_RECORD = "No run record bears on this yet."
OOM_NOTE = "OOM: the paper's run did not fit in GPU memory."


def series_table(
    name: str,
    caption: str,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    shown: Sequence[Series],
    notes: Iterable[str] = (),
    label: str = "",
) -> Table:
    """A table whose notes go on to explain the marks and the choices of data of the series `shown`."""
    legend = naming.legend((series.marks for series in shown), (series.data for series in shown))
    frame = pd.DataFrame([list(row) for row in rows], columns=list(header))
    return Table(name, caption, frame, (*notes, *legend) if rows else (NO_RECORD,), label)


def per_series(
    name: str,
    caption: str,
    columns: Sequence[str],
    shown: Sequence[Series],
    values: Callable[[Series], Iterable[object]],
    notes: Iterable[str] = (),
    label: str = "",
) -> Table:
    """One row for each series: what it is, and then its values."""
    rows = [
        [s.label + s.marks, s.task.upper(), domains.LABELS.get(s.domain, s.domain), *values(s)] for s in shown
    ]
    return series_table(name, caption, ["Method", "Task", "Domain", *columns], rows, shown, notes, label)


def series_plot(
    name: str,
    caption: str,
    data: pd.DataFrame,
    draw: Callable[[Figure, pd.DataFrame], None],
    height: float,
) -> Plot:
    if data.empty:
        return Plot(name, caption, data, _draw_nothing, (WIDTH, 0.6))
    return Plot(name, caption, data, draw, (WIDTH, height))


def _draw_nothing(figure: Figure, _data: pd.DataFrame) -> None:
    figure.text(0.5, 0.5, NO_RECORD, ha="center", va="center", color="#555555")


def why_absent(runs: Sequence[Run]) -> str:
    """Why none of these runs is recorded, any of which would fill the cell, and how to make the first."""
    run = runs[0]
    command = f"roast reproduce --profile paper --method {run.method} --task {run.task} --domain {run.domain}"
    untried = f"Not run: data/runs holds no record of it. To measure it: {command}"
    return hindrance(runs) or f"{untried} (GPU; --profile laptop on a CPU)."


def hindrance(runs: Sequence[Run]) -> str | None:
    """The reason, if it is more than that nobody has tried. Such a reason gets a note below the table."""
    if obstacle := grid.obstacle(runs[0]):
        return f"Not run: it {obstacle.replace('`', '')}."
    wanted = {(each.method, each.task, each.domain) for each in runs}
    for old, changes in evidence.current().stale.items():
        if (old.method, old.task, old.domain) in wanted and not old.data_name:
            return f"Not measured: its record is stale (changed since: {', '.join(changes)})."
    return None
