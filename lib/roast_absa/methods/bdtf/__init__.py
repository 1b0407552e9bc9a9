"""BDTF: triplets as rectangles in a table whose rows are targets and whose columns are opinions."""

from roast_absa.methods.backbones import BERT_TINY, MINILM_6
from roast_absa.methods.spec import FULL_ENCODER, SMALL_ENCODER, Spec

BDTF = Spec(
    "bdtf",
    "BDTF",
    f"{__name__}.method:Bdtf",
    ("aste",),
    {
        "paper": FULL_ENCODER
        | {"epochs": 10, "batch_size": 4, "learning_rate": 5e-5, "warmup": 100}
        | {"options": {"table_width": 768, "bilinear_forms": 64}},
        "laptop": SMALL_ENCODER
        | {"backbone": MINILM_6, "epochs": 5, "learning_rate": 2e-4, "head_learning_rate": 2e-3}
        | {"options": {"frozen_embeddings": True, "table_width": 32, "bilinear_forms": 8}},
        "quick": {"backbone": BERT_TINY, "epochs": 10, "batch_size": 2, "learning_rate": 3e-4, "warmup": 0.1},
    },
    notebook="14_bdtf",
    origin="paper",
    english_only=True,
    sizes={"table_width": "table width {}"},
    assumed_gpu_seconds=50,
)
