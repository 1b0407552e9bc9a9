"""One example for each passage and (category, polarity) pair, its tags, and the sampling of absent pairs."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from roast_absa.methods.pieces import Extent, Passage

#: The tags that both schemes have. The original's label list includes `[PAD]`, which is never gold.
PAD, CLS, OUTSIDE = range(3)


class Pair(NamedTuple):
    """A category and polarity, with the pieces of the second sentence that names them."""

    category: str
    polarity: str
    ids: tuple[int, ...]


class Example(NamedTuple):
    """A sentence pair and its labels."""

    passage: Passage
    pair: Pair
    #: The tag of each piece of the passage; None if the pair is absent.
    tags: list[int] | None = None
    weight: float = 1

    def size(self) -> int:
        """The length of its sequence."""
        return len(self.passage) + len(self.pair.ids) + 3


def sentence(category: str, polarity: str) -> str:
    """The second sentence: `FOOD#STYLE_OPTIONS` and `negative` give `food style options negative`."""
    return f"{category} {polarity}".lower().replace("#", " ").replace("_", " ")


def sampled(examples: Sequence[Example], negatives: int, rng: random.Random) -> list[Example]:
    """Every present pair, and `negatives` absent pairs of each passage, which stand for all of them.

    The weights make the sample's mean loss an unbiased estimate of the mean over `examples`.
    """
    chosen = []
    for _, group in groupby(examples, key=lambda example: example.passage):
        absent = []
        for example in group:
            if example.tags is None:
                absent.append(example)
            else:
                chosen.append((example, 1.0))
        drawn = rng.sample(absent, min(negatives, len(absent)))
        chosen += [(example, len(absent) / len(drawn)) for example in drawn]
    return [example._replace(weight=weight * len(chosen) / len(examples)) for example, weight in chosen]


@dataclass(frozen=True)
class Scheme:
    """A list of tags, with the one that opens a target and the one that continues it."""

    names: tuple[str, ...]
    opens: int
    continues: int

    def tags(self, passage: Passage, targets: Iterable[Extent]) -> list[int]:
        """Tag every word that a target touches. Adjacent targets merge."""
        words = _words(passage)
        tagged = {word for first, last in targets for word in range(words[first], words[last] + 1)}
        tags, previous = [], False
        for word in words:
            tags.append(OUTSIDE if word not in tagged else self.continues if previous else self.opens)
            previous = word in tagged
        return tags

    def targets(self, passage: Passage, tags: Sequence[int]) -> list[Extent]:
        """Read the tag of each word's first piece: targets are `BI*` or `T+`."""
        targets: list[Extent] = []
        inside = False
        for piece, tag in enumerate(tags):
            begins_word = passage.begins_word[piece] or piece == 0
            if inside and (tag == self.continues or not begins_word):
                targets[-1] = (targets[-1][0], piece)
            elif inside := begins_word and tag == self.opens:
                targets.append((piece, piece))
        return targets


BIO = Scheme(("[PAD]", "[CLS]", "O", "B", "I"), opens=3, continues=4)
TO = Scheme(("[PAD]", "[CLS]", "O", "T"), opens=3, continues=3)


def _words(passage: Passage) -> list[int]:
    return list(accumulate(passage.begins_word, initial=0))[1:]
