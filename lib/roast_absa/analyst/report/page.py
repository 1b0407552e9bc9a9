"""The report as one page that needs no network.

Its tables are plain HTML, so they show at once. The reviews are packed inside it until they are asked for.
"""

import base64
import gzip
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from roast_absa.analyst.report import statistics, summary
from roast_absa.analyst.report.statistics import SUBJECT
from roast_absa.display import pages

if TYPE_CHECKING:
    from roast_absa.analyst.report.analysis import Report

#: How many subjects of a kind get a chart over time, and a row among the groups.
_CHARTED, _COMPARED = 6, 8
_GROUPS_A_TABLE = 6
_TARGETS = 40
_DOWNLOADS = ("themes", "categories", "targets", "trends", "changes", "drivers", "groups")


def write(report: "Report", path: Path) -> None:
    from plotly.offline import get_plotlyjs

    has_charts = bool(report.periods) or not report.drivers.empty
    themes = report.themes.assign(kind="theme", name=report.themes["theme"])
    flags = report.reviews.loc[report.reviews["flag"] != "", "flag"].value_counts()
    pages.stream(
        "analyst/report/templates/report.html",
        path,
        report=report,
        words=summary,
        statistics=statistics,
        sentences=summary.sentences(report),
        totals={row.polarity: row for row in _subjects(report, "all").itertuples()},
        themes={side: list(rows.itertuples()) for side, rows in themes.groupby("polarity")},
        changed={(row.kind, row.name, row.polarity): row for row in report.changes.itertuples()},
        targets=report.targets.head(_TARGETS),
        comparisons=_comparisons(report),
        flags=flags.items(),
        charts={
            "trends": _trends(report),
            "drivers": _drivers(report),
            "unit": summary.unit(report),
            "scale": report.scale,
        },
        plotly=get_plotlyjs() if has_charts else "",
        reviews=_packed(_reviews(report)),
        tables=_packed({name: _cells(getattr(report, name)) for name in _DOWNLOADS}),
    )


def preview(report: "Report") -> str:
    """The summary and the commonest themes, for a notebook."""
    top = report.themes[report.themes["is_specific"]].groupby("polarity").head(_CHARTED)
    return str(pages.render("analyst/report/templates/preview.html", report=report, top=top, words=summary))


def _subjects(report: "Report", kind: str, side: str | None = None) -> pd.DataFrame:
    """Subjects of one kind, the commonest first, without bare verdicts and "other"."""
    subjects = report.mentions.subjects
    chosen = subjects[subjects["is_specific"] if kind == "theme" else subjects["kind"] == kind]
    return chosen if side is None else chosen[(chosen["polarity"] == side) & (chosen["reviews"] > 0)]


def _trends(report: "Report") -> dict[str, Any] | None:
    """The subjects that changed and then the commonest, with their counts by each length of period."""
    if not report.periods:
        return None
    changed = report.changes[SUBJECT].merge(report.mentions.subjects.reset_index())["index"].tolist()
    shown = {}
    for kind, side in (("theme", "negative"), ("theme", "positive"), ("category", "negative")):
        common = _subjects(report, kind, side).index
        first = [at for at in changed if at in common][: 2 * _CHARTED]
        count = max(_CHARTED, len(first) + -len(first) % 3)
        shown[side if kind == "theme" else kind] = list(dict.fromkeys([*first, *common.tolist()]))[:count]
    places = sorted({at for some in shown.values() for at in some})
    subjects = {
        row.Index: {
            "name": summary.label(row.name) if row.kind == "category" else row.name,
            "address": summary.address(row),
            "polarity": row.polarity,
        }
        for row in statistics.rows(report.mentions.subjects.loc[places])
    }
    for at, change in zip(changed, statistics.rows(report.changes), strict=True):
        subjects.get(at, {}).update(direction=change.direction, since=str(change.since.date()))
    return {
        "shown": shown,
        "subjects": subjects,
        "periods": {p: _series(report, p, places) for p in report.periods},
    }


def _series(report: "Report", period: str, places: list[int]) -> dict[str, Any]:
    span, hits, sizes = statistics.by_period(report.mentions, report.read["date"], period)
    series = {"from": span.start_time.strftime("%F").tolist(), "to": span.end_time.strftime("%F").tolist()}
    series |= {"read": sizes.tolist()}
    if report.has("rating"):
        means = report.read["rating"].groupby(report.read["date"].dt.to_period(span.freqstr)).mean()
        series["rating"] = _numbers(means.reindex(span))
    shares = {at: {"reviews": hits[:, at], **statistics.shares(hits[:, at], sizes)} for at in places}
    return series | {"of": {at: {k: _numbers(v) for k, v in found.items()} for at, found in shares.items()}}


def _drivers(report: "Report") -> list[dict[str, Any]]:
    return [
        row._asdict() | {"address": summary.address(theme=row.theme, polarity=row.polarity, rating="any")}
        for row in statistics.rows(report.drivers)
    ]


def _comparisons(report: "Report") -> list[list[list[Any]]]:
    """Tables narrow enough to print, each a list of rows: the commonest subjects in a few groups."""
    if report.groups.empty:
        return []
    kinds = (("theme", "negative"), ("category", "negative"), ("theme", "positive"))
    common = [
        _subjects(report, "all", "negative"),
        *(_subjects(report, *kind).head(_COMPARED) for kind in kinds),
    ]
    cells = pd.concat(common)[SUBJECT].merge(report.groups)
    rows = [statistics.rows(row) for _, row in cells.groupby(SUBJECT, sort=False)]
    starts = range(0, cells["group"].nunique(), _GROUPS_A_TABLE)
    return [[row[start : start + _GROUPS_A_TABLE] for row in rows] for start in starts]


def _reviews(report: "Report") -> dict[str, Any]:
    """Columns, as reviews.js reads them. One of few values holds positions in a list of their names."""
    reviews, found = report.reviews, report.found.rename(columns={"target": "words", "topic": "target"})
    packed = {name: reviews[name].tolist() for name in ("id", "text", "is_read")}
    packed["flag"] = _coded(reviews["flag"])
    if "rating" in reviews:
        packed["rating"] = _numbers(reviews["rating"])
    if "date" in reviews:
        packed["date"] = _coded(reviews["date"].dt.strftime("%F").fillna(""))
    if "group" in reviews:
        packed["group"] = _coded(reviews["group"])
    opinions = {name: _coded(found[name]) for name in ("theme", "category", "target", "polarity")}
    numbers = ("review", "target_start", "target_end", "opinion_start", "opinion_end")
    return {
        "reviews": packed,
        "opinions": opinions | {name: found[name].tolist() for name in numbers},
        "flags": {flag: summary.why_unread(flag) for flag in reviews["flag"].unique()},
        "categories": {name: summary.label(name) for name in found["category"].unique()},
    }


def _coded(column: "pd.Series[Any]") -> Any:
    codes, names = pd.factorize(column)
    return {"names": names.tolist(), "codes": codes.tolist()}


def _numbers(values: Any) -> list[Any]:
    return [None if value != value else value for value in pd.Series(values).round(5).tolist()]


def _cells(table: pd.DataFrame) -> list[Any]:
    days = {str(name): table[name].dt.strftime("%F") for name in table.select_dtypes("datetime")}
    return [list(table.columns), *json.loads(table.assign(**days).to_json(orient="values"))]


def _packed(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()
