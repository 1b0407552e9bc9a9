"""The five sentences at the top of a report, and the words for its numbers."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

import pandas as pd

from roast_absa.analyst.report.statistics import LEAST_RATED, rows
from roast_absa.analyst.report.targets import OVERALL
from roast_absa.analyst.report.themes import OTHER
from roast_absa.wording import counted

if TYPE_CHECKING:
    from roast_absa.analyst.report.analysis import Report

_NAMED = 3
NOUNS = {"negative": "complaint", "positive": "praise"}


class Link(NamedTuple):
    """Words that lead to their reviews on the page."""

    text: str
    address: str

    def __str__(self) -> str:
        return self.text


Sentence = list[str | Link]


def address(subject: Any = None, **filters: Any) -> str:
    """The page's view of the reviews that mention a subject, which has a kind, a name and a polarity."""
    if subject is not None:
        named = {} if subject.kind == "all" else {subject.kind: subject.name}
        filters = named | {"polarity": subject.polarity} | filters
    return "#" + urlencode({"view": "reviews"} | filters)


def percent(share: float) -> str:
    """With one decimal below 10%, and never 0% or 100% unless it is so."""
    if pd.isna(share):
        return "–"
    if 0 < share < 0.0005 or 0.995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def day(date: pd.Timestamp) -> str:
    return f"{date.day} {date:%B %Y}"


def label(category: str) -> str:
    """A category's name as words."""
    return " ".join(category.replace("#", ": ").replace("_", " ").split())


def unit(report: "Report") -> str:
    return "star" if report.scale == 5 else "point"


def spans(change: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The filters for the reviews before a change, and for those since."""
    before = {"from": change.compared_from.date(), "to": (change.since - pd.Timedelta(days=1)).date()}
    return before, {"from": change.since.date()}


def sentences(report: "Report") -> dict[str, Sentence]:
    return {
        "Complaints": _commonest(report, "negative"),
        "Praise": _commonest(report, "positive"),
        "Change": _change(report),
        "Cost": _cost(report),
        "Reviews": _reading(report),
    }


def _commonest(report: "Report", side: str) -> Sentence:
    themes = report.themes[report.themes["polarity"] == side]
    top = themes[themes["is_specific"] & (themes["reviews"] > 0)].head(_NAMED)
    if top.empty:
        what = f"specific {NOUNS[side]} recurs" if themes["reviews"].any() else f"{NOUNS[side]} was found"
        return [f"No {what}."]
    items: list[Sentence] = []
    for theme in rows(top):
        share = Link(percent(theme.share), address(theme=theme.theme, polarity=side))
        items.append([f"“{theme.theme}” (", share, ")" if items else " of reviews)"])
    subject = "complaints are" if side == "negative" and len(top) > 1 else f"{NOUNS[side]} is"
    return [f"The commonest {subject} ", *_listed(items), "."]


def _change(report: "Report") -> Sentence:
    if not report.has("date"):
        return ["Without dates, the report cannot say what has changed."]
    dates = report.read["date"]
    if (dates.max() - dates.min()).days < 7:
        return ["The reviews span less than a week, which is too short to show a change."]
    changes = report.changes.merge(report.mentions.subjects[["kind", "name", "polarity", "is_specific"]])
    if changes.empty:
        return [
            f"Between {day(dates.min())} and {day(dates.max())}, nothing rose or fell by more than chance."
        ]
    # A specific theme says more than a category, and a complaint that grows matters most.
    changes["is_worse"] = (changes["polarity"] == "negative") & (changes["direction"] == "rose")
    changes["is_category"] = changes["kind"] == "category"
    order = ["is_specific", "is_category", "is_worse"]
    first = rows(changes.sort_values(order, ascending=False, kind="stable"))[0]
    before, since = spans(first)
    count: Sentence = [", one of ", Link(f"{len(changes)} clear changes", "#at=changes")]
    return [
        f"The share of reviews with {_named(first)} {first.direction} from ",
        Link(percent(first.share_before), address(first, **before)),
        " to ",
        Link(percent(first.share_since), address(first, **since)),
        f" since {day(first.since)}",
        *(count if len(changes) > 1 else []),
        ".",
    ]


def _named(change: Any) -> str:
    return f"the {NOUNS[change.polarity]} “{change.name}”" if change.is_specific else subject(change)


def subject(row: Any) -> str:
    """What follows "reviews with", for a row with a kind, a name and a polarity."""
    is_complaint = row.polarity == "negative"
    if row.kind != "category":
        return f"other {'complaints' if is_complaint else 'praise'}" if row.name == OTHER else str(row.name)
    if row.name == OVERALL:
        return "a poor overall verdict" if is_complaint else "a good overall verdict"
    return f"{'any complaint about' if is_complaint else 'any praise for'} {label(row.name)}"


def _cost(report: "Report") -> Sentence:
    if not report.has("rating"):
        return ["Without ratings, the report cannot say what a complaint costs."]
    if report.read["rating"].nunique() == 1:
        return ["Every review has the same rating, so the report cannot say what a complaint costs."]
    complaints = report.drivers[report.drivers["polarity"] == "negative"]
    if complaints.empty:
        return [f"Too few rated reviews share a complaint to say what it costs; that takes {LEAST_RATED}."]
    costly = complaints[complaints["is_clear"] & (complaints["effect"] < 0)]
    if costly.empty:
        return ["No single complaint goes with a clearly lower rating, once the other themes are held equal."]
    worst = rows(costly)[0]
    return [
        f"The complaint that costs the most {unit(report)}s in all is “{worst.theme}”: its ",
        Link(counted(worst.reviews, "review"), address(theme=worst.theme, polarity="negative", rating="any")),
        f" are rated {-worst.effect:.1f} {unit(report)}s lower, other themes being equal "
        "(an association, not proof of cause).",
    ]


def _reading(report: "Report") -> Sentence:
    total, read = len(report.reviews), len(report.read)
    count = Link(f"{read:,}", address(status="read"))
    if read == total:
        return ["All ", count, " reviews were read."] if total > 1 else ["The one review was read."]
    flags = report.reviews.loc[~report.reviews["is_read"], "flag"]
    kinds = flags.map(lambda flag: why_unread(flag).split(" (")[0].replace("perhaps ", ""))
    reasons = [[reason] for reason in kinds.value_counts().index[:_NAMED]]
    unread = Link(f"{total - read:,}", address(status="unread"))
    return [
        f"Of {counted(total, 'review')}, ",
        count,
        f" {_were(read)} read; the other ",
        unread,
        f" {_were(total - read)} ",
        *_listed(reasons, "or"),
        ".",
    ]


def why_unread(flag: str) -> str:
    """A flag as words that follow "the review is"."""
    kind, _, name = flag.partition(": ")
    if "script" not in kind and "language" not in kind:
        return flag
    extent = f"{kind.split()[0]} " if kind.startswith(("partly ", "perhaps ")) else ""
    return f"{extent}in a language that the model does not read" + (f" ({name})" if name else "")


def _were(count: int) -> str:
    return "was" if count == 1 else "were"


def _listed(items: Iterable[Any], last: str = "and") -> Sentence:
    *most, final = items
    parts = [part for item in most for part in (*item, ", ")]
    return [*parts[:-1], f" {last} ", *final] if most else list(final)
