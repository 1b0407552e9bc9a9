"""What SpanPair makes of one short review, step by step. An end of 0 stands for an implicit phrase."""

from dataclasses import dataclass

import pandas as pd
import torch

from roast_absa.errors import RoastError
from roast_absa.methods.span_pair.calibration import Calibration
from roast_absa.methods.span_pair.decoding import find_pairs
from roast_absa.methods.span_pair.method import SpanPair
from roast_absa.methods.span_pair.network import OPINIONS, TARGETS, Batch, Network
from roast_absa.methods.span_pair.windows import END, START, Window, cut
from roast_absa.reviews import Review

#: A drawing shows the review on one line.
MOST_CHARACTERS = 120
#: Less likely spans, pairs and quads are left out.
LEAST = 0.05


@dataclass(frozen=True, eq=False)
class Trace:
    """Each table has a column `probability`, and its likeliest row first."""

    #: With the quads that the model returns, and the domain that it chose.
    review: Review
    #: `role`, `start` and `end`.
    spans: pd.DataFrame
    #: `target_start`, `target_end`, `opinion_start` and `opinion_end`.
    pairs: pd.DataFrame
    #: The four elements, the calibrated `score`, and whether the quad is `chosen`.
    quads: pd.DataFrame
    threshold: float


def trace(model: SpanPair, text: str) -> Trace:
    """For a model trained on quads. Spans and pairs are scored in full precision."""
    if len(text) > MOST_CHARACTERS:
        raise RoastError(f"The review has {len(text):,} characters, and a drawing holds {MOST_CHARACTERS}.")
    (windows,) = cut([text], model.tokenizer, model.state["window"])
    if not windows:
        raise RoastError("The review has no words.")
    (review,) = model.predict([Review("1", text)], "roast")
    (ranked,), _ = model.candidates([review], "roast")
    calibration = Calibration(**model.state["calibration"].get("roast", {}))
    keys = [candidate.quad(text, 0).key() for candidate in ranked]
    quads = pd.DataFrame(keys, columns=["target", "category", "opinion", "polarity"]).assign(
        probability=[candidate.probability for candidate in ranked],
        score=[calibration(candidate.probability) for candidate in ranked],
        chosen=[key in review.keys("roast") for key in keys],
    )
    found, _ = find_pairs(model.network, windows)
    pairs = pd.DataFrame(
        found.offsets.tolist(), columns=["target_start", "target_end", "opinion_start", "opinion_end"]
    ).assign(probability=found.probability.tolist())
    spans = _spans(model.network, windows[0])
    return Trace(review, _likely(spans), _likely(pairs), _likely(quads), calibration.threshold)


@torch.inference_mode()
def _spans(network: Network, window: Window) -> pd.DataFrame:
    batch = Batch.of([window])
    states = network.encode(batch)
    logits, _ = network.spans(batch, states)
    rows = []
    for name, role in (("target", TARGETS), ("opinion", OPINIONS)):
        found = network.candidates(role, batch, states, logits)
        columns = (found.first[0].tolist(), found.last[0].tolist(), found.logit[0].sigmoid().tolist())
        for first, last, probability in zip(*columns, strict=True):
            rows.append((name, window.tokens[first, START], window.tokens[last, END], probability))
    return pd.DataFrame(rows, columns=["role", "start", "end", "probability"])


def _likely(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["probability"] >= LEAST].sort_values("probability", ascending=False, ignore_index=True)
