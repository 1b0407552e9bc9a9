"""Look after a user's categories: hold reviews out without losing one, and point out likely slips."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from rapidfuzz.distance import OSA

from roast_absa.errors import RoastError
from roast_absa.reviews import Review
from roast_absa.wording import listed

#: A fifth of the reviews is held out, but no more than this many.
_DEV_SHARE, _DEV_REVIEWS = 0.2, 500
#: Shorter words often differ by one letter on purpose, as "fit" and "kit" do.
_LONG_WORD = 5


def hold_out(reviews: Sequence[Review], seed: int) -> tuple[list[Review], list[Review]]:
    """Train and dev. Both have opinions, train has every category, and near copies stay on one side."""
    from roast_absa.corpus import duplicates

    originals = duplicates.originals([review.text for review in reviews])
    groups: dict[int, list[Review]] = {}
    for original, review in zip(originals, reviews, strict=True):
        groups.setdefault(original, []).append(review)
    left = Counter(label for group in groups.values() for label in _labels(group))
    room = min(round(_DEV_SHARE * len(reviews)), _DEV_REVIEWS)
    held, has_opinions = set(), False
    for original in random.Random(seed).sample(list(groups), len(groups)):
        labels, size = _labels(groups[original]), len(groups[original])
        if all(left[label] > 1 for label in labels) and (size <= room or (labels and not has_opinions)):
            held.add(original)
            left.subtract(labels)
            room -= size
            has_opinions |= bool(labels)
    if not has_opinions:
        raise RoastError(
            "Too few different reviews have opinions to hold some out and still learn every category. "
            "Label more, or give a file as --dev."
        )
    train: list[Review] = []
    dev: list[Review] = []
    for original, review in zip(originals, reviews, strict=True):
        (dev if original in held else train).append(review)
    return train, dev


def category_remarks(train: Sequence[Review], dev: Sequence[Review]) -> Iterator[str]:
    """Names that may be two spellings of one category, and categories that cannot be learnt."""
    learnt, scored = _uses(train), _uses(dev)
    uses = learnt + scored
    words = {name: re.split(r"[\s#_/&,.:-]+", name.casefold()) for name, _ in uses.most_common()}
    for one, other in combinations(words, 2):
        if _alike(words[one], words[other]):
            yield (
                f"The categories {one!r} ({uses[one]:,}) and {other!r} ({uses[other]:,}) are nearly the "
                "same, and are learnt as two. If they are one, spell them alike and train again."
            )
    if unlearnt := sorted(scored.keys() - learnt.keys()):
        yield f"Only the dev reviews have these categories, so they cannot be learnt: {listed(unlearnt)}."


def _labels(reviews: Iterable[Review]) -> set[tuple[str | None, str | None]]:
    """A model learns the categories of each domain apart."""
    return {(review.domain, quad.key()[1]) for review in reviews for quad in review.quads}


def _uses(reviews: Iterable[Review]) -> Counter[str]:
    return Counter(name for review in reviews for quad in review.quads if (name := quad.key()[1]))


def _alike(one: list[str], other: list[str]) -> bool:
    """Whether two names differ only in their separators, by a plural, or by one slip in a long word."""
    if "".join(one) == "".join(other):
        return True
    if len(one) != len(other):
        return False
    changed = [sorted(pair, key=len) for pair in zip(one, other, strict=True) if pair[0] != pair[1]]
    return all(
        long == f"{short}s" or (len(long) >= _LONG_WORD and long.isalpha() and OSA.distance(short, long) == 1)
        for short, long in changed
    )
