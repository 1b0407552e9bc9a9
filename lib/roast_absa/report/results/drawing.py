"""How the figures of the results are drawn. Each function fills a figure from its data alone."""

from itertools import cycle
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MultipleLocator, NullFormatter, StrMethodFormatter

from roast_absa.corpus.domains import LABELS
from roast_absa.display.plot import PALETTE

_COLOURS = (*PALETTE, "#8c510a", "#5e3c99", "#b2df8a", "#f0e442")
_MARKERS = "os^Dv<>p"


def draw_scores(figure: Figure, data: pd.DataFrame) -> None:
    systems = {task: list(part["System"].unique()) for task, part in data.groupby("Task", sort=False)}
    domains = list(data["Domain"].unique())
    heights = [len(names) + 0.5 for names in systems.values()]
    grid = figure.subplots(len(systems), len(domains), sharex=True, sharey="row", height_ratios=heights)
    for row, (task, names) in zip(grid, systems.items(), strict=True):
        row[0].set_yticks(range(len(names)), names)
        row[0].set(ylim=(len(names) - 0.4, -0.6), ylabel=task)
        for axes, domain in zip(row, domains, strict=True):
            _draw_score_panel(axes, data[(data["Task"] == task) & (data["Domain"] == domain)], names)
    for top, bottom, domain in zip(grid[0], grid[-1], domains, strict=True):
        top.set_title(domain)
        bottom.set(xlabel="F1", xlim=(0, None))
    figure.align_ylabels()
    handles = [Line2D([], [], linestyle="", label=name, **_look(name)) for name in data["Source"].unique()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))


def draw_costs(figure: Figure, data: pd.DataFrame) -> None:
    tasks, measures = list(data["Task"].unique()), list(data.columns[-2:])
    colours = dict(zip(data["System"].unique(), cycle(_COLOURS)))
    markers = dict(zip(data["Device"].unique(), cycle(_MARKERS)))
    grid = figure.subplots(len(measures), len(tasks), sharex="row", sharey=True, squeeze=False)
    for row, measure in zip(grid, measures, strict=True):
        for axes, task in zip(row, tasks, strict=True):
            for _, point in data[data["Task"] == task].iterrows():
                look = {"color": colours[point["System"]], "marker": markers[point["Device"]]}
                axes.plot(point[measure], point["F1"], markersize=7, **look)
            axes.set(xscale="log", xlabel=measure, xlim=(data[measure].min() / 2, data[measure].max() * 2))
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        row[0].set(ylabel="F1", ylim=(0, data["F1"].max() * 1.1 + 1))
    for axes, task in zip(grid[0], tasks, strict=True):
        axes.set_title(task)
    handles = [Line2D([], [], linewidth=5, color=colour, label=name) for name, colour in colours.items()]
    handles += [Line2D([], [], linestyle="", color="grey", marker=m, label=n) for n, m in markers.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=4)


def draw_transfer(figure: Figure, data: pd.DataFrame) -> None:
    sources = data["Trained on"].unique()
    domains = [name for name in LABELS.values() if name in set(data["Tested on"])]
    values, texts = (
        data.pivot(index="Trained on", columns="Tested on", values=name).loc[sources, domains]
        for name in ("F1", "Text")
    )
    axes = figure.subplots()
    sns.heatmap(values, annot=texts, fmt="", cmap="Blues", vmin=0, linewidths=1, cbar=False, ax=axes)
    axes.grid(False)
    axes.tick_params(rotation=0)


def draw_fates(figure: Figure, data: pd.DataFrame) -> None:
    axes, shares = figure.subplots(), data.set_index("System")
    starts = shares.cumsum(axis=1) - shares
    for at, fate in enumerate(shares):
        wrong, colour = 0 < at < shares.shape[1] - 1, PALETTE[at] if at < shares.shape[1] - 1 else "#d9d9d9"
        label = f"{fate} wrong" if wrong else fate
        axes.barh(shares.index, shares[fate], left=starts[fate], color=colour, label=label)
    axes.set(xlim=(0, 100), ylim=(len(shares) - 0.5, -0.5), xlabel="Gold tuples (%)")
    axes.grid(False)
    figure.legend(loc="outside upper center", ncols=shares.shape[1], columnspacing=1.2, handlelength=1)


def draw_reliability(figure: Figure, data: pd.DataFrame) -> None:
    curve, sizes = figure.subplots(1, 2, sharex=True)
    curve.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1)
    for (system, bins), colour in zip(data.groupby("System", sort=False), cycle(_COLOURS)):
        look = {"color": colour, "marker": "o", "markersize": 4}
        curve.plot(bins["Probability"], bins["Right"], label=system, **look)
        sizes.plot(bins["Probability"], bins["Tuples"], **look)
    curve.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="Mean probability in the bin", ylabel="Share exactly right")
    sizes.set(ylim=(0, None), xlabel="Mean probability in the bin", ylabel="Tuples in the bin")
    figure.legend(loc="outside lower center", ncols=2)


def _draw_score_panel(axes: Axes, points: pd.DataFrame, systems: list[str]) -> None:
    axes.xaxis.set_major_locator(MultipleLocator(20))
    best = points.loc[points["Source"] == "Published", "F1"].max()
    axes.axvline(best, color="#555555", linestyle=":", linewidth=0.8)
    for _, point in points.iterrows():
        height = systems.index(point["System"])
        if point["Source"] != "Published":
            axes.plot([point["Low"], point["High"]], [height, height], color=PALETTE[0], linewidth=1)
        axes.plot(point["F1"], height, **_look(point["Source"]))


def _look(source: str) -> dict[str, Any]:
    if source == "Published":
        return {"marker": "|", "markersize": 9, "markeredgewidth": 2, "color": "black"}
    face = PALETTE[0] if source == "Measured" else "white"
    return {
        "marker": "o",
        "markersize": 4,
        "markeredgewidth": 1,
        "color": PALETTE[0],
        "markerfacecolor": face,
    }
