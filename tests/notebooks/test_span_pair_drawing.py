"""The steps that notebook 16 draws, and what its prose says about them."""

import pytest

from roast_absa import RoastError, methods
from roast_absa.experiments import notebooks
from roast_absa.methods.span_pair import drawing, trace

TEXT = "The screen is gorgeous, but the battery drains quickly. Too expensive as well."


@pytest.fixture(scope="module")
def model():
    return methods.load(methods.SHIPPED)


def test_the_drawn_steps_are_as_the_notebook_describes_them(model):
    assert any(TEXT in cell.source for cell in notebooks.read("16_span_pair").cells)
    steps = trace.trace(model, TEXT)
    spans = {(role, TEXT[start:end]): chance for role, start, end, chance in steps.spans.to_numpy()}
    assert {span for span, chance in spans.items() if chance > 0.5} == {
        *(("target", words) for words in ("screen", "battery")),
        *(("opinion", words) for words in ("gorgeous", "drains quickly", "Too expensive")),
    }
    assert spans["opinion", "Too expensive as well"] < 0.2

    arcs = [(TEXT[a:b], TEXT[c:d]) for a, b, c, d, _ in drawing.links(steps).data.itertuples(index=False)]
    assert set(arcs[:2]) == {("screen", "gorgeous"), ("battery", "drains quickly")}
    assert arcs[2:] == [("", "Too expensive"), ("battery", "Too expensive")]

    quads = steps.quads
    assert (
        quads["chosen"].tolist() == [True, True, True, False] == (quads["score"] >= steps.threshold).tolist()
    )
    assert set(quads["score"][:3].round(4)) == {quad.score for quad in steps.review.quads}


@pytest.mark.parametrize("text", [TEXT, "We came on a Monday.", r"The $5 \frac{ case is awful, at $9 too."])
def test_any_short_review_is_drawn(model, text):
    steps = trace.trace(model, text)
    for draw in (drawing.spans, drawing.links, drawing.quads):
        assert draw(steps).png().startswith(b"\x89PNG")


@pytest.mark.parametrize(("text", "message"), [(" ", "no words"), (2 * TEXT, "a drawing holds 120")])
def test_other_reviews_are_refused(model, text, message):
    with pytest.raises(RoastError, match=message):
        trace.trace(model, text)
