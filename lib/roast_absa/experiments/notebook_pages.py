"""Executed notebooks as HTML pages that need no network."""

import re
from functools import cache
from pathlib import Path

from nbconvert import HTMLExporter
from nbformat import NotebookNode

from roast_absa.experiments.notebooks import stripped
from roast_absa.files import home, replacing

# JupyterLab's look, without the scripts that it would fetch. On a phone, a wide table scrolls.
_TEMPLATE = """{% extends "lab/index.html.j2" %}
{% block html_head_js %}{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}{{ super() }}
<style>
.jp-RenderedHTMLCommon { overflow-x: auto; }
.jp-RenderedHTMLCommon table:has(> colgroup) { min-width: 56em; }
</style>
{% endblock %}
"""


def export(name: str, notebook: NotebookNode) -> Path:
    """Write `build/notebooks/<name>.html`, whose links to other notebooks lead to their pages."""
    notebook = stripped(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"(\]\(\w+)\.ipynb", r"\1.html", cell.source).replace("](../", "](../../")
    page, _ = _exporter().from_notebook_node(notebook, {"metadata": {"name": name}})
    path = home() / "build" / "notebooks" / f"{name}.html"
    with replacing(path) as new:
        new.write_text(page, "utf-8")
    return path


@cache
def _exporter() -> HTMLExporter:
    return HTMLExporter(raw_template=_TEMPLATE)
