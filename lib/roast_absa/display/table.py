"""One table, shown in a notebook or written as CSV, Markdown and booktabs LaTeX."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

import pandas as pd
from markupsafe import Markup
from tabulate import tabulate

from roast_absa.display import pages
from roast_absa.files import home, write_text

_NUMBER = re.compile(r"[-+−\[]?\d.*|[-–]( .*)?|OOM|")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"±": r"$\pm$", "−": "$-$", "×": r"$\times$", "≥": r"$\geq$", "≤": r"$\leq$", "→": r"$\to$"}
    | {"†": r"$^\dagger$", "‡": r"$^\ddagger$", "–": "--"}
)
# A table that is too wide shrinks to the line if the document has graphicx, and compiles without it too.
_FIT = (
    r"\providecommand{\resizebox}[3]{#3}",
    r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
)


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is the stem of its files. The frame's index is not shown, and floats get two decimals.

    If the frame's columns have two levels, the first is a heading over several columns.
    """

    name: str
    caption: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    #: What precedes the caption of a numbered table, such as "Table 8.". LaTeX numbers its own.
    label: str = ""
    #: Whether runs of rows belong together under the name in their first column.
    grouped: bool = False
    #: The row and column of each cell to set in bold, counted from 0.
    bold: frozenset[tuple[int, int]] = frozenset()
    #: What the CSV file holds, if the frame is laid out for the eye alone.
    data: pd.DataFrame | None = None

    @property
    def heading(self) -> str:
        return f"{self.label} {self.caption}".lstrip()

    @property
    def header(self) -> list[str]:
        return [str(column) for column in self.frame.columns.get_level_values(-1)]

    @property
    def spans(self) -> list[tuple[str, int]]:
        """Each heading above the header, and the number of columns that it covers."""
        if self.frame.columns.nlevels == 1:
            return []
        return [(str(text), len(list(run))) for text, run in groupby(self.frame.columns.get_level_values(0))]

    @property
    def rows(self) -> list[list[str]]:
        return [[_text(value) for value in row] for row in self.frame.itertuples(index=False)]

    @property
    def alignments(self) -> list[str]:
        """For each column, "right" if it holds numbers and otherwise "left"."""
        rows = self.rows
        return [
            "right" if all(_NUMBER.fullmatch(row[at]) for row in rows) else "left"
            for at in range(len(self.header))
        ]

    def csv(self) -> str:
        frame = self.frame if self.data is None else self.data
        rows = [[_text(value) for value in row] for row in frame.itertuples(index=False)]
        return str(pd.DataFrame(rows, columns=frame.columns).to_csv(index=False, lineterminator="\n"))

    def markdown(self) -> str:
        """Markdown has one line of header, so a heading over several columns goes into the first of them."""
        header, rows = list(map(_markdown, self.header)), self._set(_markdown, "**{}**")
        for text, first, _ in self._headings():
            header[first] = f"{_markdown(text)}: {header[first]}"
        body = tabulate(
            rows, header, "pipe", disable_numparse=True, colalign=self.alignments if rows else None
        )
        notes = "".join(f"- {_markdown(note)}\n" for note in self.notes)
        return f"**{_markdown(self.heading)}**\n\n{body}\n" + (notes and f"\n{notes}")

    def latex(self) -> str:
        body = (list(map(_latex, self.header)), *self._set(_latex, r"\textbf{{{}}}"))
        header, *rows = [" & ".join(row) + r" \\" for row in body]
        spans = " & ".join(rf"\multicolumn{{{width}}}{{c}}{{{_latex(text)}}}" for text, width in self.spans)
        rules = "".join(rf"\cmidrule(lr){{{first + 1}-{last + 1}}}" for _, first, last in self._headings())
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex(self.caption)}}}",
            rf"\label{{tab:{self.name}}}",
            *_FIT,
            rf"\begin{{tabular}}{{{''.join(side[0] for side in self.alignments)}}}",
            r"\toprule",
            *([spans + r" \\", rules] if spans else []),
            *(header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            *(rf"\par{{\raggedright\footnotesize {_latex(note)}\par}}" for note in self.notes),
            r"\end{table}",
        ]
        return "\n".join(lines) + "\n"

    def html(self) -> Markup:
        return pages.render("display/templates/table.html", table=self, sides=self.alignments)

    def write(self) -> None:
        """Write `tables/<name>.csv`, `.md` and `.tex`."""
        for suffix, text in {"csv": self.csv(), "md": self.markdown(), "tex": self.latex()}.items():
            write_text(home() / "tables" / f"{self.name}.{suffix}", text)

    def _set(self, escape: Callable[[str], str], bold: str) -> list[list[str]]:
        """The rows in a markup language, whose pattern for bold text is given."""
        return [
            [(bold if (y, x) in self.bold else "{}").format(escape(text)) for x, text in enumerate(row)]
            for y, row in enumerate(self.rows)
        ]

    def _headings(self) -> Iterator[tuple[str, int, int]]:
        """The spans that have a text, each with its first and last column."""
        first = 0
        for text, width in self.spans:
            if text:
                yield text, first, first + width - 1
            first += width

    def _repr_html_(self) -> str:
        return str(self.html())

    def __repr__(self) -> str:
        return f"<{self.heading}>"


def _text(value: object) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.2f}" if isinstance(value, float) else str(value)


def _markdown(text: str) -> str:
    # An underscore inside a word is plain text already.
    return re.sub(r"[\\`*\[\]<|$~&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
