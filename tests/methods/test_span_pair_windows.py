import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

from roast_absa import Quad, Review, Span
from roast_absa.methods.backbones import E5_SMALL, MULTILINGUAL, pretrained
from roast_absa.methods.span_pair import emoji, spacing
from roast_absa.methods.span_pair.calibration import Calibration
from roast_absa.methods.span_pair.windows import END, ID, OPINION, START, TRIMS, cut, label

WORDS = ["room", "Dirty", "  ", " ", " ", ".", "\n", "बैटरी", "సంగీతం\u200c", "😀", "电池", "’s", "é"]
texts = st.lists(st.sampled_from(WORDS), max_size=120).map("".join)


@pytest.fixture(scope="module")
def tokenizer(small_encoder):
    backend = pretrained(AutoTokenizer, small_encoder).backend_tokenizer
    backend.no_truncation()
    backend.no_padding()
    return backend


@pytest.fixture(scope="module")
def closed_up():
    backend = pretrained(AutoTokenizer, MULTILINGUAL[E5_SMALL]).backend_tokenizer
    spacing.close_up(backend)
    emoji.spell_out(backend)
    return backend


def test_the_corpora_and_customers_give_the_same_tokens(closed_up):
    spaced, typed = "I don ' t like it . . . ( it 's 5 % off )", "I don’t like it... (it's 5% off)"
    assert closed_up.encode(spaced).ids == closed_up.encode(typed).ids


@given(st.lists(st.sampled_from([*WORDS, "(", "'", "t", "\ufe0f", "👎🏽", "ｶﾞ", "\u200b"])).map("".join))
def test_closing_up_keeps_every_word_at_its_offsets(closed_up, text):
    (windows,) = cut([text], closed_up, 512)
    covered = {
        at for window in windows for start, end in window.tokens[:, START:] for at in range(start, end)
    }
    assert {at for at, character in enumerate(text) if character in "roomDirty电池😀"} <= covered
    assert all(at < len(text) for at in covered)


@given(texts, st.integers(8, 64))
def test_every_token_is_owned_by_exactly_one_window(tokenizer, text, size):
    (windows,) = cut([text], tokenizer, size)
    owned = [window.tokens[position, ID] for window in windows for position in window.owned]
    assert owned == tokenizer.encode(text, add_special_tokens=False).ids
    assert all(len(window) <= size for window in windows)


@given(texts, st.integers(0, 300), st.integers(1, 12))
def test_a_placed_span_gives_back_its_characters(tokenizer, text, start, length):
    start = min(start, len(text))
    span = Span.at(text, (start, min(start + length, len(text))))
    (windows,) = cut([text], tokenizer, 64)
    lost = label(Review("1", text, (Quad(None, "c", span, "positive"),)), windows, {"c": 0}, "roast")
    phrases = [
        text[window.tokens[first, START] + TRIMS[left] : window.tokens[last, END] - TRIMS[right]]
        for window in windows
        for first, last, left, right in (row[OPINION] for row in window.gold)
    ]
    assert phrases == ([] if lost else [span.text.strip()])


def test_calibration_undoes_overconfidence():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, 20_000)
    right = rng.random(len(logits)) < 1 / (1 + np.exp(-(0.5 * logits - 0.4)))
    fitted = Calibration.fit(list(zip(1 / (1 + np.exp(-logits)), right, strict=True)), int(right.sum()))
    assert (fitted.slope, fitted.intercept) == pytest.approx((0.5, -0.4), abs=0.05)
