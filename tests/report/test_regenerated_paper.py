"""`build()` as a whole, and both renderings of the paper."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
import synthetic_records as synthetic
from bs4 import BeautifulSoup

from roast_absa.display.table import Table
from roast_absa.experiments import Run
from roast_absa.experiments.workspace import as_home
from roast_absa.files import BUNDLE
from roast_absa.report import build, exhibits
from roast_absa.report.cells import published_cells
from roast_absa.report.paper import findings
from roast_absa.report.paper.document import Document
from roast_absa.report.results import overview

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    for figure in BUNDLE.glob("figures/corpus_*"):  # Up to date already, and slow to draw.
        (folder / "figures").mkdir(exist_ok=True)
        shutil.copy(figure, folder / "figures")
    with as_home(folder):
        runs = [Run("span-pair", "roast", "coursera", "laptop"), Run("gas", "roast", "coursera", "paper")]
        synthetic.write(runs, synthetic.noisy(0.4))
        build.build()
    return folder


def pdf_text(path):
    return subprocess.run(["pdftotext", path, "-"], capture_output=True, text=True, check=True).stdout


def test_cells_csv_has_every_published_cell_with_a_value_or_a_reason(built):
    cells = pd.read_csv(built / "tables" / "cells.csv", dtype=str, keep_default_na=False)
    printed = [[c.table, c.row, c.column, c.published] for c in published_cells()]
    assert list(cells) == ["table", "row", "column", "published", "measured", "note"]
    assert cells.iloc[: len(printed), :4].to_numpy().tolist() == printed
    assert not cells.iloc[len(printed) :]["published"].any()
    assert ((cells["measured"] != "") | (cells["note"] != "")).all()
    assert not cells.duplicated(["table", "row", "column"]).any()


def test_runs_csv_has_a_row_for_each_run_task_and_test_domain(built):
    runs = pd.read_csv(built / "tables" / "runs.csv")
    promised = (
        "method task domain trained_on backbone profile setting seed device f1 f1_unseen epoch_s peak_gib"
    )
    assert {*promised.split(), "reviews_per_s"} <= set(runs)
    assert runs.groupby(["method", "transfer"]).size().tolist() == [1, 3, 3]


def test_the_page_stands_alone_and_opens_with_the_verdicts(built):
    html = (built / "build" / "paper.html").read_text("utf-8")
    assert re.findall("<h3.*?>(.*)</h3>", html)[:3] == ["What reproduced", "What did not", "What was not run"]
    assert {int(number) for number in re.findall(r"<strong>Table (\d+)\.", html)} == set(range(1, 12))
    assert all(re.match("#|data:", address) for address in re.findall('(?:src|href)="(.{5})', html))
    assert html.count("<img") == len(list(built.glob("figures/*.png")))


def test_the_abstract_agrees_with_the_tables_and_links_to_them(built):
    page = BeautifulSoup((built / "build" / "paper.html").read_text("utf-8"), "html.parser")
    abstract = " ".join(paragraph.get_text() for paragraph in page.main("p")[:2])
    cells = pd.read_csv(built / "tables" / "cells.csv", dtype=str).dropna(subset=["published", "measured"])
    counts, scores = (cells[cells.table.isin(numbers.split())] for numbers in ("2 3 4 5 10", "6 7 8 9"))
    assert f"Of the {len(counts)} corpus statistics" in abstract
    assert f"{sum(counts.published == counts.measured)} equal the paper's" in abstract
    assert f"rerun {len(scores)} of its 58 experiments. Of 1 published score rerun at full size" in abstract
    leak = pd.read_csv(built / "tables" / "leakage.csv", index_col=0).loc["Phones_Eng"]
    assert f"{leak['Test in train']:.0f} of the {leak['Test reviews']:.0f} in Phones_Eng" in abstract
    assert "SpanPair" not in abstract  # One domain gives no mean.
    links = [link for link in page.main("a") if not link.find_parent("nav")]
    assert len(links) > 30
    for link in links:
        assert page.find(id=link["href"][1:]).strong.get_text().endswith(f" {link.get_text().split()[-1]}.")
    assert [link.get_text() for link in page.nav("a")] == [h.get_text() for h in page("h2")[1:]]


@needs_poppler
def test_the_pdf_has_all_eleven_tables(built):
    text = pdf_text(built / "build" / "paper.pdf")
    assert all(
        re.search(rf"^Table {number}\. [A-Z]", text.replace("\f", ""), re.M) for number in range(1, 12)
    )


@needs_poppler
def test_the_pdf_has_contents_and_each_mention_links_to_the_page_of_its_table(built):
    path = built / "build" / "paper.pdf"
    pages = pdf_text(path).split("\f")
    assert "Contents" in pages[0] + pages[1] and "Does the ranking hold?" in pages[0] + pages[1]
    command = ["pdftohtml", "-xml", "-i", "-stdout", path]
    xml = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    links = re.findall(r'<a href="[^"]*#(\d+)">[^<]*?(Table A?\d+)[^<]*</a>', xml)
    assert len(links) > 20
    for page, label in links:
        assert re.search(rf"^{label}\. ", pages[int(page) - 1], re.M), label


def test_the_headline_figure_follows_the_abstract_and_shows_table_8(built):
    page = BeautifulSoup((built / "build" / "paper.html").read_text("utf-8"), "html.parser")
    assert [tag.name for tag in page.main(recursive=False)[:5]] == ["h2", "p", "p", "figure", "nav"]
    assert page.figure["id"] == "figure-headline"
    table = pd.read_csv(built / "tables" / "table08_roast.csv")
    with as_home(built):
        bars = overview.headline_plot().data
    drawn = bars[bars["Text"] != "not run"].round(2).groupby("Source")["F1"].agg(list)
    assert drawn["Published"] == table["Published"].dropna().tolist()
    assert drawn["Our rerun"] + drawn["Our method"] == table["Measured"].dropna().tolist()


def test_on_a_phone_the_page_fits_and_a_scrolled_table_keeps_its_row_names(built, phone):
    phone.goto((built / "build" / "paper.html").as_uri())
    assert phone.evaluate("document.documentElement.scrollWidth") == 390
    # At 120 px to the inch, a figure's labels are 14 px high.
    assert phone.evaluate("[...document.images].every(i => i.width / i.getAttribute('width') > 0.65)")
    table = phone.locator("#table-table08_roast .scroll")
    assert table.evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 100
    assert table.locator("td").first.bounding_box()["x"] == pytest.approx(table.bounding_box()["x"], abs=1)


def test_a_mention_of_a_table_that_is_not_shown_is_an_error(tmp_path):
    document = Document()
    document.paragraph(document.mention("table", "absent"))
    with pytest.raises(KeyError, match="table-absent"):
        document.write_html(tmp_path / "paper.html")


def test_a_second_build_changes_no_byte(built):
    def contents():
        return {path: path.read_bytes() for path in built.rglob("*") if path.is_file()}

    before = contents()
    with as_home(built):
        build.build()
    assert contents() == before


def test_without_records_every_exhibit_and_finding_says_so(tmp_path):
    with as_home(tmp_path):
        shown = exhibits.of_results()
        assert all(table.notes for table in shown if isinstance(table, Table))
        assert all(plot.png().startswith(b"\x89PNG") for plot in shown if not isinstance(plot, Table))
        for name in [
            "span_pair",
            "paired_tests",
            "unseen_reviews",
            "speed",
            "transfers",
            "mistakes",
            "reliability",
        ]:
            (sentence,) = getattr(findings, name)()
            assert re.search(r"\b[Nn]o\b", sentence) and not re.search(r"\d", sentence)


@needs_poppler
def test_text_is_never_markup(tmp_path):
    text = "<b>#panic()</b> *a* $b$"
    document = Document(text, "")
    document.bullets([text])
    document.table(Table("t", text, pd.DataFrame({text: [text]}), (text,)))
    document.table(Table("empty", "Empty", pd.DataFrame(columns=["a"])))
    document.write_html(tmp_path / "paper.html")
    document.write_pdf(tmp_path / "paper.pdf")
    assert "<b>" not in (tmp_path / "paper.html").read_text("utf-8")
    assert pdf_text(tmp_path / "paper.pdf").count(text) == 6
