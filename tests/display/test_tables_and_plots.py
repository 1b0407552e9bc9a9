import shutil
import subprocess
import sys
from dataclasses import replace
from importlib import import_module

import pandas as pd
import pytest

from roast_absa.display.plot import Plot
from roast_absa.display.table import Table
from roast_absa.files import BUNDLE

AWKWARD = Table(
    "awkward", "5% & <b>", pd.DataFrame({"Name": ["a|b_c #1", "<i>"], "Id": ["007", "1"], "F1": [1.5, None]})
)
PAIRED = Table(
    "paired",
    "Paired",
    pd.DataFrame({("", "Name"): ["* [x]†"], ("A", "paper"): [1.0], ("A", "ours"): [2.0]}),
    label="Table 8.",
    bold=frozenset({(0, 2)}),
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


def test_headings_over_columns_and_bold_cells():
    assert "| Name | A: paper | ours |" in " ".join(PAIRED.markdown().split())
    assert "| 1.00 | **2.00** |" in " ".join(PAIRED.markdown().split())
    assert r"\multicolumn{2}{c}{A} \\" + "\n" + r"\cmidrule(lr){2-3}" in PAIRED.latex()
    assert r"1.00 & \textbf{2.00} \\" in PAIRED.latex()
    assert 'colspan="2"' in PAIRED.html() and "<b>2.00</b>" in PAIRED.html()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_compiles_in_latex_with_one_number_and_fits_the_line(tmp_path):
    sources = [path.read_text("utf-8") for path in sorted(BUNDLE.glob("tables/*.tex"))]
    assert len(sources) > 11 and not any(r"\caption{Table" in source for source in sources)
    tables = "\\clearpage\n".join([*sources, AWKWARD.latex(), PAIRED.latex()])
    # The last table goes without graphicx's command, as in a document that has only booktabs.
    bare = r"\let\resizebox\undefined" + replace(PAIRED, name="bare").latex()
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    (tmp_path / "all.tex").write_text(rf"{preamble}\begin{{document}}{tables}{bare}\end{{document}}", "utf-8")
    command = ["pdflatex", "-draftmode", "-halt-on-error", "-interaction=nonstopmode", "all.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert result.returncode == 0, result.stdout[-2000:]
    assert "Overfull \\hbox" not in result.stdout and "Missing character" not in (
        tmp_path / "all.log"
    ).read_text("latin-1")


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
