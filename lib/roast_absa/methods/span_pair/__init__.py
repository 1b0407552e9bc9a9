"""SpanPair, our method: one encoder pass scores spans, and links targets to opinions."""

from pathlib import Path

from roast_absa.methods.backbones import E5_SMALL, ROBERTA
from roast_absa.methods.spec import Spec
from roast_absa.reviews import TASKS

#: The model that was trained on the corpus's four English domains.
SHIPPED = Path(__file__).resolve().parent / "english"
#: The model for reviews of any business, which `roast_absa.general.build` makes from that one.
GENERAL = SHIPPED.with_name("general")
#: Its like for some fifty languages.
MULTILINGUAL = SHIPPED.with_name("multilingual")

SPAN_PAIR = Spec(
    "span-pair",
    "SpanPair",
    f"{__name__}.method:SpanPair",
    TASKS,
    {
        "paper": {
            "backbone": ROBERTA,
            "epochs": 6,
            "batch_size": 16,
            "learning_rate": 7e-5,
            "head_learning_rate": 5e-4,
            "warmup": 0.08,
            "weight_decay": 0.01,
        },
        "laptop": {"backbone": E5_SMALL, "epochs": 7, "learning_rate": 2e-4, "head_learning_rate": 1e-3}
        | {"options": {"layers": 8}},
        "quick": {"epochs": 8, "batch_size": 4, "options": {"layers": 3}},
    },
    options={"masking": 0.1},
    notebook="16_span_pair",
    origin="project",
    universal=True,
    shipped=SHIPPED,
    sizes={"layers": "{} layers"},
    assumed_gpu_seconds=5,
)
