"""What the generative methods share: T5 learns to write a template, and its output is parsed."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from roast_absa.errors import RoastError
from roast_absa.methods import memory
from roast_absa.methods.backbones import pretrained
from roast_absa.methods.base import Method
from roast_absa.methods.batches import micro_batches
from roast_absa.methods.devices import device, fast_dtype
from roast_absa.methods.generative import templates
from roast_absa.methods.generative.original_scorer import KEPT_TOKENS, tally
from roast_absa.methods.generative.parsing import parse
from roast_absa.methods.generative.search import beam_search, for_inference, greedy
from roast_absa.methods.generative.t5 import T5, Packed
from roast_absa.methods.generative.templates import Template
from roast_absa.methods.settings import Settings
from roast_absa.reviews import Review, Task

#: Nothing is truncated. Attention grows with the square of the length, so longer reviews are refused.
MOST_TOKENS = 4096
# Tokens × width × layers that one pass may hold. For T5-base: 3,600 tokens on a CPU, 14,500 on a large GPU.
_ACTIVATIONS = {"cpu": 2**25, "cuda": 2**27}
_DECODING_ACTIVATIONS = {"cpu": 2**26, "cuda": 2**29}


@dataclass(frozen=True)
class Pair:
    """A review and its template, as token ids that end with the end token."""

    review: Review
    source: list[int]
    target: list[int]


class Seq2Seq(Method[Pair]):
    """A subclass names its template. The options `beams` and `normalise` choose how outputs are made."""

    added_tokens: tuple[str, ...] = ()

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        #: Of the last `predict`, per review: the generated text, and text-free counts about it.
        self.outputs: list[str] = []
        self.diagnostics: list[dict[str, int]] = []
        self._generated: list[list[int]] = []

    @abstractmethod
    def template(self) -> Template:
        """The output format, for the task and the categories in `state`."""

    @cached_property
    def tokenizer(self) -> Any:
        """The backbone's tokeniser."""
        tokenizer = pretrained(AutoTokenizer, self.settings.backbone)
        tokenizer.add_tokens(list(self.added_tokens))
        return tokenizer

    @property
    def backbone(self) -> Any:
        """The transformers model."""
        return self.network.get_submodule("backbone")

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """Token ids, each list closed by the end token."""
        return [x.ids for x in self.tokenizer.backend_tokenizer.encode_batch_fast(list(texts))]

    def decode(self, rows: Sequence[list[int]]) -> list[str]:
        """Text, with spaces as they were generated and unknown characters still marked."""
        silent = set(self.tokenizer.all_special_ids) - {self.tokenizer.unk_token_id}
        kept = [[token for token in row if token not in silent] for row in rows]
        return list(self.tokenizer.backend_tokenizer.decode_batch(kept, skip_special_tokens=False))

    def survey(self, reviews: Sequence[Review]) -> dict[str, Any]:
        names = {key[1] for review in reviews for key in review.keys(self.settings.task)}
        if None in names and self.settings.task != "aste":
            raise RoastError("Some opinions have no category. Label them all, or train for the task aste.")
        return {"categories": sorted(name for name in names if name)}

    def build(self) -> nn.Module:
        model = pretrained(AutoModelForSeq2SeqLM, self.settings.backbone, dtype=torch.float32)
        if model.config.model_type not in ("t5", "mt5"):
            raise RoastError(
                f"{self.settings.method} needs a T5 or mT5 backbone, not {self.settings.backbone}."
            )
        if len(self.tokenizer) > model.config.vocab_size:
            model.resize_token_embeddings(len(self.tokenizer))
        return nn.ModuleDict({"backbone": model})

    def examples(self, reviews: Sequence[Review]) -> list[Pair]:
        """Gold that does not survive writing, tokenising and parsing is counted, and still trained on."""
        template, task = self.template(), self.settings.task
        sources, targets = self._sources(reviews), self.encode([template.write(x) for x in reviews])
        self.state["longest_target"] = max(map(len, targets))
        self.training.inexpressible = sum(
            len(review.keys(task) - {quad.key(task) for quad in parse(template, text, review.text).quads})
            for review, text in zip(reviews, self.decode(targets), strict=True)
        )
        return [Pair(*fields) for fields in zip(reviews, sources, targets, strict=True)]

    def length(self, example: Pair) -> int:
        return len(example.source)

    def losses(self, batch: Sequence[Pair]) -> Iterator[Tensor]:
        t5, tokens = self.t5(), sum(len(pair.target) for pair in batch)
        for part in self.parts(batch):
            source = Packed([pair.source for pair in part])
            yield t5.loss(source, t5.encode(source), [pair.target for pair in part]) / tokens

    def t5(self) -> T5:
        """The backbone's forward pass, in bf16 under autocast."""
        return T5(self.backbone, fast_dtype() if torch.is_autocast_enabled(device().type) else torch.float32)

    def parts(self, batch: Sequence[Pair]) -> list[list[Pair]]:
        """The batch, cut so that each part fits in memory."""
        budget = self._token_budget(_ACTIVATIONS)
        return list(micro_batches(batch, lambda pair: len(pair.source) + len(pair.target), budget))

    def limit(self, source: list[int]) -> int:
        """The most tokens to generate: room for any plausible output, and an end to one that loops."""
        return min(2 * len(source) + 128, 2 * int(self.state["longest_target"]))

    def generate(self, sources: list[list[int]]) -> list[list[int]]:
        """The output tokens for each source."""
        t5, beams = for_inference(self.backbone, fast_dtype()), self.settings.options.get("beams", 1)
        budget = self._token_budget(_DECODING_ACTIVATIONS) // beams
        outputs: dict[int, list[int]] = {}
        with tqdm(total=len(sources), desc="generating", unit="review", delay=5, leave=False) as bar:
            for group in micro_batches(range(len(sources)), lambda i: len(sources[i]) + 32, budget):
                rows = [sources[index] for index in group]
                limits = [self.limit(row) for row in rows]
                found = greedy(t5, rows, limits) if beams == 1 else beam_search(t5, rows, limits, beams)
                outputs.update(zip(group, found, strict=True))
                bar.update(len(group))
        return [outputs[index] for index in range(len(sources))]

    def extract(self, reviews: Sequence[Review], task: Task) -> list[Review]:
        template, normalise = self.template(), self.settings.options.get("normalise", False)
        self._generated = self.generate(self._sources(reviews))
        self.outputs, self.diagnostics = self.decode(self._generated), []
        found = []
        for review, tokens, output in zip(reviews, self._generated, self.outputs, strict=True):
            cut = tokens[-1] != self.tokenizer.eos_token_id
            reading = parse(template, output, review.text, normalise=normalise, cut=cut)
            found.append(replace(review, quads=reading.quads if review.text.strip() else ()))
            counts = {name: value for name, value in vars(reading).items() if name != "quads"}
            self.diagnostics.append(counts | {"tokens": len(tokens), "cut": int(cut)})
        return found

    def predict(self, reviews: Sequence[Review], task: Task | None = None) -> list[Review]:
        """If the reviews carry gold, `diagnostics` also gets the counts that `rescore` reads."""
        self.outputs, self.diagnostics = [], []
        predictions = super().predict(reviews, task)
        if any(review.quads for review in reviews):
            self._tally(reviews)
        return predictions

    def _tally(self, reviews: Sequence[Review]) -> None:
        template, task = self.template(), self.settings.task
        targets = self.encode([template.write(review) for review in reviews])
        for review, target, tokens, counts in zip(
            reviews, targets, self._generated, self.diagnostics, strict=True
        ):
            gold, output = self.decode([target, tokens])
            short_gold, short_output = self.decode([target[:KEPT_TOKENS], tokens[:KEPT_TOKENS]])
            raw = {
                quad.key(task) for quad in parse(template, output, review.text, cut=bool(counts["cut"])).quads
            }
            wanted = review.keys(task)
            counts |= {"raw_gold": len(wanted), "raw_predicted": len(raw), "raw_hits": len(raw & wanted)}
            counts |= tally(template, gold, output, "strict")
            counts |= tally(template, short_gold, short_output, "truncated")

    def _sources(self, reviews: Sequence[Review]) -> list[list[int]]:
        sources = self.encode([review.text for review in reviews])
        for review, source in zip(reviews, sources, strict=True):
            if len(source) > MOST_TOKENS:
                raise RoastError(
                    f"Review {review.id} has {len(source):,} tokens, and {self.settings.method} takes at "
                    f"most {MOST_TOKENS:,}. Split the review, or use span-pair."
                )
        return sources

    def _token_budget(self, activations: dict[str, int]) -> int:
        size = self.backbone.config.d_model * self.backbone.config.num_layers
        return memory.token_budget(self.network, {kind: most // size for kind, most in activations.items()})


class Gas(Seq2Seq):
    """GAS in extraction style (Zhang et al. 2021, "Towards Generative Aspect-Based Sentiment Analysis").

    It writes bracketed tuples, then moves stray words and labels to the nearest valid ones.
    """

    def template(self) -> Template:
        return templates.gas(self.settings.task, self.state["categories"])


class Paraphrase(Seq2Seq):
    """Paraphrase (Zhang et al. 2021, "Aspect Sentiment Quad Prediction as Paraphrase Generation").

    It writes each tuple as a sentence.
    """

    def template(self) -> Template:
        return templates.paraphrase(self.settings.task, self.state["categories"])
