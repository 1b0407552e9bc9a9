"""The paper's spot check: someone else reviews 10 of every 50, and any disagreement reopens those 50."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import pandas as pd

from roast_absa.display.table import Table
from roast_absa.errors import RoastError
from roast_absa.reviews import Review
from roast_absa.scoring import agreement

BLOCK, DRAWN = 50, 10


@dataclass(frozen=True)
class Block:
    """Consecutive reviews of one annotator, and those of them that are drawn for checking."""

    reviews: Sequence[Review]
    drawn: Sequence[Review]


@dataclass(frozen=True)
class Verdict:
    """The ids of a block's drawn reviews that the checker labelled otherwise, or has yet to return."""

    block: Block
    disputed: list[str]
    unchecked: list[str]

    @property
    def status(self) -> str:
        return "recheck" if self.disputed else "waiting" if self.unchecked else "passed"


def draw(reviews: Sequence[Review], seed: int = 0, block: int = BLOCK, drawn: int = DRAWN) -> list[Block]:
    """Draw from each block; a short last one gives its share, rounded up.

    A block's draw depends on the seed and its place alone, so labelling more reviews changes no earlier draw.
    """
    if not 0 < drawn <= block:
        raise RoastError(f"Cannot draw {drawn} reviews from blocks of {block}.")
    blocks = []
    for start in range(0, len(reviews), block):
        members, lots = reviews[start : start + block], random.Random(f"{seed}:{start}")
        order = sorted(range(len(members)), key=lambda _: lots.random())
        blocks.append(
            Block(members, [members[at] for at in sorted(order[: ceil(len(members) * drawn / block)])])
        )
    return blocks


def judge(blocks: Sequence[Block], checked: Sequence[Review]) -> list[Verdict]:
    """Compare the drawn reviews with the checker's versions: quads, and tuples if both sides have any."""
    drawn = [review for block in blocks for review in block.drawn]
    matched = agreement.match({"drawn": drawn, "checked": checked})
    answers = {versions["drawn"]: versions.get("checked") for versions in matched if "drawn" in versions}
    with_tuples = any(review.tuples for review in drawn) and any(review.tuples for review in checked)
    measures = [agreement.MEASURES[name] for name in (("quads", "tuples") if with_tuples else ("quads",))]

    def disputed(review: Review) -> bool:
        answer = answers[review]
        return answer is not None and any(labels(review) != labels(answer) for labels in measures)

    return [
        Verdict(
            block,
            [review.id for review in block.drawn if disputed(review)],
            [review.id for review in block.drawn if answers[review] is None],
        )
        for block in blocks
    ]


def table(verdicts: Sequence[Verdict]) -> Table:
    rows = [
        [
            f"{verdict.block.reviews[0].id} to {verdict.block.reviews[-1].id}",
            len(verdict.block.drawn),
            len(verdict.unchecked),
            ", ".join(verdict.disputed),
            verdict.status,
        ]
        for verdict in verdicts
    ]
    frame = pd.DataFrame(rows, columns=["Block", "Drawn", "Unchecked", "Disputed", "Verdict"])
    return Table("spot_check", "Spot check", frame)
