"""Sentence embeddings of short phrases, and a quick estimate of them where there are very many."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import linalg, sparse
from transformers import AutoModel, AutoTokenizer

from roast_absa.methods.backbones import pretrained

_LONGEST = 32
_BATCH, _CHUNK = 128, 10_000
#: How many of the commonest word pieces get a correction of their own, and how hard each fit is shrunk.
_CORRECTED, _RIDGE = 3_000, 0.05


def embed(phrases: Sequence[str], name: str, exact: int | None = None) -> NDArray[np.float16]:
    """A vector of length one for each phrase.

    The first `exact` phrases go through the encoder. Each later one gets the sum of a vector for each of its
    word pieces, and those vectors are fitted to the encoder's answers for the first.
    """
    encoder = _load(name)[1]
    vectors = np.empty((len(phrases), encoder.config.hidden_size), np.float16)
    known = _pieces(phrases[:exact], name)
    vectors[: len(known)] = _encoded(known, encoder)
    if len(known) < len(phrases):
        inputs = encoder.get_input_embeddings().weight.detach().numpy()
        table = _fitted(_bags(known, len(inputs)), inputs, vectors[: len(known)].astype(np.float32))
        for start in range(len(known), len(phrases), _CHUNK):
            sums = _bags(_pieces(phrases[start : start + _CHUNK], name), len(inputs)) @ table
            vectors[start : start + _CHUNK] = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    return vectors


@cache
def _load(name: str) -> tuple[Any, Any]:
    tokenizer = pretrained(AutoTokenizer, name, split_special_tokens=True)
    return tokenizer, pretrained(AutoModel, name, dtype=torch.float32, add_pooling_layer=False).eval()


def _pieces(phrases: Sequence[str], name: str) -> list[list[int]]:
    if not phrases:
        return []
    found: list[list[int]] = _load(name)[0](list(phrases), truncation=True, max_length=_LONGEST)["input_ids"]
    return found


def _encoded(pieces: list[list[int]], encoder: Any) -> NDArray[np.float32]:
    """Phrases of one length share a batch, so nothing is padded."""
    vectors = np.empty((len(pieces), encoder.config.hidden_size), np.float32)
    lengths = np.array([len(ids) for ids in pieces])
    for length in np.unique(lengths):
        places = np.flatnonzero(lengths == length)
        for batch in np.split(places, range(_BATCH, len(places), _BATCH)):
            with torch.inference_mode():
                states = encoder(input_ids=torch.tensor([pieces[at] for at in batch])).last_hidden_state
                vectors[batch] = torch.nn.functional.normalize(states.mean(1)).numpy()
    return vectors


def _bags(pieces: list[list[int]], vocabulary: int) -> Any:
    """A sparse row of length one for each phrase, with its word pieces."""
    lengths = np.array([len(ids) for ids in pieces])
    weights = np.repeat(lengths**-0.5, lengths).astype(np.float32)
    columns = np.fromiter(chain.from_iterable(pieces), np.int32)
    return sparse.csr_array((weights, columns, np.r_[0, lengths.cumsum()]), (len(pieces), vocabulary))


def _fitted(bags: Any, inputs: NDArray[np.float32], vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """A vector for each word piece: its input embedding mapped linearly, which serves unseen pieces too."""
    sums = bags @ inputs
    table: NDArray[np.float32] = inputs @ _ridge(sums.T @ sums, sums.T @ vectors)
    common = np.argsort(-np.bincount(bags.indices), kind="stable")[:_CORRECTED]
    seen = bags[:, common]
    table[common] += _ridge((seen.T @ seen).toarray(), seen.T @ (vectors - bags @ table))
    return table


def _ridge(gram: NDArray[np.float32], moments: NDArray[np.float32]) -> Any:
    gram[np.diag_indices_from(gram)] += _RIDGE
    return linalg.cho_solve(linalg.cho_factor(gram, overwrite_a=True), moments)
