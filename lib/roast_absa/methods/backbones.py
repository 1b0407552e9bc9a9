"""The pretrained checkpoints that the recipes use, and the one way of loading them."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from roast_absa.errors import RoastError

T5_SMALL, T5_BASE, T5_LARGE = (f"google-t5/t5-{size}" for size in ("small", "base", "large"))
GENERATIVE = (T5_SMALL, T5_BASE, T5_LARGE)
BERT = "google-bert/bert-base-uncased"
BERT_TINY = "google/bert_uncased_L-2_H-128_A-2"
MINILM_3 = "sentence-transformers/paraphrase-MiniLM-L3-v2"
MINILM_6 = "sentence-transformers/all-MiniLM-L6-v2"
E5_SMALL = "intfloat/e5-small-v2"
ROBERTA = "FacebookAI/roberta-base"
_MINILM_ANY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BERT_ANY = "google-bert/bert-base-multilingual-cased"
_ROBERTA_ANY = "FacebookAI/xlm-roberta-base"


class Backbone(NamedTuple):
    #: The commit on the hub, so that a change upstream changes no result here.
    revision: str
    #: What replaces an English checkpoint for other languages.
    multilingual: str | None = None


#: mT5 is not pinned, as no run has fetched it. A record names the revision that it used in any case.
BACKBONES = {
    T5_SMALL: Backbone("df1b051c49625cf57a3d0d8d3863ed4d13564fe4", "google/mt5-small"),
    T5_BASE: Backbone("a9723ea7f1b39c1eae772870f3b547bf6ef7e6c1", "google/mt5-base"),
    T5_LARGE: Backbone("150ebc2c4b72291e770f58e6057481c8d2ed331a", "google/mt5-base"),
    BERT: Backbone("86b5e0934494bd15c9632b12f734a8a67f723594", _BERT_ANY),
    BERT_TINY: Backbone("30b0a37ccaaa32f332884b96992754e246e48c5f", _MINILM_ANY),
    MINILM_3: Backbone("4ca70771034acceecb2e72475f72050fcdde4ddc", _MINILM_ANY),
    MINILM_6: Backbone("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", _MINILM_ANY),
    E5_SMALL: Backbone("ffb93f3bd4047442299a41ebb6fa998a38507c52", _MINILM_ANY),
    ROBERTA: Backbone("e2da8e2f811d1448a5b465c236feacd80ffbac7b", _ROBERTA_ANY),
    _BERT_ANY: Backbone("3f076fdb1ab68d5b2880cb87a0886f315b8146f8"),
    _MINILM_ANY: Backbone("e8f8c211226b894fcb81acc59f3b34ba3efd5f42"),
    _ROBERTA_ANY: Backbone("e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"),
}
MULTILINGUAL = {name: backbone.multilingual for name, backbone in BACKBONES.items() if backbone.multilingual}


class BackboneUnavailable(RoastError):
    """A checkpoint is neither on disk nor to be had from the hub."""

    def __init__(self, name: str) -> None:
        super().__init__(name)

    def __str__(self) -> str:
        name = self.args[0]
        return (
            f"Cannot load the pretrained model {name!r}: it is not a model folder or in the Hugging Face "
            f"cache, and the hub did not serve it. Check the name and the connection, or run "
            f"`hf download {name} --revision {revision(name)}` on a connected machine "
            "and copy its cache folder (HF_HOME) here."
        )


def revision(name: str) -> str:
    """The pinned commit of a checkpoint, or else the hub's newest."""
    return BACKBONES[name].revision if name in BACKBONES else "main"


def commit(name: str) -> str:
    """The commit of a checkpoint that has been loaded: the pinned one, or else the one in the cache."""
    return BACKBONES[name].revision if name in BACKBONES else _snapshot(name).name


def pretrained(loader: Any, name: str, **options: Any) -> Any:
    """`loader.from_pretrained(name)`, asking the hub only for what is not on disk."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    options["revision"] = revision(name)
    options["use_kernels"] = (
        False  # On a GPU, transformers would fetch unpinned code from the hub and run it.
    )
    with suppress(OSError, ValueError):
        return _whole(loader.from_pretrained(name, local_files_only=True, **options))
    try:
        return _whole(loader.from_pretrained(name, **options))
    except (OSError, ValueError) as error:
        raise BackboneUnavailable(name) from error


def copy_checkpoint(name: str, destination: Path) -> None:
    """Copy the configuration, tokeniser and weights of a checkpoint on disk. Pickles become safetensors."""
    import torch
    from safetensors.torch import save_file

    source = _snapshot(name)
    destination.mkdir()
    for path in source.iterdir():
        if path.suffix in (".json", ".safetensors", ".model", ".txt"):
            shutil.copyfile(path, destination / path.name)
    if not any(source.glob("*.safetensors")):
        tensors = {
            key: tensor.clone(memory_format=torch.contiguous_format)  # Tied weights must not share memory.
            for path in source.glob("pytorch_model*.bin")
            for key, tensor in torch.load(path, map_location="cpu", weights_only=True).items()
        }
        save_file(tensors, destination / "model.safetensors", {"format": "pt"})


def configuration(name: str) -> Any:
    """What kind of model a checkpoint is, and its sizes."""
    from transformers import AutoConfig

    return pretrained(AutoConfig, name)


def _whole(loaded: Any) -> Any:
    """Given a configuration but no vocabulary, transformers makes an empty tokeniser and says nothing."""
    if hasattr(loaded, "all_special_ids") and len(loaded) <= len(loaded.all_special_ids) + 1:
        raise OSError("the tokeniser has no vocabulary")
    return loaded


def _snapshot(name: str) -> Path:
    """The folder of a checkpoint that is on disk. In the hub's cache its name is the commit."""
    from transformers.utils.hub import cached_file

    return Path(str(cached_file(name, "config.json", revision=revision(name), local_files_only=True))).parent
