import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from roast_absa import Quad, Review, Span
from roast_absa.positions import locate

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

HOSTILE = '</script><!--<script><img src=x onerror="document.title=1"> {{ 1 + 1 }} &amp; \u2028 __proto__'


def review(id, text, *quads, domain="hotels"):
    found = (Quad(t and Span(t), category, Span(o), polarity) for t, category, o, polarity in quads)
    return locate(Review(id, text, tuple(found), domain)), ""


REVIEWS = [
    review(
        "1", "Nice bed, bad wifi.", ("bed", "rooms", "Nice", "positive"), ("wifi", "net", "bad", "negative")
    ),
    review(
        "2", "Bed soft and big.", ("Bed", "rooms", "soft", "positive"), ("Bed", "rooms", "big", "positive")
    ),
    review(
        "3", "Hard bed. Awful.", ("bed", "rooms", "Hard", "negative"), (None, "stay", "Awful", "negative")
    ),
    review("4", "बैटरी अच्छी है।", ("बैटरी", "battery", "अच्छी", "positive"), domain="phones"),
    review("5", "సంగీతం చాలా బాగుంది", ("సంగీతం", "music", "చాలా బాగుంది", "positive"), domain="movies"),
    review(HOSTILE, HOSTILE, ("__proto__", HOSTILE, "</script>", "neutral")),
    review("7", "We came on Monday."),
    (Review("8", "电池很耐用"), "untrained script: Han"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page of reviews, which must raise no error and ask for nothing else."""
    path, page, troubles = tmp_path / "page.html", browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or troubles.append(request.url))

    def show(reviews, title="Opinions"):
        page.write(path, reviews, title)
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert not troubles


def table(page, name):
    return [
        [cell for cell in row.split("\t") if cell.strip()]
        for row in page.locator(f"#{name} tbody tr").all_inner_texts()
    ]


def ids(page):
    return [meta.partition(" ")[0] for meta in page.locator(".meta").all_inner_texts()]


def test_summaries_count_reviews(show):
    page = show(REVIEWS)
    assert [cell.strip() for cell in table(page, "categories")[0]] == ["rooms", "2", "1", "0"]
    assert table(page, "praised") == [["bed", "2", "1"], ["बैटरी", "1", "0"], ["సంగీతం", "1", "0"]]
    assert table(page, "criticised") == [["wifi", "1", "0"], ["bed", "1", "2"]]
    expect(page.locator("#flags")).to_contain_text("untrained script: Han (1)")


def test_clicks_and_filters_lead_to_the_reviews(show):
    page = show(REVIEWS)
    page.locator("#criticised").get_by_role("button", name="bed").click()
    assert ids(page) == ["3"]
    page.select_option("[name=polarity]", "")
    assert ids(page) == ["1", "2", "3"]
    for name, value, expected in [
        ("category", "net", ["1"]),
        ("domain", "phones", ["4"]),
        ("show", "none", ["7"]),
        ("show", "flagged", ["8"]),
    ]:
        page.get_by_role("button", name="Clear").click()
        page.select_option(f"[name={name}]", value)
        assert ids(page) == expected
    expect(page.locator("article")).not_to_contain_text("No opinions")
    page.get_by_role("button", name="Clear").click()
    page.fill("[name=search]", "చాలా")
    expect(page.locator("#count")).to_have_text("1 of 8", timeout=30_000)
    assert page.locator("mark").all_inner_texts() == ["సంగీతం", "చాలా బాగుంది"]
    page.locator("mark").first.hover()
    expect(page.locator(".linked")).to_have_count(3)


def test_review_text_stays_text(show):
    page = show(REVIEWS, title=HOSTILE)
    page.evaluate("document.querySelectorAll('sup').forEach(label => label.remove())")
    assert page.locator(".text").all_text_contents() == [review.text for review, _ in REVIEWS]
    assert page.locator("h1").text_content() == page.title() == HOSTILE
    assert page.locator("img").count() == 0


def test_many_reviews_are_all_counted_and_drawn_a_page_at_a_time(show):
    page = show(REVIEWS[:2] * 600)
    assert table(page, "praised") == [["bed", "1,200", "0"]]
    assert page.locator("article").count() == 50
    page.get_by_role("button", name="Show more reviews").click()
    assert page.locator("article").count() == 100
