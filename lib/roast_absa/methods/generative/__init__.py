"""Methods that write a review's opinions as text with T5. Importing this package does not import torch."""

from roast_absa.methods.backbones import T5_BASE, T5_LARGE, T5_SMALL
from roast_absa.methods.spec import Recipe, Spec
from roast_absa.reviews import TASKS

_LAPTOP = {"backbone": T5_SMALL, "epochs": 6, "batch_size": 8, "learning_rate": 1e-3}
RECIPES: dict[str, Recipe] = {
    "paper": {"backbone": T5_BASE, "epochs": 20, "batch_size": 16, "learning_rate": 3e-4},
    "laptop": _LAPTOP,
    "quick": {"epochs": 1},
}

GAS = Spec(
    "gas",
    "GAS",
    f"{__name__}.seq2seq:Gas",
    TASKS,
    RECIPES | {"paper": {**RECIPES["paper"], "batch_size": 32}},
    options={"beams": 1, "normalise": True},
    notebook="10_gas",
    origin="paper",
    has_original_scorer=True,
    assumed_gpu_seconds=10,
)
PARAPHRASE = Spec(
    "paraphrase",
    "Paraphrase",
    f"{__name__}.seq2seq:Paraphrase",
    TASKS,
    RECIPES,
    options={"beams": 1, "normalise": False},
    notebook="11_paraphrase",
    origin="paper",
    has_original_scorer=True,
    assumed_gpu_seconds=10,
)
GEN_SCL_NAT = Spec(
    "gen-scl-nat",
    "GEN-SCL-NAT",
    f"{__name__}.gen_scl_nat:GenSclNat",
    ("roast",),
    {
        "paper": {
            "backbone": T5_LARGE,
            "epochs": 45,
            "batch_size": 32,
            "learning_rate": 9e-5,
            "schedule": "constant",
            "options": {"beams": 5, "alpha": 0.05, "temperature": 0.25},
        },
        "laptop": _LAPTOP | {"schedule": "linear", "options": {"beams": 2}},
        "quick": {"epochs": 1},
    },
    options={"normalise": False},
    notebook="12_gen_scl_nat",
    origin="paper",
    assumed_gpu_seconds=35,
)
