"""From each released format of a run record to the next.

The values here are those of the release that wrote the format, so they must not follow today's code.
"""

from collections.abc import Callable
from typing import Any

#: The options that format 1 left to the code.
_OPTIONS_1: dict[str, dict[str, Any]] = {
    "gas": {"beams": 1, "normalise": True},
    "paraphrase": {"beams": 1, "normalise": False},
    "gen-scl-nat": {"normalise": False},
    "tas-bert-bio": {"decoder": "crf"},
    "tas-bert-to": {"decoder": "crf"},
    "span-pair": {"masking": 0.1},
}
#: Format 1 took each checkpoint's newest commit and did not store it. These were the newest when 2 began.
_REVISIONS_1 = {
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "google-t5/t5-base": "a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1",
    "google-t5/t5-large": "150ebc2c4b72291e770f58e6057481c8d2ed331a",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "google/bert_uncased_L-2_H-128_A-2": "30b0a37ccaaa32f332884b96992754e246e48c5f",
    "sentence-transformers/paraphrase-MiniLM-L3-v2": "4ca70771034acceecb2e72475f72050fcdde4ddc",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "intfloat/e5-small-v2": "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
}


def _from_1(record: dict[str, Any]) -> None:
    key, training = record["key"], record["training"]
    settings = key["settings"]
    settings["options"] = _OPTIONS_1.get(settings["method"], {}) | settings["options"]
    key.update(loop_version=1, data_version=1, revision=_REVISIONS_1.get(settings["backbone"], "main"))
    for part in (record, training):  # A processor was named with its number of threads, and a GPU without.
        part["on_gpu"] = not part["device"].endswith((" thread", " threads"))
    record["format"] = 2


#: Each changes the JSON of a record of that format, in place, into the next.
UPGRADES: dict[int, Callable[[dict[str, Any]], None]] = {1: _from_1}
