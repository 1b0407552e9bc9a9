"""One table, shown in a notebook or written as CSV, Markdown and booktabs LaTeX."""

import re
from dataclasses import dataclass

import pandas as pd
from markupsafe import Markup
from tabulate import tabulate

from roast_absa.display import pages
from roast_absa.files import home, write_text

_NUMBER = re.compile(r"[-+−]?\d.*|[-–]( .*)?|OOM|")
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
    | {"±": r"$\pm$", "−": "$-$", "×": r"$\times$", "≥": r"$\geq$", "≤": r"$\leq$", "→": r"$\to$"}
)


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is the stem of its files. The frame's index is not shown, and floats get two decimals."""

    name: str
    caption: str
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()
    #: What precedes the caption of a numbered table, such as "Table 8.".
    label: str = ""
    #: Whether runs of rows belong together under the name in their first column.
    grouped: bool = False

    @property
    def heading(self) -> str:
        return f"{self.label} {self.caption}".lstrip()

    @property
    def header(self) -> list[str]:
        return [str(column) for column in self.frame.columns]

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
        return str(pd.DataFrame(self.rows, columns=self.header).to_csv(index=False, lineterminator="\n"))

    def markdown(self) -> str:
        header, *rows = [[_markdown(text) for text in row] for row in (self.header, *self.rows)]
        body = tabulate(
            rows, header, "pipe", disable_numparse=True, colalign=self.alignments if rows else None
        )
        notes = "".join(f"- {_markdown(note)}\n" for note in self.notes)
        return f"**{_markdown(self.heading)}**\n\n{body}\n" + (notes and f"\n{notes}")

    def latex(self) -> str:
        header, *rows = [" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.rows)]
        lines = [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{_latex(self.heading)}}}",
            rf"\label{{tab:{self.name}}}",
            rf"\begin{{tabular}}{{{''.join(side[0] for side in self.alignments)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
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
