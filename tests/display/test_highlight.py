from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from roast_absa import Quad, Review, Span
from roast_absa.display.highlight import html, pieces


@st.composite
def reviews(draw):
    text = draw(st.text("ab <>&\"'बै", max_size=15))
    fragment = st.tuples(*[st.integers(0, len(text))] * 2).map(sorted).map(tuple)
    span = st.none() | st.lists(fragment, max_size=2).map(lambda fragments: Span.at(text, *fragments))
    quad = st.builds(
        Quad, span, st.sampled_from([None, "<x>"]), span, st.sampled_from(["positive", "negative"])
    )
    return Review("1", text, tuple(draw(st.lists(quad, max_size=3))))


@given(reviews())
def test_pieces_cover_the_text_and_exactly_each_span(review):
    found = pieces(review)
    assert "".join(piece.text for piece in found) == review.text
    by_character = [piece for piece in found for _ in piece.text]
    for number, quad in enumerate(review.quads):
        for span, role in ((quad.target, "targets"), (quad.opinion, "opinions")):
            marked = {at for at, piece in enumerate(by_character) if number in getattr(piece, role)}
            assert marked == {at for start, end in (span.spans if span else ()) for at in range(start, end)}


@given(reviews())
def test_text_stays_text(review):
    page = BeautifulSoup(html(review), "html.parser", preserve_whitespace_tags={"div"})
    for label in page("sup"):
        label.decompose()
    assert page.div.div.get_text() == review.text
    assert not page("x")


def test_numbers_and_signs_link_the_spans_without_colour():
    text = "The soup was hot but bland."
    soup = Span.at(text, (4, 8))
    quads = (
        Quad(soup, "food", Span.at(text, (13, 16)), "positive"),
        Quad(soup, "food", Span.at(text, (21, 26)), "negative"),
        Quad(None, "food", Span("dull"), "neutral"),
    )
    page = BeautifulSoup(html(Review("1", text, quads)), "html.parser")
    assert page.div.div.get_text() == "The soup1+ 2− was hot1+ but bland2−."
    last_row = [cell.get_text() for cell in page("tr")[-1]]
    assert last_row == ["3", "(implicit)", "dull (position unknown)", "food", "= neutral"]
