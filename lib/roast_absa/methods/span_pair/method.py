"""SpanPair as a method: one model for ROAST, ASTE and TASD, on one domain or several."""

import copy
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor

from roast_absa.methods.backbones import pretrained
from roast_absa.methods.base import Method
from roast_absa.methods.batches import micro_batches
from roast_absa.methods.devices import device, fast_dtype, side_by_side
from roast_absa.methods.memory import token_budget
from roast_absa.methods.span_pair import emoji, fast_encoder, spacing, weights
from roast_absa.methods.span_pair.calibration import Calibration
from roast_absa.methods.span_pair.decoding import Candidate, Pairs, find_pairs, pooled, rank, without_rivals
from roast_absa.methods.span_pair.loss import loss
from roast_absa.methods.span_pair.network import Network
from roast_absa.methods.span_pair.windows import Window, cut, label
from roast_absa.positions import locate
from roast_absa.reviews import TASKS, Quad, Review, Task
from roast_absa.scoring import overlap, score

#: Padded tokens in one pass: small enough for a CPU's cache, large enough to keep a GPU busy.
_TRAINING_TOKENS = {"cpu": 4096, "cuda": 65536}
_PREDICTION_TOKENS = {"cpu": 1280, "cuda": 32768}
#: Reviews whose candidates are held at once.
_CHUNK = 2048
#: Windows are as long as the longest training review, within these bounds and the encoder's own.
_SHORTEST_WINDOW, _LONGEST_WINDOW = 256, 512
#: The dev reviews needed to judge the eight-bit path, and the F1 that it may cost on them.
_INT8_DEV_REVIEWS, _INT8_COST = 100, 0.3


