import sys
from dataclasses import replace
from importlib import import_module

import pandas as pd
import pytest

from roast_absa.display.plot import Plot
from roast_absa.display.table import Table

AWKWARD = Table(
    "awkward", "5% & <b>", pd.DataFrame({"Name": ["a|b_c #1", "<i>"], "Id": ["007", "1"], "F1": [1.5, None]})
)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path))


def test_text_stays_text_in_every_format(tmp_path):
    AWKWARD.write()
    written = {path.suffix: path.read_text() for path in (tmp_path / "tables").iterdir()}
    assert written[".csv"] == "Name,Id,F1\na|b_c #1,007,1.50\n<i>,1,\n"
    assert r"| a\|b_c #1 | 007 | 1.50 |" in " ".join(written[".md"].split())
    assert r"a\textbar{}b\_c \#1 & 007 & 1.50 \\" in written[".tex"]
    assert r"\caption{5\% \& \textless{}b\textgreater{}}" in written[".tex"]
    assert "{lrr}\n\\toprule" in written[".tex"]
    assert not any(tag in AWKWARD.html() for tag in ("<i>", "<b>"))


def test_a_figure_is_redrawn_only_when_its_data_or_code_changes(tmp_path, monkeypatch):
    source = tmp_path / "drawing.py"
    source.write_text("def draw(figure, data):\n    figure.subplots().plot(data.x)\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "drawing", raising=False)
    plot = Plot("line", "A line", pd.DataFrame({"x": [1, 2]}), import_module("drawing").draw, (1, 1))

    def survives(plot):
        """Whether files that were rendered a little differently elsewhere are left alone."""
        paths = [plot.path("png"), plot.path("pdf")]
        for path in paths:
            path.write_bytes(path.read_bytes() + b"elsewhere")
        plot.write()
        return {path.read_bytes().endswith(b"elsewhere") for path in paths}

    plot.write()
    assert survives(plot) == {True}
    plot = replace(plot, data=pd.DataFrame({"x": [2, 1]}))
    assert survives(plot) == {False}
    source.write_text("def draw(figure, data):\n    figure.subplots().plot(data.x, 'o')\n")
    assert survives(plot) == {False}
