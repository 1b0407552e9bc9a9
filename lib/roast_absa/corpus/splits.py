"""Seeded splits in which no review meets a copy of itself on another side."""

import random
from collections import Counter
from collections.abc import Sequence

from roast_absa.corpus import duplicates, release
from roast_absa.errors import RoastError
from roast_absa.reviews import Review

#: Train, dev and test, as in the paper.
SHARES = (0.7, 0.1, 0.2)


def split(reviews: Sequence[Review], shares: Sequence[float] = SHARES, seed: int = 0) -> list[list[Review]]:
    """One list of reviews for each share, in their given order. Copies and near copies stay together."""
    chosen = sides(duplicates.originals([review.text for review in reviews]), shares, seed)
    parts: list[list[Review]] = [[] for _ in shares]
    for review, side in zip(reviews, chosen, strict=True):
        parts[side].append(review)
    return parts


def resplit(domain: str) -> dict[str, list[Review]]:
    """A domain of the release, pooled and split 70/10/20 again without its leak between the sides."""
    pooled = [review for name in release.SPLITS for review in release.load(domain, name)]
    return dict(zip(release.SPLITS, split(pooled), strict=True))


def named_sides(groups: Sequence[int], seed: int = 0) -> list[str]:
    """`train`, `dev` or `test` for each item, or an error if copies leave a side far below its share."""
    chosen = sides(groups, seed=seed)
    counts = Counter(chosen)
    if any(counts[side] < share * len(groups) / 2 - 1 for side, share in enumerate(SHARES)):
        sizes = ", ".join(f"{counts[side]:,} in {name}" for side, name in enumerate(release.SPLITS))
        raise RoastError(
            f"These reviews are too alike to split: {max(Counter(groups).values()):,} of {len(groups):,} are "
            f"copies or near copies of each other and must stay on one side, which would put {sizes}. "
            "Leave out --split, or remove the repeated text first."
        )
    return [release.SPLITS[side] for side in chosen]


def sides(groups: Sequence[int], shares: Sequence[float] = SHARES, seed: int = 0) -> list[int]:
    """For each item, the index of the share that it goes to. Items with one group number go together.

    Large groups are dealt first, each to the side furthest below its share, so that sides get their part
    of the repeated reviews and single ones even out the sizes. No side is left empty if groups suffice.
    """
    if not (all(share >= 0 for share in shares) and abs(sum(shares) - 1) < 1e-6):
        raise RoastError(f"Shares must be 0 or more and add up to 1, not {', '.join(map(str, shares))}.")
    sizes = Counter(groups)
    draw = random.Random(seed)
    order = sorted(sizes, key=lambda group: (-sizes[group], draw.random()))
    counts = {side: 0 for side, share in enumerate(shares) if share}
    side_of = {}
    for dealt, group in enumerate(order):
        empty = [side for side, count in counts.items() if not count]
        open_sides = empty if len(order) - dealt <= len(empty) else counts
        side = min(open_sides, key=lambda side: (counts[side] + sizes[group] / 2) / shares[side])
        counts[side] += sizes[group]
        side_of[group] = side
    return [side_of[group] for group in groups]
