"""A report from reviews, or from opinions that were predicted already."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import pandas as pd

from roast_absa import sheets
from roast_absa.analyst import prediction
from roast_absa.analyst.extractor import Extractor
from roast_absa.analyst.report import data, statistics, theme_files
from roast_absa.analyst.report.analysis import Report
from roast_absa.analyst.results import Result, Results
from roast_absa.errors import InputError, check_name
from roast_absa.formats import jsonl
from roast_absa.positions import locate
from roast_absa.sheets import Row, Sheet
from roast_absa.sheets.names import has_opinions, label_columns

Source = sheets.Sources | pd.DataFrame | Results


def build(
    source: Source,
    *,
    rating: str | None = None,
    date: str | None = None,
    by: str | None = None,
    themes: Path | str | None = None,
    date_order: str | None = None,
    period: str | None = None,
    model: Extractor | Path | str | None = None,
    domain: str | None = None,
    min_score: float | None = None,
    progress: bool = False,
    **table: Unpack[sheets.Options],
) -> Report:
    """The report on files or a DataFrame. What `roast predict` wrote, and `Results`, are not predicted again.

    The options are those of `roast report`. Files and columns are checked before the model is loaded.
    """
    if period is not None:
        check_name("period", period, statistics.PERIODS)
    own_themes = None if themes is None else theme_files.read(Path(themes))
    with _opened(source, table) as (sheet, title):
        rows, results = (list(sheet.rows), list(source)) if isinstance(source, Results) else _read(sheet)
        details = data.details(rows, rating, date, by, date_order)
        account = prediction.Summary(sheet.column, sheet.account)
        if results is None:
            extractor = prediction.loaded(model)
            sheet = replace(sheet, rows=iter(rows))
            found = prediction.answers(
                sheet, extractor, account, domain=domain, min_score=min_score, progress=progress
            )
            results = [result for _, result in found]
            said = str(account)
        else:
            unused = ", so no model or domain is used" if model or domain else ""
            said = f"{sheet.name or 'The input'} holds opinions already{unused}."
    reviews, opinions = data.tables(results, details)
    del rows, results  # They would double the memory that the themes need.
    opinions = opinions[~(opinions["score"] < (min_score or 0))].reset_index(drop=True)
    return Report(title, reviews, opinions, details, own_themes, period, said)


def from_answers(answers: Iterable[tuple[Row, Result]], title: str) -> Report:
    """The report on rows and their results, with every choice left to its default."""
    pairs = list(answers)
    details = data.details([row for row, _ in pairs])
    reviews, opinions = data.tables((result for _, result in pairs), details)
    del pairs
    return Report(title, reviews, opinions, details)


@contextmanager
def _opened(source: Source, table: sheets.Options) -> Iterator[tuple[Sheet, str]]:
    """The sheet, and the report's title."""
    if isinstance(source, Results):
        yield source.to_sheet(), "Opinions"
    elif isinstance(source, pd.DataFrame):
        if has_opinions(names := list(map(str, source.columns))) and "row" not in label_columns(names):
            source = source.assign(row=pd.factorize(source.index)[0] + 1)  # As `Results.to_frame` indexes it.
        with tempfile.TemporaryDirectory(prefix="roast-") as folder:
            source.to_csv(path := Path(folder, "table.csv"), index=False)
            layout: sheets.Options = {"header": 1, "separator": ",", "quotes": True, "encoding": "utf-8"}
            with sheets.open_sheet(path, **layout | table) as sheet:
                yield (
                    replace(sheet, name="", account=sheet.account.replace(str(path), "The table")),
                    "Opinions",
                )
    else:
        paths = sheets.paths(source)
        with sheets.open_sheet(paths, **table) as sheet:
            yield sheet, prediction.title(paths)


def _read(sheet: Sheet) -> tuple[Sequence[Row], Sequence[Result] | None]:
    """A row for each review and, if the sheet has them, its opinions."""
    if sheets.opinions.is_table(sheet):
        found = sheets.opinions.read(sheet)
        results = [Result(one.row.id, one.review.text, one.review.quads, flag=one.flag) for one in found]
        return [one.row for one in found], results
    rows = list(sheet.rows)
    if not any(isinstance(row.cells.get("quads"), list) for row in rows):
        return rows, None
    return rows, [_from_record(sheet, row) for row in rows]


def _from_record(sheet: Sheet, row: Row) -> Result:
    try:
        if "quads" not in row.cells:
            raise ValueError("this review has no quads, though others have. Predict them all first.")
        review = jsonl.from_record(row.cells, row.id)
        jsonl.check_offsets(review)
    except ValueError as error:
        raise InputError(sheet.name, row.line, str(error)) from None
    del row.cells["quads"]  # They take more memory than all else.
    is_placed = all(span.spans for span in review.phrases())
    quads = (review if is_placed else locate(review)).quads
    return Result(review.id, review.text, quads, flag=sheets.cell_text(row.cells.get("flag")))
