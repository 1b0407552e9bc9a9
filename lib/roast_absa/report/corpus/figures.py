"""The four figures of the corpus, from the census."""

from collections import Counter
from collections.abc import Callable, Iterator

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from roast_absa.corpus.domains import DOMAINS
from roast_absa.corpus.release import VIEWS
from roast_absa.display.plot import PALETTE, POLARITY_COLOURS, WIDTH, Plot
from roast_absa.report.corpus import counts
from roast_absa.report.corpus.inventory import label

_TOKEN_BIN = 10
_TOP_CATEGORIES = 8


def lengths() -> Plot:
    data = _histograms(lambda domain: [n // _TOKEN_BIN * _TOKEN_BIN for n in counts.pooled_tokens(domain)])
    return Plot("corpus_lengths", "Review length by domain", data, _draw_lengths, (WIDTH, 3.9))


def opinions() -> Plot:
    data = _histograms(lambda domain: [len(review.quads) for review in counts.pooled(domain)])
    return Plot("corpus_opinions", "Opinions per review by domain", data, _draw_opinions, (WIDTH, 3.9))


def categories() -> Plot:
    data = pd.concat([_category_shares(domain) for domain in DOMAINS], ignore_index=True)
    caption = f"The {_TOP_CATEGORIES} most frequent categories of each domain, by polarity"
    return Plot("corpus_categories", caption, data, _draw_categories, (WIDTH, 9.0))


def implicit() -> Plot:
    rows = []
    for corpus, view in {"OATS (sentences)": "oats", "ROAST (reviews)": "quads"}.items():
        for domain in VIEWS["oats"]:
            kinds = counts.explicitness(counts.pooled(domain, view))
            for element, kind in {"Implicit targets": "it", "Implicit opinions": "io"}.items():
                rows.append((element, label(domain), corpus, 100 * kinds[kind] / (kinds["et"] + kinds["it"])))
    data = pd.DataFrame(rows, columns=["Element", "Domain", "Corpus", "Percent"])
    caption = "Share of quads with an implicit target or opinion, OATS against ROAST"
    return Plot("corpus_implicit", caption, data, _draw_implicit, (WIDTH, 3.7))


def _histograms(measure: Callable[[str], list[int]]) -> pd.DataFrame:
    rows = []
    for domain in DOMAINS:
        name, found = label(domain), Counter(measure(domain))
        rows += [(name, value, 100 * found[value] / found.total()) for value in sorted(found)]
    return pd.DataFrame(rows, columns=["Domain", "Value", "Percent"])


def _category_shares(domain: str) -> pd.DataFrame:
    quads = [quad for review in counts.pooled(domain) for quad in review.quads]
    frequency = Counter(quad.category for quad in quads)
    found = Counter((quad.category, quad.polarity) for quad in quads)
    title = f"{label(domain)}: {len(frequency)} categories"
    rows = [
        (title, category, polarity, 100 * found[category, polarity] / len(quads))
        for category, _ in frequency.most_common(_TOP_CATEGORIES)
        for polarity in POLARITY_COLOURS
    ]
    return pd.DataFrame(rows, columns=["Domain", "Category", "Polarity", "Percent"])


def _panels(
    figure: Figure, data: pd.DataFrame, by: str, grid: tuple[int, int], **sharing: bool
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """A titled panel for each value of a column, with its rows. Axes are labelled on the figure."""
    panels = figure.subplots(*grid, squeeze=False, **sharing).flat  # type: ignore[call-overload]
    for axes, (title, rows) in zip(panels, data.groupby(by, sort=False), strict=True):
        yield axes, rows
        axes.set(title=title, xlabel="", ylabel="")


def _draw_histograms(figure: Figure, data: pd.DataFrame, edges: list[float], quantity: str) -> None:
    for axes, rows in _panels(figure, data, "Domain", (3, 2), sharex=True, sharey=True):
        sns.histplot(rows, x="Value", weights="Percent", bins=edges, alpha=1, linewidth=0.3, ax=axes)
        axes.grid(axis="x", visible=False)
    figure.supxlabel(quantity, size="medium")
    figure.supylabel("Reviews (%)", size="medium")


def _draw_lengths(figure: Figure, data: pd.DataFrame) -> None:
    edges = [float(edge) for edge in range(0, data["Value"].max() + 2 * _TOKEN_BIN, _TOKEN_BIN)]
    _draw_histograms(figure, data, edges, "White-space tokens in the review")


def _draw_opinions(figure: Figure, data: pd.DataFrame) -> None:
    edges = [edge - 0.5 for edge in range(data["Value"].max() + 2)]
    _draw_histograms(figure, data, edges, "Quads in the review")


def _draw_categories(figure: Figure, data: pd.DataFrame) -> None:
    for axes, rows in _panels(figure, data, "Domain", (len(DOMAINS), 1), sharex=True):
        sns.histplot(
            rows,
            y="Category",
            weights="Percent",
            hue="Polarity",
            hue_order=list(reversed(POLARITY_COLOURS)),
            palette=POLARITY_COLOURS,
            multiple="stack",
            shrink=0.75,
            alpha=1,
            linewidth=0,
            legend=False,
            ax=axes,
        )
        axes.grid(axis="y", visible=False)
    keys = [Patch(color=colour, label=polarity) for polarity, colour in POLARITY_COLOURS.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys), columnspacing=1, handlelength=1)
    figure.supxlabel("Quads of the domain (%)", size="medium")


def _draw_implicit(figure: Figure, data: pd.DataFrame) -> None:
    colours = dict(zip(data["Corpus"].unique(), (PALETTE[1], PALETTE[0]), strict=True))
    for axes, rows in _panels(figure, data, "Element", (2, 1), sharex=True, sharey=True):
        sns.barplot(
            rows, x="Domain", y="Percent", hue="Corpus", palette=colours, saturation=1, legend=False, ax=axes
        )
        for bars in axes.containers:
            axes.bar_label(bars, fmt="%.1f", padding=2)  # type: ignore[arg-type]
        axes.margins(y=0.2)
    keys = [Patch(color=colour, label=corpus) for corpus, colour in colours.items()]
    figure.legend(handles=keys, loc="outside upper center", ncols=len(keys))
    figure.supylabel("Quads (%)", size="medium")
