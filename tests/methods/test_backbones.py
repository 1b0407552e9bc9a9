import os
import subprocess
import sys

import pytest
from transformers import AutoTokenizer

from roast_absa.methods.backbones import BackboneUnavailable, pretrained

TINY = "google/bert_uncased_L-2_H-128_A-2"


def test_a_cache_that_holds_only_the_configuration_still_gives_the_vocabulary(tmp_path):
    code = (
        "from transformers import AutoConfig, AutoTokenizer;"
        "from roast_absa.methods.backbones import pretrained;"
        f"pretrained(AutoConfig, {TINY!r}); print(len(pretrained(AutoTokenizer, {TINY!r})))"
    )
    environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=environment)) == 30522


@pytest.mark.parametrize("model_type", ["bert", "roberta", "xlm-roberta", "t5"])
def test_a_folder_without_a_vocabulary_is_refused_with_advice(tmp_path, model_type):
    (tmp_path / "config.json").write_text(f'{{"model_type": "{model_type}"}}')
    with pytest.raises(BackboneUnavailable, match="hf download"):
        pretrained(AutoTokenizer, str(tmp_path))
