"""Backbones with a real checkpoint's tokeniser and configuration, but narrow, shallow and random."""

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, MT5Config

from roast_absa.methods.backbones import BERT_TINY, MULTILINGUAL, ROBERTA, T5_SMALL, pretrained

_ENCODER = {"hidden_size": 32, "intermediate_size": 128, "num_hidden_layers": 1, "num_attention_heads": 2}
_T5 = {"d_model": 16, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_decoder_layers": 1, "num_heads": 2}
#: mT5 stands on T5's tokeniser here.
_SOURCES = {
    "bert": BERT_TINY,
    "roberta": ROBERTA,
    "xlm-roberta": MULTILINGUAL[ROBERTA],
    "t5": T5_SMALL,
    "mt5": T5_SMALL,
}


def write(kind, folder):
    """Save a backbone of this kind in `folder`. Its weights are the same on every machine."""
    if kind == "mt5":
        config = MT5Config(vocab_size=32128, **_T5)
    else:
        config = pretrained(AutoConfig, _SOURCES[kind], **(_T5 if kind == "t5" else _ENCODER))
    model = (AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModel).from_config(config)
    generator = torch.Generator().manual_seed(0)
    for _, weight in sorted(model.named_parameters()):
        if weight.ndim > 1:
            weight.data = (torch.rand(weight.shape, generator=generator) - 0.5) / 2
    model.save_pretrained(folder)
    pretrained(AutoTokenizer, _SOURCES[kind]).save_pretrained(folder)
    return str(folder)
