"""Phrases as vectors that lie close together where the phrases say the same."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import regex

from roast_absa import languages
from roast_absa.methods.backbones import MINILM_6, MULTILINGUAL

#: An encoder puts "runs small" beside "runs large", so phrases with such opposite words are kept apart.
OPPOSITES = (
    ("small tiny tight snug narrow", "large big huge enormous loose baggy wide oversized"),
    ("short", "long"),
    ("thin", "thick"),
    ("cold freezing chilly", "hot warm"),
    ("soft", "hard firm stiff"),
    ("quiet", "loud noisy"),
    ("low", "high"),
    ("early", "late"),
    ("dark dim", "bright"),
)
_POLES = {
    word: (axis, sign)
    for axis, pair in enumerate(OPPOSITES)
    for sign, words in zip((-1, 1), pair, strict=True)
    for word in words.split()
}
_LONGEST = 200
_SPELLING_WIDTH = 512

_NOT_WORDS = regex.compile(r"(?:[^\p{L}\p{M}\p{N}\p{So}'\u200c\u200d]|\B'|'\B)+")


def plain(text: str) -> str:
    """A phrase without its letter case and punctuation, unless it is nothing else."""
    text = text[:_LONGEST].lower().replace("’", "'")
    return _NOT_WORDS.sub(" ", text).strip() or text.strip()


class Meanings:
    """The sentence encoder that suits the language of these reviews."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.encoder = MINILM_6 if languages.is_english(texts) else MULTILINGUAL[MINILM_6]
        self(["a"])  # An encoder that cannot be had fails here.

    def __call__(self, phrases: Sequence[str], exact: int | None = None) -> Any:
        """A vector for each phrase, to be taken through `unit`. Those past `exact` may be estimates."""
        from roast_absa.methods.embedding import embed

        return embed(phrases, self.encoder, exact)


class Spellings(Meanings):
    """Needs no encoder: phrases are close where they share runs of three letters."""

    def __init__(self) -> None:
        self.encoder = ""

    def __call__(self, phrases: Sequence[str], exact: int | None = None) -> Any:
        vectors = np.zeros((len(phrases), _SPELLING_WIDTH), np.float16)
        for vector, phrase in zip(vectors, phrases, strict=True):
            runs = (f" {phrase} "[at : at + 3] for at in range(len(phrase)))
            places = list({zlib.crc32(run.encode(errors="replace")) % _SPELLING_WIDTH for run in runs})
            vector[places] = max(len(places), 1) ** -0.5
        return vectors


def poles(phrases: Sequence[str]) -> Any:
    """For each phrase and each pair of `OPPOSITES`: -1 or 1 if it takes a side, and otherwise 0."""
    found = np.zeros((len(phrases), len(OPPOSITES)), np.float32)
    for at, phrase in enumerate(phrases):
        for word in _POLES.keys() & phrase.split():
            axis, sign = _POLES[word]
            found[at, axis] += -sign if "not " in phrase or "n't " in phrase else sign
    return np.sign(found)


def unit(vectors: Any) -> Any:
    """The vectors at length one, so that their products are cosines."""
    vectors = np.asarray(vectors, np.float32)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
