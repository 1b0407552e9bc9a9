"""The answers for one review and for many, and their rows in a table."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roast_absa.display import highlight, pages
from roast_absa.reviews import Quad, Review, Span
from roast_absa.sheets import Row, Sheet

if TYPE_CHECKING:
    import pandas as pd

OFFSET_COLUMNS = ("target_start", "target_end", "opinion_start", "opinion_end")
COLUMNS = ("target", "category", "opinion", "polarity", "score", *OFFSET_COLUMNS, "domain", "flag")

if TYPE_CHECKING:
    import pandas as pd

#: How many reviews a notebook shows.
SHOWN = 20


@dataclass(frozen=True, slots=True)
class Result(Review):
    """A review with its predicted quads. A `flag` says why the model could not read it, or part of it."""

    flag: str = ""
    #: If the review was joined from several columns of a table, the column of each quad.
    columns: tuple[str, ...] = ()

    def rows(self) -> list[tuple[Any, ...]]:
        """The values of `COLUMNS` for each quad. A review without quads has one row."""
        found = [_values(quad) for quad in self.quads] or [(None,) * (len(COLUMNS) - 2)]
        return [(*values, self.domain, self.flag or None) for values in found]

    def to_frame(self) -> "pd.DataFrame":
        """One row per quad."""
        return frame(self.rows())

    def _repr_html_(self) -> str:
        return str(highlight.html(self, self.flag and f"Flagged: {self.flag}."))


def frame(rows: list[tuple[Any, ...]]) -> "pd.DataFrame":
    """Rows of results as a table whose columns have the same types whatever is missing from them."""
    import pandas as pd

    types = dict.fromkeys(COLUMNS, "str") | {"score": "float64"} | dict.fromkeys(OFFSET_COLUMNS, "Int64")
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(types)


def _values(quad: Quad) -> tuple[Any, ...]:
    target, opinion = (span and span.text for span in (quad.target, quad.opinion))
    offsets = (*_extent(quad.target), *_extent(quad.opinion))
    return target, quad.category, opinion, quad.polarity, quad.score, *offsets


def _extent(span: Span | None) -> tuple[int | None, int | None]:
    return (span.spans[0][0], span.spans[-1][1]) if span and span.spans else (None, None)


class Results(tuple[Result, ...]):
    """One result for each input, in order. `labels` is the index of the Series that they came from."""

    labels: "pd.Index[Any] | None"

    def __new__(cls, results: Iterable[Result], labels: "pd.Index[Any] | None" = None) -> "Results":
        self = super().__new__(cls, results)
        self.labels = labels
        return self

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        if isinstance(at, slice):
            return Results(found, None if self.labels is None else self.labels[at])
        return found

    def to_frame(self, text: bool = True) -> "pd.DataFrame":
        """One row per quad, and one for a review without quads, indexed like the input.

        With `text=False` it joins to the table that the reviews came from: `table.join(frame)`.
        """
        rows = [(at, row) for at, result in enumerate(self) for row in result.rows()]
        positions = [at for at, _ in rows]
        table = frame([row for _, row in rows])
        if text:
            table.insert(0, "text", [self[at].text for at in positions])
            table = table.astype({"text": "str"})
        return table.set_axis(positions if self.labels is None else self.labels.take(positions))

    def save(self, path: Path | str, force: bool = False) -> None:
        """Write a table, JSONL or the HTML page, by the extension, as `roast predict` does."""
        from roast_absa.analyst import outputs

        sheet = self.to_sheet()
        answers = zip(sheet.rows, self, strict=True)
        outputs.write(outputs.destination(path, force), sheet, answers, "Opinions")

    def to_sheet(self) -> Sheet:
        """The reviews as if they had been read from a file."""
        rows = (Row(0, result.id, result.text, {"id": result.id, "text": result.text}) for result in self)
        return Sheet(["id", "text"], "text", len(self), rows)

    def _repr_html_(self) -> str:
        return str(pages.render("analyst/templates/results.html", shown=self[:SHOWN], rest=len(self) - SHOWN))
