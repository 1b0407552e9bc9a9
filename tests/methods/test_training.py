import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from roast_absa.methods.batches import micro_batches, shuffled_batches
from roast_absa.methods.dropout import pooled_dropout
from roast_absa.methods.recipes import PROFILES, recipe
from roast_absa.methods.registry import BUILT_IN

lengths = st.lists(st.integers(1, 300), max_size=60)


@given(lengths, st.integers(1, 9))
def test_an_epoch_holds_every_example_once(examples, size):
    batches = shuffled_batches(examples, int, size, random.Random(0))
    assert sorted(x for batch in batches for x in batch) == sorted(examples)
    assert sum(len(batch) != size for batch in batches) <= 1


@given(lengths, st.integers(1, 900))
def test_micro_batches_keep_everything_within_the_budget(items, budget):
    groups = list(micro_batches(items, int, budget))
    assert sorted(x for group in groups for x in group) == sorted(items)
    assert all(len(group) == 1 or len(group) * max(group) <= budget for group in groups)


@pytest.mark.parametrize("size", [100_000, 9_000_000])
def test_pooled_dropout_drops_its_share_anew_each_time(size):
    torch.manual_seed(0)
    with pooled_dropout():
        first, second = (torch.nn.Dropout(0.1)(torch.ones(size)) for _ in range(2))
    assert float(first.mean()) == pytest.approx(1, abs=0.01)
    assert float((first == 0).float().mean()) == pytest.approx(0.1, abs=0.005)
    assert float((first + second == 0).float().mean()) == pytest.approx(0.01, abs=0.003)


@pytest.mark.parametrize(
    "options",
    [
        {"is_causal": True},
        {"attn_mask": torch.arange(5)[None] < 3},
        {"attn_mask": torch.eye(5), "scale": 1.0},
    ],
)
def test_pooled_attention_equals_torchs_when_nothing_drops(options):
    inputs = torch.randn(3, 2, 2, 5, 4, generator=torch.Generator().manual_seed(0))
    with pooled_dropout():
        ours = functional.scaled_dot_product_attention(*inputs, dropout_p=1e-9, **options)
    torch.testing.assert_close(ours, functional.scaled_dot_product_attention(*inputs, **options))


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("method", BUILT_IN)
def test_every_method_has_an_english_and_a_multilingual_recipe(method, profile):
    assert recipe(method, profile).backbone != recipe(method, profile, english=False).backbone
