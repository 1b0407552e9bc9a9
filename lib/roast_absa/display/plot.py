"""Figures in one style, redrawn only when their data or code changes.

Rendering differs between machines and library versions. So each file carries a fingerprint of its data and
code, and is left alone for as long as that holds.
"""

import hashlib
import inspect
import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import matplotlib.rcsetup
import matplotlib.style
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from roast_absa.files import home, replacing

#: Colours that stay apart for colour-blind readers.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f", "#000000")
POLARITY_COLOURS = {"positive": "#0072b2", "negative": "#d55e00", "neutral": "#999999", "conflict": "#000000"}
#: In inches. A figure this narrow can be read whole on a phone.
WIDTH = 4.6
_DPI = 200


@dataclass(frozen=True, eq=False)
class Plot:
    """`draw` fills an empty figure of `size` inches from `data` alone. `name` is the stem of its files."""

    name: str
    caption: str
    data: pd.DataFrame
    draw: Callable[[Figure, pd.DataFrame], None]
    size: tuple[float, float] = (WIDTH, 3.5)

    def write(self) -> None:
        """Write `figures/<name>.png` and `.pdf`, unless they are up to date."""
        stale = [kind for kind in ("png", "pdf") if self._saved(kind) is None]
        if not stale:
            return
        for kind, content in self._render(stale).items():
            with replacing(self.path(kind)) as scratch:
                scratch.write_bytes(content)

    def path(self, kind: str = "png") -> Path:
        return home() / "figures" / f"{self.name}.{kind}"

    def png(self) -> bytes:
        """The picture, without writing any file."""
        return self._saved("png") or self._render(["png"])["png"]

    def _fingerprint(self) -> str:
        sources = (inspect.getsource(inspect.getmodule(code) or code) for code in (self.draw, Plot))
        data = self.data.to_csv(float_format="%.6g", lineterminator="\n")
        return hashlib.sha256("\0".join([*sources, data, str(self.size)]).encode()).hexdigest()[:16]

    def _saved(self, kind: str) -> bytes | None:
        content = self.path(kind).read_bytes() if self.path(kind).is_file() else b""
        return content if content and self._fingerprint().encode() in content else None

    def _render(self, kinds: list[str]) -> dict[str, bytes]:
        style = {
            **sns.axes_style("whitegrid"),
            **sns.plotting_context("paper"),
            "axes.labelsize": 9,
            "axes.prop_cycle": matplotlib.rcsetup.cycler(color=PALETTE),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "font.sans-serif": ["DejaVu Sans"],
            "grid.color": "#e6e6e6",
            "legend.frameon": False,
            "pdf.fonttype": 42,
        }
        files = {}
        with matplotlib.style.context(["default", style]):
            figure = Figure(self.size, layout="constrained")
            self.draw(figure, self.data)
            for kind in kinds:
                undated = {"CreationDate": None} if kind == "pdf" else {}
                buffer = io.BytesIO()
                figure.savefig(
                    buffer, format=kind, dpi=_DPI, metadata={"Keywords": self._fingerprint(), **undated}
                )
                files[kind] = buffer.getvalue()
        return files

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": round(100 * self.size[0])}

    def __repr__(self) -> str:
        return f"<{self.caption}>"
