from dataclasses import replace

import pytest

from roast_absa import methods
from roast_absa.methods.settings import Training
from roast_absa.reviews import Quad, Span


class Memoriser:
    """Stands in for a trained model: it finds the training opinions again, word for word."""

    resumed_seconds = 0

    def __init__(self, settings):
        self.settings = settings

    def fit(self, reviews, dev, progress):
        self.known = {
            quad.opinion.text: quad for review in reviews[:200] for quad in review.quads if quad.opinion
        }
        self.training = Training(device="none", reviews=len(reviews), epoch_seconds=[2.0])
        return self

    def predict(self, reviews, task):
        self.diagnostics = [{"length": len(review.text)} for review in reviews]
        return [replace(review, quads=tuple(self.find(review.text, task))) for review in reviews]

    def find(self, text, task):
        for words, quad in self.known.items():
            if (start := text.find(words)) >= 0:
                opinion = Span.at(text, (start, start + len(words)))
                yield Quad(quad.target, quad.category, opinion, quad.polarity, 1 / 3).project(task)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROAST_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def memoriser(monkeypatch):
    monkeypatch.setattr(methods, "create", Memoriser)
    return Memoriser
