"""Find copies and near copies among many texts, without comparing every pair.

Two texts are near copies when their letters and digits are at least 90% alike by edit distance. MinHash
proposes the pairs worth measuring, a bounded number for each text, so time and memory grow linearly.
That is enough to keep them on one side of a split. To drop one, they must also say the same.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import OSA, Indel, Levenshtein

from roast_absa.reviews import identity

SIMILARITY = 0.9

_SHINGLE = 5  # characters
_BANDS, _ROWS = 32, 4
_NEIGHBOURS = 3  # compared within a bucket, however full it is
_CHUNK = 4096  # shingles hashed at once

# RandomState is frozen across NumPy versions, and a seeded split must not change with them.
_RANDOM = np.random.RandomState(0)
_SHINGLE_WEIGHTS = _RANDOM.randint(2**64, size=_SHINGLE, dtype=np.uint64) | np.uint64(1)
_ROW_WEIGHTS = _RANDOM.randint(2**64, size=_ROWS, dtype=np.uint64) | np.uint64(1)
_PERMUTATIONS = _RANDOM.randint(2**32, size=(_BANDS * _ROWS, 1), dtype=np.uint32) | np.uint32(1)
_PUNCTUATION = regex.compile(r"\W+")

_TOKEN = regex.compile(r"\w+|[:;]-?[()]|[\p{S}*]|(?<!\w)-(?![a-z])")
# A sign, a number or a negation: one of them more or less can turn a verdict round.
_DECISIVE = regex.compile(
    r"\W.*|.*\d.*|no|not|non|nor|never|none|nothing|neither|cannot|without|hardly|barely|rarely|too|less"
    r"|(?:do|does|did|is|are|was|were|has|have|had|ca|wo|would|could|should|ai)nt|nahin?"
    r"|नहीं|नही|न|ना|मत|बिना|कम|.*(?:లేదు|లేవు|కాదు|వద్దు|కావు)"
    r"|nicht|kein\w*|nie|pas|jamais|nunca|não|niet|geen|не|нет"
)
_ADDED_WORDS = 2


def originals(texts: Sequence[str]) -> list[int]:
    """For each text, the position of the first text in its group of copies and near copies.

    A text with no earlier copy gets its own position. A near copy of a near copy is in the group too.
    """
    first: dict[str, int] = {}
    parents = [first.setdefault(comparable(text), position) for position, text in enumerate(texts)]
    distinct, positions = list(first), list(first.values())
    for one, other in _candidates(distinct):
        earlier, later = sorted((_root(parents, positions[one]), _root(parents, positions[other])))
        if earlier != later and alike(distinct[one], distinct[other]):
            parents[later] = earlier
    return [_root(parents, position) for position in range(len(texts))]


def comparable(text: str) -> str:
    """The text without case, white space or punctuation, unless punctuation is all that it has."""
    same = identity(text)
    return _PUNCTUATION.sub("", same) or same


def alike(one: str, other: str) -> bool:
    """Whether two comparable texts are near copies."""
    return Indel.distance(one, other, score_cutoff=(limit := _edits_allowed(one, other))) <= limit


def say_the_same(one: str, other: str) -> bool:
    """Whether two near copies differ only in punctuation, typing slips and a word or two of no weight."""
    first, second = (_TOKEN.findall(regex.sub("['’]", "", text.casefold())) for text in (one, other))
    shared = [
        (0, 0, 0),
        *((at.a, at.b, at.size) for at in Levenshtein.editops(first, second).as_matching_blocks()),
    ]
    return all(
        _is_slight(first[a + size : next_a], second[b + size : next_b])
        for (a, b, size), (next_a, next_b, _) in pairwise(shared)
    )


def _is_slight(old: list[str], new: list[str]) -> bool:
    before, after = "".join(old), "".join(new)
    if before == after:
        return True
    if any(map(_DECISIVE.fullmatch, old + new)):
        return False
    if not (old and new):
        return len(old + new) <= _ADDED_WORDS
    # A slip leaves the first letter, where a prefix such as `un` or `अ` would negate the word.
    return before[0] == after[0] and OSA.distance(before, after) <= min(
        max(len(before), len(after)) // 4, len(old)
    )


def _edits_allowed(one: str, other: str) -> int:
    return int(round((1 - SIMILARITY) * (len(one) + len(other)), 6))


def _root(parents: list[int], position: int) -> int:
    while parents[position] != position:
        parents[position] = parents[parents[position]]
        position = parents[position]
    return position


def _candidates(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs of positions that share a bucket in some band; a pair may come more than once."""
    buckets = np.empty((_BANDS, len(texts)), dtype=np.uint32)
    for position, text in enumerate(texts):
        buckets[:, position] = _buckets(text)
    for band, bucket in enumerate(buckets):
        # In a crowded bucket, texts that also agree in other bands become neighbours.
        order = np.lexsort((buckets[band - 2], buckets[band - 1], bucket))
        for step in range(1, _NEIGHBOURS + 1):
            ones, others = order[:-step], order[step:]
            shared = bucket[ones] == bucket[others]
            yield from zip(ones[shared].tolist(), others[shared].tolist(), strict=True)


def _buckets(text: str) -> NDArray[np.uint32]:
    """The text's bucket in each band: a hash of that band's MinHash values."""
    codes = np.frombuffer(text.ljust(_SHINGLE).encode("utf-32-le", "surrogatepass"), dtype="<u4")
    shingles = _high_half(np.correlate(codes.astype(np.uint64), _SHINGLE_WEIGHTS))
    least = np.full(_BANDS * _ROWS, 2**32 - 1, dtype=np.uint32)
    for start in range(0, len(shingles), _CHUNK):
        np.minimum(least, (_PERMUTATIONS * shingles[start : start + _CHUNK]).min(axis=1), out=least)
    return _high_half(least.reshape(_BANDS, _ROWS) @ _ROW_WEIGHTS)


def _high_half(hashes: NDArray[np.uint64]) -> NDArray[np.uint32]:
    return (hashes >> np.uint64(32)).astype(np.uint32)
