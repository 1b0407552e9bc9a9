"""A paper as plain data, and its two renderings. Its strings are text, never markup, in both."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from roast_absa.display import pages
from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.files import replacing, write_text

# Stands on both sides of an exhibit's name until the exhibit has its number. No text holds this character.
_PENDING = "\0"
_MENTION = re.compile(r"(?:Table|Figure) A?\d+|(?:Tables|Figures) A?\d+(?:(?:–|, | and )A?\d+)*")
_NUMBER = re.compile(r"(?:(?:Table|Figure)s? )?(A?\d+)")


@dataclass
class Document:
    """Each block is a JSON object whose `kind` is the name of the method that added it."""

    title: str = ""
    subtitle: str = ""
    blocks: list[dict[str, Any]] = field(default_factory=list)
    #: The PNG of each figure, by its name.
    pictures: dict[str, bytes] = field(default_factory=dict)
    _added_tables: int = 0

    def name(self, title: str, subtitle: str) -> None:
        self.title, self.subtitle = title, subtitle

    def heading(self, text: str, level: int = 1) -> None:
        anchor = re.sub(r"\W+", "-", text.lower())
        self.blocks.append({"kind": "heading", "text": text, "level": level, "anchor": anchor})

    def contents(self) -> None:
        self.blocks.append({"kind": "contents"})

    def mention(self, kind: str, name: str) -> str:
        """What will read "Table A3", say, wherever that table or figure comes to stand."""
        return f"{_PENDING}{kind}-{name}{_PENDING}"

    def paragraph(self, text: str) -> None:
        self.blocks.append({"kind": "paragraph", "text": text})

    def quote(self, text: str) -> None:
        self.blocks.append({"kind": "quote", "text": text})

    def bullets(self, items: Iterable[str]) -> None:
        self.blocks.append({"kind": "bullets", "lines": list(items)})

    def table(self, table: Table) -> None:
        """The paper's tables keep their numbers, and ours are numbered A1, A2 and so on."""
        if not (label := table.label.rstrip(".:")):
            self._added_tables += 1
            label = f"Table A{self._added_tables}"
        rows = table.rows
        if table.grouped:  # A name stands once for its published and measured lines.
            names = [row[0] for row in rows]
            rows = [
                ["" if row[0] == above else row[0], *row[1:]]
                for row, above in zip(rows, ["", *names], strict=False)
            ]
        bold = [[(y, x) in table.bold for x in range(len(row))] for y, row in enumerate(rows)]
        grid = {"spans": table.spans, "header": table.header, "sides": table.alignments, "rows": rows}
        self._exhibit("table", table, label, **grid, bold=bold, notes=list(table.notes))

    def figure(self, plot: Plot) -> None:
        self.pictures[plot.name] = plot.png()
        self._exhibit("figure", plot, f"Figure {len(self.pictures)}", inches=plot.size[0])

    def write_html(self, path: Path) -> None:
        """One file that needs no script, style sheet or network."""
        pictures = {name: b64encode(png).decode() for name, png in self.pictures.items()}
        write_text(path, pages.render("report/paper/templates/paper.html", **self._set(), pictures=pictures))

    def write_pdf(self, path: Path) -> None:
        """Set by typst in its built-in fonts, so that it needs no TeX and its bytes repeat."""
        sources = {
            "paper.typ": files("roast_absa.report.paper").joinpath("templates", "paper.typ").read_bytes(),
            "paper.json": json.dumps(self._set()).encode(),
            **{f"{name}.png": png for name, png in self.pictures.items()},
        }
        with TemporaryDirectory() as folder, replacing(path) as new:
            for name, source in sources.items():
                Path(folder, name).write_bytes(source)
            typst.compile(Path(folder, "paper.typ"), output=new, ignore_system_fonts=True)

    def _exhibit(self, kind: str, shown: Table | Plot, label: str, **parts: Any) -> None:
        names = {"name": shown.name, "anchor": f"{kind}-{shown.name}", "label": label}
        self.blocks.append({"kind": kind, **names, "caption": shown.caption, **parts})

    def _set(self) -> dict[str, Any]:
        """What both renderings show. Running text is cut into stretches, each with its link or None."""
        anchors = {block["label"]: block["anchor"] for block in self.blocks if "label" in block}
        blocks = [dict(block) for block in self.blocks]
        for block in blocks:
            if running := {"paragraph": "text", "table": "caption", "figure": "caption"}.get(block["kind"]):
                block["stretches"] = list(_stretches(block[running], anchors))
            for name in {"lines", "notes"} & block.keys():
                block[name] = [list(_stretches(text, anchors)) for text in block[name]]
        return {"title": self.title, "subtitle": self.subtitle, "blocks": blocks}


def _stretches(text: str, anchors: dict[str, str]) -> Iterator[tuple[str, str | None]]:
    """Each number in a mention is a link, so "Tables 6–9" has two."""
    for label, anchor in anchors.items():
        text = text.replace(f"{_PENDING}{anchor}{_PENDING}", label)
    if _PENDING in text:
        raise KeyError(f"The paper mentions {text.split(_PENDING)[1]}, but does not show it.")
    done = 0
    for mention in _MENTION.finditer(text):
        kind = mention[0].split()[0].removesuffix("s")
        for number in _NUMBER.finditer(text, *mention.span()):
            yield text[done : number.start()], None
            yield number[0], anchors.get(f"{kind} {number[1]}")
            done = number.end()
    yield text[done:], None
