"""How the figures of the results are drawn. Each function fills a figure from its data alone."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from roast_absa.corpus.domains import LABELS
from roast_absa.display.plot import PALETTE
from roast_absa.report.results.naming import brief_legend

_COLOURS = (*PALETTE, "#8c510a", "#5e3c99", "#b2df8a", "#f0e442")
_MARKERS = "os^Dv<>p"
#: What the headline figure calls a measured score, by the origin of its method.
SOURCES = {"paper": "Our rerun", "project": "Our method", "extension": "Your method"}
_SOURCE_COLOURS = {"Published": "#b3b8bd", **dict(zip(SOURCES.values(), PALETTE, strict=False))}
_BEST_LINE: dict[str, Any] = {"color": "#555555", "linestyle": ":", "linewidth": 0.8}


def draw_headline(figure: Figure, data: pd.DataFrame) -> None:
    bars = data[["System", "Source"]].drop_duplicates()
    bars["Height"] = np.arange(len(bars)) + 0.5 * pd.factorize(bars["System"])[0]
    middles = bars.groupby("System", sort=False)["Height"].mean()
    panels = figure.subplots(2, 2, sharex=True, sharey=True).flat
    for axes, (domain, own) in zip(panels, data.merge(bars).groupby("Domain", sort=False), strict=True):
        drawn = axes.barh(own["Height"], own["F1"], 1, color=own["Source"].map(_SOURCE_COLOURS))
        ground = {"facecolor": "white", "edgecolor": "none", "pad": 0}
        axes.bar_label(drawn, own["Text"], padding=2, size=8.5, bbox=ground)
        axes.axvline(own.loc[own["Source"] == "Published", "F1"].max(), **_BEST_LINE)
        axes.set_title(str(domain), loc="left", weight="bold", size=9, pad=3)
        axes.set_yticks(middles, list(map(_folded, middles.index)), linespacing=0.95)
        axes.set(xticks=[], xlim=(0, data["F1"].max() * 1.45), ylim=(bars["Height"].max() + 0.9, -0.7))
        axes.spines["bottom"].set_visible(False)
        axes.grid(False)
    keys = [Patch(color=_SOURCE_COLOURS[source], label=source) for source in data["Source"].unique()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), handlelength=1, columnspacing=1)
    remarks = ["F1; dotted: the paper's best", *brief_legend(data["Text"])]
    figure.supxlabel("    ".join(remarks), size=8.5)


def draw_scores(figure: Figure, data: pd.DataFrame) -> None:
    systems = {task: list(part["System"].unique()) for task, part in data.groupby("Task", sort=False)}
    domains = _domains(data["Domain"])
    heights = [len(names) + 0.5 for names in systems.values()]
    grid = figure.subplots(len(systems), len(domains), sharey="row", height_ratios=heights)
    for row, (task, names) in zip(grid, systems.items(), strict=True):
        row[0].set_yticks(range(len(names)), list(map(_folded, names)), linespacing=0.9)
        row[0].set(ylim=(len(names) - 0.4, -0.6), ylabel=task)
        for axes, domain in zip(row, domains, strict=True):
            _draw_score_panel(axes, data[(data["Task"] == task) & (data["Domain"] == domain)], names)
    for top, bottom, domain in zip(grid[0], grid[-1], domains, strict=True):
        top.set_title(domain, size=8)
        bottom.set(xlabel="F1")
    figure.align_ylabels()
    handles = [Line2D([], [], linestyle="", label=name, **_look(name)) for name in data["Source"].unique()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), columnspacing=0.6)


def draw_costs(figure: Figure, data: pd.DataFrame) -> None:
    tasks, measures = list(data["Task"].unique()), list(data.columns[-2:])
    colours = dict(zip(data["System"].unique(), cycle(_COLOURS)))
    markers = dict(zip(data["Device"].unique(), cycle(_MARKERS)))
    grid = figure.subplots(len(tasks), len(measures), sharex="col", sharey=True, squeeze=False)
    for row, task in zip(grid, tasks, strict=True):
        for axes, measure in zip(row, measures, strict=True):
            for _, point in data[data["Task"] == task].iterrows():
                look = {"color": colours[point["System"]], "marker": markers[point["Device"]]}
                axes.plot(point[measure], point["F1"], markersize=7, **look)
            axes.set(xscale="log", xlim=(data[measure].min() / 2, data[measure].max() * 2))
            axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        row[0].set(ylabel=f"{task} F1", ylim=(0, data["F1"].max() * 1.1 + 1))
    for axes, measure in zip(grid[-1], measures, strict=True):
        axes.set_xlabel(measure)
    handles = [Line2D([], [], linewidth=5, color=colour, label=name) for name, colour in colours.items()]
    handles += [
        Line2D([], [], linestyle="", color="black", mfc="none", marker=m, label=n) for n, m in markers.items()
    ]
    figure.legend(handles=handles, loc="outside lower center", ncols=2)


def draw_transfer(figure: Figure, data: pd.DataFrame) -> None:
    sources = data["Trained on"].unique()
    domains = _domains(data["Tested on"])
    values, texts = (
        data.pivot(index="Trained on", columns="Tested on", values=name).loc[sources, domains]
        for name in ("F1", "Text")
    )
    axes = figure.subplots()
    sns.heatmap(
        values.rename(index=_folded),
        annot=texts,
        fmt="",
        cmap="Blues",
        vmin=0,
        linewidths=1,
        cbar=False,
        ax=axes,
    )
    axes.grid(False)
    axes.set_xticks(axes.get_xticks(), domains, rotation=30, ha="right", rotation_mode="anchor")


def draw_fates(figure: Figure, data: pd.DataFrame) -> None:
    axes, shares = figure.subplots(), data.set_index("System")
    starts = shares.cumsum(axis=1) - shares
    for at, fate in enumerate(shares):
        wrong, colour = 0 < at < shares.shape[1] - 1, PALETTE[at] if at < shares.shape[1] - 1 else "#d9d9d9"
        label = f"{fate} wrong" if wrong else fate
        axes.barh(shares.index, shares[fate], left=starts[fate], color=colour, label=label)
    axes.set(xlim=(0, 100), ylim=(len(shares) - 0.5, -0.5), xlabel="Gold tuples (%)")
    axes.grid(False)
    figure.legend(loc="outside upper center", ncols=3, columnspacing=1.2, handlelength=1)


def draw_reliability(figure: Figure, data: pd.DataFrame) -> None:
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--", linewidth=1)
    for (system, bins), colour in zip(data.groupby("System", sort=False), cycle(_COLOURS)):
        axes.plot(bins["Probability"], bins["Right"], label=system, color=colour, marker="o", markersize=4)
    axes.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="Mean probability in the bin", ylabel="Share exactly right")
    figure.legend(loc="outside lower center")


def _domains(present: pd.Series) -> list[str]:
    """In the order of the tables."""
    return [name for name in LABELS.values() if name in set(present)]


def _folded(name: str) -> str:
    """With what stands in brackets on a second line."""
    return name.replace(" (", "\n(")


def _draw_score_panel(axes: Axes, points: pd.DataFrame, systems: list[str]) -> None:
    axes.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10], integer=True))
    axes.margins(x=0.12)
    best = points.loc[points["Source"] == "Published", "F1"].max()
    axes.axvline(best, **_BEST_LINE)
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
