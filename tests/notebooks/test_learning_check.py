from dataclasses import replace

import pytest

from roast_absa import methods
from roast_absa.corpus import sample
from roast_absa.methods import learning_check
from roast_absa.methods.recipes import recipe


@pytest.mark.parametrize(("rate", "learnt"), [(1e-3, True), (1e-12, False)])
def test_the_check_fails_for_a_model_that_has_learnt_nothing(rate, learnt):
    reviews = sample.load("hotels")[:4]
    settings = replace(recipe("bmrc", "quick", "aste"), epochs=4, learning_rate=rate, head_learning_rate=rate)
    model = methods.create(settings).fit(reviews)
    lost = model.training.inexpressible
    assert learning_check.losses(model, reviews).learnt == learnt
    assert model.training.inexpressible == lost
