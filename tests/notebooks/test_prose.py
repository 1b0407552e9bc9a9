"""The notebooks' links, and the sentence that follows each table."""

import re
from itertools import pairwise

import pytest

from roast_absa.experiments import notebooks

pytestmark = pytest.mark.parametrize("name", notebooks.names())


def prose(name):
    return "\n".join(cell.source for cell in notebooks.read(name).cells if cell.cell_type == "markdown")


def headings(text):
    return re.findall(r"^#+ (.*)", text, re.MULTILINE)


def test_every_link_has_its_file_and_its_heading(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(name)):
        if not target:  # Jupyter keeps a heading's capitals in its anchor, and GitHub does not.
            assert anchor.replace("-", " ") in headings(prose(name))
            continue
        text = (notebooks.path(name).parent / target).read_text("utf-8")
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings(text)]
        assert anchor in ("", *anchors), target


def test_a_sentence_follows_each_table(name):
    for cell, following in pairwise(notebooks.read(name).cells):
        last = cell.outputs[-1].get("data", {}) if cell.get("outputs") else {}
        if "<table" in last.get("text/html", ""):
            is_its_figure = any("image/png" in out.get("data", {}) for out in following.get("outputs", ()))
            is_prose = following.cell_type == "markdown" and not following.source.startswith("#")
            assert is_prose or is_its_figure, cell.source
