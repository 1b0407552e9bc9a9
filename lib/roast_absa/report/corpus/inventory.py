"""What the release holds, beyond the paper's tables: its files, its faults and the shape of its reviews."""

from collections import Counter
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from roast_absa.corpus import census, domains
from roast_absa.corpus.domains import DOMAINS
from roast_absa.corpus.release import SPLITS, VIEWS
from roast_absa.display.table import Table
from roast_absa.report.corpus import counts
from roast_absa.reviews import POLARITIES


def label(domain: str) -> str:
    """The domain's name, with its splits if the census lacks some."""
    suffix = "" if counts.complete(domain) else f" ({', '.join(counts.covered(domain))})"
    return domains.LABELS[domain] + suffix


def files() -> Table:
    def sizes(domain: str, view: str) -> str:
        return " / ".join(
            str(len(census.tokens(domain, split, view))) if census.has(domain, split, view) else "–"
            for split in SPLITS
        )

    rows = [
        {"Domain": domains.LABELS[d], **{view: sizes(d, view) if d in VIEWS[view] else "" for view in VIEWS}}
        for d in DOMAINS
    ]
    notes = ("OATS lines are sentences; all others are reviews. A dash is a file that the census lacks.",)
    return Table("corpus_files", "Lines in train / dev / test, by view", pd.DataFrame(rows), notes)


def faults() -> Table:
    return _by_domain("corpus_faults", "Irregularities in the quads files, all kept as released", _faults)


def shape() -> Table:
    return _by_domain("corpus_shape", "Review length, quads per review and opinion length", _shape)


def polarities() -> Table:
    return _by_domain("corpus_polarities", "Categories, and quads by polarity", _polarities)


def _by_domain(name: str, caption: str, measure: Callable[[str], Mapping[str, object]]) -> Table:
    return Table(name, caption, pd.DataFrame([{"Domain": label(d), **measure(d)} for d in DOMAINS]))


def _faults(domain: str) -> dict[str, int]:
    reviews = counts.pooled(domain)
    phrases = [[span for span in (q.target, q.opinion) if span] for review in reviews for q in review.quads]
    return {
        "Extra copies of a review": len(reviews) - len({review.text for review in reviews}),
        "Reviews without quads": sum(not review.quads for review in reviews),
        "Quads repeated in a review": sum(len(review.quads) - len(review.keys()) for review in reviews),
        "Quads with an empty phrase": sum(any(not span.text for span in spans) for spans in phrases),
        "Quads with a phrase not in the text": sum(
            any(span.text and not span.spans for span in spans) for spans in phrases
        ),
    }


def _shape(domain: str) -> dict[str, int]:
    lengths = [length for split in counts.covered(domain) for length in census.lengths(domain, split)]
    samples = {
        "Tokens": [length.tokens for length in lengths],
        "Quads": [len(length.opinions) for length in lengths],
        "Opinion tokens": [tokens for length in lengths for tokens in length.opinions if tokens],
    }
    return {
        f"{name}, {point}": int(np.percentile(values, percent, method="inverted_cdf"))
        for name, values in samples.items()
        for point, percent in {"median": 50, "99%": 99, "max": 100}.items()
    }


def _polarities(domain: str) -> dict[str, int]:
    quads = [quad for review in counts.pooled(domain) for quad in review.quads]
    found = Counter(quad.polarity for quad in quads)
    return {"Categories": len({q.category for q in quads}), **{p.capitalize(): found[p] for p in POLARITIES}}
