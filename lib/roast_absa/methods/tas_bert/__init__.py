"""TAS-BERT: for each category and polarity, whether the review expresses it, and about which targets."""

from dataclasses import replace

from roast_absa.methods.backbones import BERT_TINY
from roast_absa.methods.spec import FULL_ENCODER, SMALL_ENCODER, Spec

TAS_BERT_BIO = Spec(
    "tas-bert-bio",
    "TAS-BERT-BIO",
    f"{__name__}.method:TasBertBio",
    ("tasd",),
    {
        "paper": FULL_ENCODER | {"epochs": 30, "batch_size": 24, "learning_rate": 2e-5, "warmup": 0.1},
        "laptop": SMALL_ENCODER
        | {"epochs": 2, "batch_size": 16, "learning_rate": 2e-4, "head_learning_rate": 2e-3},
        "quick": {"backbone": BERT_TINY, "epochs": 16, "learning_rate": 3e-4, "options": {"negatives": 6}},
    },
    options={"decoder": "crf"},
    notebook="15_tas_bert",
    origin="paper",
    shortcuts={"sampled": {"options": {"negatives": 6}}},
    english_only=True,
    timed_as=("tas-bert", "TAS-BERT"),
    assumed_gpu_seconds=300,
)
TAS_BERT_TO = replace(
    TAS_BERT_BIO, name="tas-bert-to", label="TAS-BERT-TO", implementation=f"{__name__}.method:TasBertTo"
)
