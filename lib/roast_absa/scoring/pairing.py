"""Bring together the versions of each review, whatever the order and the ids of their files."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from roast_absa.errors import RoastError
from roast_absa.reviews import Review, identity


def match(sides: Mapping[str, Sequence[Review]]) -> list[dict[str, int]]:
    """For each review, its position on every side that has it.

    Reviews pair by text, ignoring white space and case, because the ids of line formats are only line
    numbers. Copies of one text pair by id if one side has all the ids in use, and otherwise in order.
    """
    by_text: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for name, reviews in sides.items():
        for at, review in enumerate(reviews):
            by_text[identity(review.text)][name].append(at)
    return [places for copies in by_text.values() for places in _match_copies(sides, copies)]


def align(gold: Sequence[Review], predicted: Sequence[Review]) -> list[Review]:
    """The predictions in the order of the gold reviews.

    A review without a partner is an error: skipping it or scoring it as empty would change the score.
    """
    matched = match({"gold": gold, "predicted": predicted})
    missing = [gold[places["gold"]] for places in matched if "predicted" not in places]
    extra = [predicted[places["predicted"]] for places in matched if "gold" not in places]
    if missing or extra:
        raise RoastError(_mismatch(missing, extra))
    return [predicted[places["predicted"]] for places in sorted(matched, key=lambda places: places["gold"])]


def _match_copies(
    sides: Mapping[str, Sequence[Review]], copies: Mapping[str, list[int]]
) -> list[dict[str, int]]:
    if all(len(positions) == 1 for positions in copies.values()):
        return [{name: positions[0] for name, positions in copies.items()}]
    ids = [Counter(sides[name][at].id for at in positions) for name, positions in copies.items()]
    by_id = all(own <= max(ids, key=Counter.total) for own in ids)
    slots: dict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for name, positions in copies.items():
        taken: Counter[str] = Counter()
        for at in positions:
            id = sides[name][at].id if by_id else ""
            slots[id, taken[id]][name] = at
            taken[id] += 1
    return list(slots.values())


def _mismatch(missing: list[Review], extra: list[Review]) -> str:
    extra_ids = {review.id for review in extra}
    faults = {
        "Gold reviews with no prediction": missing,
        "Predictions with no gold review": extra,
        "Same id but another text": [review for review in missing if review.id in extra_ids],
    }
    found = " ".join(f"{fault}: {_name(reviews)}." for fault, reviews in faults.items() if reviews)
    return (
        f"Gold and predictions do not hold the same reviews. {found} "
        "Give each gold review one prediction with the same text, even if it has no quads."
    )


def _name(reviews: list[Review]) -> str:
    ids = ", ".join(repr(review.id) for review in reviews[:3])
    return f"{len(reviews)} (id {ids}{', …' if len(reviews) > 3 else ''})"
