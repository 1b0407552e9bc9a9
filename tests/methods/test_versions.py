"""A record stays fresh while its versions do, so code may change a result only if it raises a version."""

import hashlib

import pytest
import torch

from roast_absa import methods
from roast_absa.corpus import release
from roast_absa.experiments import Run, data
from roast_absa.methods import devices
from roast_absa.methods.registry import BUILT_IN
from roast_absa.methods.settings import LOOP_VERSION, Settings
from roast_absa.reviews import Quad, Review, Span

#: The loss of each epoch, by method, its `version` and `LOOP_VERSION`.
LOSSES = {
    ("bmrc", 1, 1): [43.64315, 34.76207, 30.84705],
    ("bdtf", 1, 1): [1.98262, 1.69958, 1.50647],
    ("tas-bert-bio", 1, 1): [11.88037, 2.09204, 1.52757],
    ("tas-bert-to", 1, 1): [8.8262, 7.47927, 1.69519],
    ("gen-scl-nat", 1, 1): [10.5382, 10.4958, 10.43938],
    ("gas", 1, 1): [10.35515, 10.18132, 10.06614],
    ("paraphrase", 1, 1): [10.37974, 10.23898, 10.11747],
    ("span-pair", 1, 1): [31.21072, 25.50581, 18.1634],
}
#: Processors round differently, and that can tip a choice among candidates, as in BDTF's third epoch.
ROUNDING = 2e-3
#: A digest of the reviews that `data.load` prepares, by setting and its `version`.
DIGESTS = {
    ("aste2-train", 2): "bc2676253b230717",
    ("resplit", 1): "afd937333bea02ad",
}

#: Backbone, task and options. They are spelt out, as a change to a recipe is in a record's key anyway.
CASES = {
    "bmrc": ("bert", "aste", {}),
    "bdtf": ("bert", "aste", {"table_width": 8, "bilinear_forms": 2}),
    "tas-bert-bio": ("bert", "tasd", {"decoder": "crf"}),
    "tas-bert-to": ("bert", "tasd", {"decoder": "crf", "negatives": 2}),
    "gen-scl-nat": ("t5", "roast", {"alpha": 0.05, "temperature": 0.25}),
    "gas": ("t5", "roast", {}),
    "paraphrase": ("t5", "roast", {}),
    "span-pair": ("bert", "roast", {"masking": 0.1}),
}
PREPARED = {
    "aste2-train": Run("gas", "aste", "movies_telugu", "laptop", setting="aste2-train"),
    "resplit": Run("gas", "roast", "coursera", "laptop", setting="resplit"),
}
LABELS = {
    "The soup was cold and too salty, but the staff were kind.": [
        ("soup", "food quality", "cold", "negative"),
        ("soup", "food quality", "too salty", "negative"),
        ("staff", "service general", "kind", "positive"),
    ],
    "Far too dear. The rice came late.": [
        (None, "food quality", "too dear", "negative"),
        ("rice", "service general", None, "neutral"),
    ],
    "Lovely tea!": [("tea", "food quality", "Lovely", "positive")],
    "We went on Monday.": [],
}
REVIEWS = [
    Review(text, text, tuple(Quad(t and Span(t), c, o and Span(o), p) for t, c, o, p in quads), "hotels")
    for text, quads in LABELS.items()
]


@pytest.fixture
def cpu_in_fp32():
    def forget():
        devices.device.cache_clear()
        devices.fast_dtype.cache_clear()

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROAST_DEVICE", "cpu")
        patch.setattr(torch.cpu, "get_capabilities", dict)
        forget()
        yield
    forget()


def losses(name, tiny_backbone):
    kind, task, options = CASES[name]
    schedule = {"epochs": 3, "batch_size": 8 if task == "tasd" else 2, "warmup": 0.3}
    rates = {"learning_rate": 1e-2, "head_learning_rate": 3e-3, "weight_decay": 0.5}
    settings = Settings(name, task, tiny_backbone(kind), **schedule, **rates, options=options)
    return methods.create(settings).fit(REVIEWS).training.losses


def digest(run):
    loaded = data.load(run)
    content = [
        [
            (r.text, [(q.key(), [x and x.spans for x in (q.target, q.opinion)]) for q in r.quads])
            for r in split
        ]
        for split in (loaded.train, loaded.dev, *loaded.tests.values())
    ]
    return hashlib.sha256(ascii(content).encode()).hexdigest()[:16]


@pytest.mark.usefixtures("cpu_in_fp32")
@pytest.mark.parametrize("name", BUILT_IN)
def test_a_method_trains_as_its_version_did(name, tiny_backbone):
    key, found = (name, BUILT_IN[name].version, LOOP_VERSION), losses(name, tiny_backbone)
    line = f"{key}: {[round(loss, 5) for loss in found]}"
    assert key in LOSSES, f"This version is new. Pin it in LOSSES: {line}"
    assert found == pytest.approx(LOSSES[key], rel=ROUNDING), (
        f"{name} trains differently, so its records no longer hold. If that is meant, raise `version` in its "
        "spec, or LOOP_VERSION if the shared loop changed, and pin the new losses under the new version."
    )


@pytest.mark.parametrize("setting", PREPARED)
def test_a_setting_prepares_the_reviews_that_its_version_did(setting):
    run = PREPARED[setting]
    if not all(release.has(*part) for part in data.parts(run)):
        pytest.skip("needs the corpus")
    key, found = (setting, run.data.version), digest(run)
    assert key in DIGESTS, f"This version is new. Pin it in DIGESTS: {key}: {found!r}"
    assert found == DIGESTS[key], (
        f"The setting {setting} gives other reviews, so its records no longer hold. If that is meant, raise "
        "its `version` in DATA_SETTINGS, and pin the new digest under the new version."
    )
