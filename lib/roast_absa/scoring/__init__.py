"""Scores and their uncertainty. Nothing here imports torch."""

from roast_absa.scoring.f1 import Score, per_review, score, total
from roast_absa.scoring.pairing import align
from roast_absa.scoring.redaction import signature

__all__ = ["Score", "align", "per_review", "score", "signature", "total"]