class SpanPair(Method[Window]):
    """The options, all of which may be left out:

    - `masking`, the share of input tokens hidden in training;
    - `layers`, how many of the encoder's to keep;
    - `styles`, the domains that are labelled in a manner of their own. A review has to name such a domain;
    - `emoji`, whether they are spelt out for the encoder;
    - `closed_up`, whether the spaces that the corpora put around punctuation are dropped;
    - `target_spacing`, the tokens of a window for each candidate target.

    A model whose state is `tolerant` scores an opinion by the chance that its target, opinion and polarity
    are right, give or take their boundaries, and attaches the likeliest category.
    """

    network: Network
    _fast: Network | None = None

    def __getstate__(self) -> dict[str, Any]:
        """The fast copy suits one machine only, and is made again where it is needed."""
        return self.__dict__ | {"_fast": None}

    def survey(self, reviews: Sequence[Review]) -> dict[str, Any]:
        domains: dict[str, set[str]] = {}
        for review in reviews:
            keys = review.keys(self.settings.task)
            domains.setdefault(review.domain or "", set()).update(
                key[1] for key in keys if key[1] is not None
            )
        return {"domains": {name: sorted(domains[name]) for name in sorted(domains)}, "calibration": {}}

    def build(self) -> Network:
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        options = self.settings.options
        config = pretrained(AutoConfig, self.settings.backbone)
        if options.get("layers", math.inf) < config.num_hidden_layers:
            config.num_hidden_layers = options["layers"]
        backbone = pretrained(AutoModel, self.settings.backbone, config=config, dtype=torch.float32)
        backbone.pooler = None
        tokenizer = pretrained(AutoTokenizer, self.settings.backbone)
        self.mask_id, self.tokenizer = tokenizer.mask_token_id, tokenizer.backend_tokenizer
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a review is text.
        if options.get("closed_up"):
            spacing.close_up(self.tokenizer)
        if options.get("emoji"):
            emoji.spell_out(self.tokenizer)
        self.styles = {name: i for i, name in enumerate(options.get("styles", ()), 1)}
        self.domains = list(self.state["domains"])
        self.categories = sorted(set().union(*self.state["domains"].values()))
        self.banned = torch.tensor(
            [
                [bool(own) and name not in own for name in self.categories or [""]]
                for own in self.state["domains"].values()
            ],
            device=device(),
        )
        target_spacing = options.get("target_spacing", 8)
        return Network(backbone, self.categories, len(self.domains), len(self.styles), target_spacing)

    def examples(self, reviews: Sequence[Review]) -> list[Window]:
        texts = [review.text for review in reviews]
        longest = max(map(len, self.tokenizer.encode_batch(texts)))
        positions = getattr(self.network.backbone.config, "max_position_embeddings", _LONGEST_WINDOW)
        self.state["window"] = min(max(longest, _SHORTEST_WINDOW), _LONGEST_WINDOW, positions // 8 * 8)
        index: dict[str | None, int] = {name: i for i, name in enumerate(self.categories)}
        examples = []
        for review, windows in zip(reviews, self._windows(reviews), strict=True):
            self.training.inexpressible += len(label(review, windows, index, self.settings.task))
            for window in windows:
                window.domain = self.domains.index(review.domain or "")
            examples += windows
        self.network.count_domain_words(examples)
        return examples

    def _windows(self, reviews: Sequence[Review]) -> list[list[Window]]:
        by_review = cut([review.text for review in reviews], self.tokenizer, self.state["window"])
        for review, windows in zip(reviews, by_review, strict=True):
            for window in windows:
                window.style = self.styles.get(review.domain, 0)
        return by_review

    def knows_words(self, text: str) -> bool:
        words = self.tokenizer.encode(text, add_special_tokens=False).word_ids
        return len(set(words)) == len(words)

    def length(self, example: Window) -> int:
        return len(example)

    def losses(self, batch: Sequence[Window]) -> Iterator[Tensor]:
        self._fast = None
        masking = self.settings.options["masking"]
        for part in micro_batches(batch, len, token_budget(self.network, _TRAINING_TOKENS)):
            yield loss(self.network, part, self.banned, self.mask_id, masking) / len(batch)

    def inherit(self, parent: Self) -> None:
        """Take everything but the domains; a category keeps what the words of its name had learnt."""
        shared = {
            k: v for k, v in parent.network.state_dict().items() if not k.startswith(("category.", "domain"))
        }
        self.network.load_state_dict(shared, strict=False)
        ours, theirs = self.network.category, parent.network.category
        with torch.no_grad():
            for part in set(ours.parts) & set(theirs.parts):
                ours.score.weight[ours.parts.index(part)] = theirs.score.weight[theirs.parts.index(part)]

    def tune(self, dev: Sequence[Review]) -> None:
        self._choose_precision(dev)
        tasks = TASKS if self.settings.task == "roast" else (self.settings.task,)
        for task in dict.fromkeys(map(self._ranked_as, tasks)):
            judged: dict[str, list[tuple[float, bool]]] = {task: []}
            gold: Counter[str] = Counter()
            for review, own in zip(dev, self.candidates(dev, task)[0], strict=True):
                name = self._scale(review, task)
                gold[name] += len(review.keys(task))
                judged.setdefault(name, []).extend(self._judge(review, own, task))
            for name, answers in judged.items():
                self.state["calibration"][name] = Calibration.fit(answers, gold[name])._asdict()

    def _judge(self, review: Review, found: list[Candidate], task: Task) -> Iterator[tuple[float, bool]]:
        """The raw probability of each candidate, and whether it is right."""
        quads, keys = [candidate.quad(review.text, 0) for candidate in found], review.keys(task)
        if self._is_tolerant(review):
            right = [partner is not None for partner in overlap.partners(locate(review), quads, task)]
        else:
            right = [quad.key(task) in keys for quad in quads]
        return zip((candidate.probability for candidate in found), right, strict=True)

    def _ranked_as(self, task: Task) -> Task:
        return "aste" if self.state.get("tolerant") else task

    def _is_tolerant(self, review: Review) -> bool:
        """A style is there to match its corpus, to the letter."""
        return bool(self.state.get("tolerant")) and review.domain not in self.styles

    def _scale(self, review: Review, task: Task) -> str:
        """The name of the calibration that applies to a review."""
        return f"{task}, {review.domain}" if review.domain in self.styles else task

    def _choose_precision(self, dev: Sequence[Review]) -> None:
        """Keep the eight-bit path only if there is enough dev data to show that it costs next to nothing."""
        self._fast, self.network.ranges = None, torch.empty(0)
        if len(dev) < _INT8_DEV_REVIEWS or not fast_encoder.supported(self.network.backbone):
            return
        task, exact = self.settings.task, []
        self._fast = self.network  # Only torch's layers can be watched.
        ranges = fast_encoder.measure_ranges(self.network.backbone, lambda: exact.extend(self.predict(dev)))
        self._fast, self.network.ranges = None, ranges
        if score(dev, self.predict(dev), task).f1 < score(dev, exact, task).f1 - _INT8_COST:
            self._fast, self.network.ranges = None, torch.empty(0)

    def _predictor(self) -> Network:
        """A copy of the network in the fastest precision."""
        if self._fast is None:
            backbone, swap = self.network.backbone, {}
            if len(self.network.ranges) and fast_encoder.supported(backbone):
                swap[id(backbone)] = fast_encoder.FastEncoder(backbone, self.network.ranges)
            self._fast = copy.deepcopy(self.network, swap).to(fast_dtype()).eval()
        return self._fast

    def extract(self, reviews: Sequence[Review], task: Task) -> list[Review]:
        task, results = self._ranked_as(task), []
        for start in range(0, len(reviews), _CHUNK):
            chunk = reviews[start : start + _CHUNK]
            for review, own, domain in zip(chunk, *self.candidates(chunk, task), strict=True):
                calibration = Calibration(**self.state["calibration"].get(self._scale(review, task), {}))
                if self.min_score is not None:
                    calibration = calibration._replace(threshold=self.min_score)
                quads = _select(review.text, own, calibration)
                results.append(Review(review.id, review.text, quads, review.domain or domain))
        return results

    @torch.inference_mode()
    def candidates(
        self, reviews: Sequence[Review], task: Task
    ) -> tuple[list[list[Candidate]], list[str | None]]:
        """Each review's candidates, likeliest first, and the domain whose categories they use."""
        texts = [review.text for review in reviews]
        by_review = self._windows(reviews)
        windows = [window for own in by_review for window in own]
        votes = torch.zeros(len(reviews), len(self.domains), device=device())
        batches = list(micro_batches(windows, len, _PREDICTION_TOKENS[device().type]))
        parts = []
        for batch, (pairs, own) in zip(
            batches, side_by_side(partial(find_pairs, self._predictor()), batches), strict=True
        ):
            votes.index_add_(0, torch.tensor([window.review for window in batch], device=device()), own)
            parts.append(pairs)
        votes[:, [name in self.styles for name in self.domains]] = -math.inf  # A style is never guessed.
        chosen = [
            self.domains.index(review.domain) if review.domain in self.domains else guess
            for review, guess in zip(reviews, votes.argmax(1).tolist(), strict=True)
        ]
        names = [self.domains[i] or None if own else None for i, own in zip(chosen, by_review, strict=True)]
        if not parts:
            return [[] for _ in reviews], names
        ranked = rank(Pairs.join(parts), texts, self.categories, self.banned[chosen], task)
        if task != "tasd":
            ranked = [
                pooled(own) if self._is_tolerant(review) else without_rivals(own)
                for review, own in zip(reviews, ranked, strict=True)
            ]
        return ranked, names

    def save_weights(self, path: Path) -> None:
        weights.save_changes(self.network, self.build(), path)

    def load_weights(self, path: Path) -> None:
        network = self.build()
        weights.apply_changes(network, path)
        self.network = network.to(device())


def _select(text: str, ranked: list[Candidate], calibration: Calibration) -> tuple[Quad, ...]:
    """The candidates over the threshold, in reading order."""
    kept = []
    for candidate in ranked:
        if (chance := calibration(candidate.probability)) < calibration.threshold:
            break
        kept.append((candidate.opinion if candidate.opinion[1] else candidate.target, chance, candidate))
    return tuple(
        candidate.quad(text, round(chance, 4)) for _, chance, candidate in sorted(kept, key=lambda k: k[0])
    )
