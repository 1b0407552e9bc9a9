"""BMRC: triplets as answers to questions, asked from the target's side and from the opinion's."""

from roast_absa.methods.backbones import BERT_TINY, E5_SMALL
from roast_absa.methods.spec import FULL_ENCODER, SMALL_ENCODER, Spec

BMRC = Spec(
    "bmrc",
    "BMRC",
    f"{__name__}.method:Bmrc",
    ("aste",),
    {
        "paper": FULL_ENCODER
        | {"epochs": 50, "batch_size": 4, "learning_rate": 1e-5, "head_learning_rate": 1e-3}
        | {"warmup": 0.1, "clip": None},
        # Linking a quoted phrase to its partner takes depth, so the time goes to layers and not to epochs.
        "laptop": SMALL_ENCODER
        | {"backbone": E5_SMALL, "epochs": 1, "batch_size": 2, "head_learning_rate": 2e-3},
        "quick": {"backbone": BERT_TINY, "epochs": 12, "learning_rate": 2e-4},
    },
    notebook="13_bmrc",
    origin="paper",
    english_only=True,
    assumed_gpu_seconds=20,
)
