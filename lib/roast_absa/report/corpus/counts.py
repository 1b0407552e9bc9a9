"""The quantities of the paper's Tables 2–5 and 10, counted from the census under their column ids."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from roast_absa.corpus import census
from roast_absa.corpus.release import SPLITS, VIEWS
from roast_absa.reviews import Review

Counts = dict[str, int | float]
OPINION_BINS = ("0", "1", "2", "3", "4", "5+")


def covered(domain: str, view: str = "quads") -> list[str]:
    """The splits that the census holds."""
    return [split for split in SPLITS if census.has(domain, split, view)]


def complete(domain: str, view: str = "quads") -> bool:
    return domain in VIEWS[view] and len(covered(domain, view)) == len(SPLITS)


def pooled(domain: str, view: str = "quads") -> list[Review]:
    """The reviews of all covered splits."""
    return [review for split in covered(domain, view) for review in census.load(domain, split, view)]


def pooled_tokens(domain: str, view: str = "quads") -> list[int]:
    return [count for split in covered(domain, view) for count in census.tokens(domain, split, view)]


def of_domain(domain: str) -> Counts:
    """Every quantity for which the census has all three splits. Repeated quads and reviews count."""
    counts = _of_quads(domain) if complete(domain) else {}
    if complete(domain, "tuples"):
        # The `tuples` files hold nearly the same reviews, so they stand in for incomplete `quads`.
        reviews = pooled(domain, "tuples")
        counts["tuples"] = sum(len(review.tuples) for review in reviews)
        counts["mean_tuples"] = counts["tuples"] / counts.get("opinionated", len(reviews))
        counts = _lengths(domain, "tuples") | counts
    if complete(domain, "oats"):
        counts |= {f"oats_{kind}": count for kind, count in explicitness(pooled(domain, "oats")).items()}
    return counts


def explicitness(reviews: Sequence[Review]) -> dict[str, int]:
    """Quads by explicit or implicit target (et, it), opinion (eo, io), and both (et_eo, …)."""
    pairs = Counter(
        ("it" if quad.target is None else "et", "io" if quad.opinion is None else "eo")
        for review in reviews
        for quad in review.quads
    )
    alone = {kind: sum(n for pair, n in pairs.items() if kind in pair) for kind in ("et", "it", "eo", "io")}
    return alone | {f"{t}_{o}": pairs[t, o] for t in ("et", "it") for o in ("eo", "io")}


def _of_quads(domain: str) -> Counts:
    reviews = pooled(domain)
    sizes = [len(review.quads) for review in reviews]
    bins = Counter(OPINION_BINS[min(size, len(OPINION_BINS) - 1)] for size in sizes)
    opinionated = len(reviews) - bins["0"]
    kinds = explicitness(reviews)
    return {
        "reviews": len(reviews),
        "opinionated": opinionated,
        "quads": sum(sizes),
        "mean_quads": sum(sizes) / opinionated,
        **_lengths(domain, "quads"),
        **{name: bins[name] for name in OPINION_BINS},
        **kinds,
        **{f"roast_{kind}": count for kind, count in kinds.items()},
    }


def _lengths(domain: str, view: str) -> Counts:
    tokens = pooled_tokens(domain, view)
    return {"max_tokens": max(tokens), "mean_tokens": fmean(tokens)}
