import re
import shutil
import subprocess

import pytest
from planted_reviews import read_csv, record, records, write
from playwright.sync_api import expect, sync_playwright

from roast_absa.analyst import report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
expect.set_options(timeout=60_000)

HOSTILE = '=</script><!--<img src=x onerror="document.title=1"> {{ 1 + 1 }} &amp; __proto__'
LONG = "A rat ran by, and the room was dirty. " + "We waited. " * 400 + "The very end."
RECORDS = [
    *records(500),
    *(
        record(HOSTILE, HOSTILE, ("__proto__", "</script>", HOSTILE, "negative"), platform=HOSTILE)
        for _ in "123"
    ),
    record(
        "emoji", "😀😀 Great app, but it doesn’t sync.", ("app", "doesn’t sync", "reliability", "negative")
    ),
    record("long", LONG, ("room", "dirty", "design_features", "negative"), secret="Private note"),
    *(record(f"pt{n}", "O quarto era sujo.", flag="untrained language: Portuguese") for n in range(4)),
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    report.build(write(folder / "app.jsonl", RECORDS), by="platform").save(folder / "report.html")
    (folder / "away.html").write_text("<link rel=icon href=data:,>Elsewhere")
    return folder / "report.html"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, path):
    """Open a view of the page, which must raise no error and ask for nothing else."""
    context, troubles = browser.new_context(), []
    page = context.new_page()
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(path.parent.as_uri()) or troubles.append(request)
    )

    def show(view=""):
        page.goto(f"{path.as_uri()}#{view}")
        return page

    yield show
    context.close()
    assert not troubles


def holding(name):
    return [one for one in RECORDS if name in one.get("planted", "")]


def expect_count(page, count):
    expect(page.locator("#view")).to_have_text(re.compile(rf"^(All )?{count} review"))


def printed(page, tmp_path):
    page.pdf(path=tmp_path / "view.pdf")
    command = ["pdftotext", "-raw", tmp_path / "view.pdf", "-"]
    return " ".join(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


def test_every_count_and_share_is_that_of_the_reviews_it_leads_to(show):
    page = show("view=reviews")
    expect_count(page, len(RECORDS))
    links = page.evaluate("""async () => {
        const found = [];
        for (const link of document.querySelectorAll("#overview a[href*='view=']")) {
            if (!/^[\\d.,]+(%| reviews?| read)?$/.test(link.text)) continue;
            history.replaceState(null, "", link.getAttribute("href"));
            dispatchEvent(new PopStateEvent("popstate"));
            await new Promise((done) => queueMicrotask(() => queueMicrotask(done)));
            found.push([link.text, ...["view", "view-share"].map((id) => window[id].textContent)]);
        }
        return found;
    }""")
    assert len(links) > 100
    for text, heading, note in links:
        if text.endswith("%"):
            assert note.startswith(f"That is {text} of") or (text == "0%" and heading.startswith("0 ")), (
                heading
            )
        else:
            assert heading.split()[0] == text.split()[0]


def test_a_view_survives_reload_back_and_leaving(show, path):
    page = show()
    link = page.locator("#by-category tr", has_text="waiting").locator("a").first
    link.focus()
    page.keyboard.press("Enter")
    expect_count(page, len(holding("late")))
    expect(page.locator("#view")).to_be_focused()
    page.go_back()
    expect(link).to_be_focused()
    expect(link).to_be_in_viewport()
    page.go_forward()
    page.locator("[name=group]").focus()
    page.select_option("[name=group]", "Web")
    narrowed = sum(one["platform"] == "Web" for one in holding("late"))
    expect_count(page, narrowed)
    expect(page.locator("[name=group]")).to_be_focused()
    for leave_and_return in (
        page.reload,
        lambda: (page.goto(path.with_name("away.html").as_uri()), page.go_back()),
    ):
        leave_and_return()
        expect_count(page, narrowed)
        expect(page.locator("[name=group]")).to_have_value("Web")
    page.go_back()
    expect_count(page, len(holding("late")))
    expect(page.locator("[name=group]")).to_have_value("")
    page.get_by_role("link", name="Summary").click()
    page.locator(".sentences a").last.click()
    expect_count(page, 4)
    expect(page.locator(".review").first).to_contain_text("does not read (Portuguese)")


def test_a_view_prints_and_downloads_whole(show, tmp_path):
    page = show("view=reviews&polarity=negative&category=size")
    ids = [one["id"] for one in RECORDS if one in holding("small") or one in holding("large")]
    expect_count(page, len(ids))
    assert page.locator(".review").count() == 50 < len(ids)
    with page.expect_download() as download:
        page.click("#download")
    assert [row["id"] for row in read_csv(download.value.path())] == ids
    if shutil.which("pdftotext"):
        text = printed(page, tmp_path)
        assert f"{len(ids)} reviews with a complaint in the category “size”" in text
        assert re.findall(r"Review (\d+) ·", text) == ids
        expect(page.locator(".review")).to_have_count(50)


def test_search_finds_whole_words_in_any_order_and_users_text_stays_text(show, path):
    page = show("view=reviews")
    for words, marked in [("dirty room", ["room", "dirty"]), ("rat", ["rat"]), ("doesn't", ["doesn’t"])]:
        page.fill("[name=q]", words)
        expect(page.locator("mark")).to_have_text(marked)
    assert "".join(page.locator(".opinion").all_text_contents()) == "doesn’t sync"
    page.fill("[name=q]", "cras")
    expect(page.locator("#view-share")).to_contain_text("Words match whole")
    page.fill("[name=q]", "crash*")
    expect_count(page, len(holding("crash")))
    page.fill("[name=q]", "onerror")
    expect(page.locator(".text")).to_have_text([HOSTILE] * 3)
    with page.expect_download() as download:
        page.click("#download")
    rows = read_csv(download.value.path())
    assert list(rows[0]) == ["id", "date", "rating", "group", "text", "flag", "complaints", "praise"]
    assert rows[0]["text"] == f"'{HOSTILE}"
    assert page.locator("img").count() == 0
    assert "Private note" not in path.read_text()


def test_charts_on_a_dark_phone_and_on_paper(show, tmp_path):
    page = show("view=reviews&q=rat")
    page.set_viewport_size({"width": 390, "height": 760})
    page.emulate_media(color_scheme="dark")
    page.reload()
    expect(page.locator(".review")).to_be_in_viewport()
    assert page.locator(".text").evaluate("text => text.scrollHeight == text.clientHeight")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(20, 23, 27)"
    page.get_by_role("link", name="Trends").click()
    page.select_option("[name=period]", "quarter")
    assert "period=quarter" in page.url
    points = page.locator("#trend-charts .chart").first.locator(".point")
    expect(points).to_have_count(4)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    if shutil.which("pdftotext"):
        text = printed(page, tmp_path)
        for words in ("Difference in stars", "Q3 2025", "design features", "Groups by platform"):
            assert words in text
    points.last.click(force=True)
    expect(page.locator("#view")).to_contain_text("from 1 October 2025, up to 31 December 2025")
