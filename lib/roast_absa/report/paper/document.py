"""A paper as plain data, and its two renderings. Its strings are text, never markup, in both."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable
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
        parts = {"header": table.header, "rows": rows, "sides": table.alignments, "notes": list(table.notes)}
        self.blocks.append(
            {"kind": "table", "name": table.name, "label": label, "caption": table.caption, **parts}
        )

    def figure(self, plot: Plot) -> None:
        self.pictures[plot.name] = plot.png()
        label = f"Figure {len(self.pictures)}"
        self.blocks.append({"kind": "figure", "name": plot.name, "label": label, "caption": plot.caption})

    def write_html(self, path: Path) -> None:
        """One file that needs no script, style sheet or network."""
        pictures = {name: b64encode(png).decode() for name, png in self.pictures.items()}
        page = pages.render(
            "report/paper/templates/paper.html", paper=self, pictures=pictures, split=self._split
        )
        write_text(path, page)

    def write_pdf(self, path: Path) -> None:
        """Set by typst in its built-in fonts, so that it needs no TeX and its bytes repeat."""
        content = {"title": self.title, "subtitle": self.subtitle, "blocks": self.blocks}
        sources = {
            "paper.typ": files("roast_absa.report.paper").joinpath("templates", "paper.typ").read_bytes(),
            "paper.json": json.dumps(content).encode(),
            **{f"{name}.png": png for name, png in self.pictures.items()},
        }
        with TemporaryDirectory() as folder, replacing(path) as new:
            for name, source in sources.items():
                Path(folder, name).write_bytes(source)
            typst.compile(Path(folder, "paper.typ"), output=new, ignore_system_fonts=True)

    def _split(self, text: str) -> list[tuple[str, str | None]]:
        """The text in stretches. One such as "Table 8" or "Tables 6" comes with the name of that table."""
        names = {block["label"]: block["name"] for block in self.blocks if block["kind"] == "table"}
        return [
            (part, names.get(part.replace("Tables", "Table"))) for part in re.split(r"(Tables? A?\d+)", text)
        ]
