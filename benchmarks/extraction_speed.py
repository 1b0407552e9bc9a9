"""Reviews a second, text in to quads out: SpanPair against Paraphrase with T5-base.

    python benchmarks/extraction_speed.py [--model DIR] [--reviews 128]

Both get the same random English test reviews, on the same device. T5 is the plain batched transformers
loop at its faster precision. It is not fine-tuned: each output is forced to the length of the gold
Paraphrase output, which costs what a perfect model would, and is not even parsed. Needs the corpus.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import plain_t5

from roast_absa import Review, methods
from roast_absa.corpus import domains, release
from roast_absa.methods.devices import device_name
from roast_absa.methods.generative import templates

#: Enough to tell the precisions apart.
TRIAL_REVIEWS = 8


def rate(count: int, work: Callable[[], object], repeats: int = 1) -> float:
    """The median number of reviews a second."""
    rates = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        rates.append(count / (time.perf_counter() - started))
    return statistics.median(rates)


def paraphrase_rate(reviews: Sequence[Review], precision: str, batch_size: int) -> float:
    model, tokenizer = plain_t5.load("google-t5/t5-base")
    template = templates.paraphrase("roast", {q.category or "" for review in reviews for q in review.quads})
    lengths = [len(tokenizer(template.write(review)).input_ids) for review in reviews]
    texts = [review.text for review in reviews]
    generate = partial(plain_t5.generate, model, tokenizer, precision=precision, batch_size=batch_size)
    generate(texts[:2], lengths=[2, 2])
    return rate(len(texts), lambda: generate(texts, lengths=lengths))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=methods.SHIPPED)
    parser.add_argument("--reviews", type=int, default=128)
    parser.add_argument("--batch-size", type=int, default=32, help="of T5; raise it on a GPU")
    options = parser.parse_args()
    everything = [replace(r, domain=None) for domain in domains.ENGLISH for r in release.load(domain, "test")]
    reviews = random.Random(0).sample(everything, options.reviews)

    model = methods.load(options.model)
    model.predict(reviews)
    ours = rate(len(reviews), lambda: model.predict(reviews), repeats=7)
    whole = rate(len(everything), lambda: model.predict(everything), repeats=3)
    trials = {p: paraphrase_rate(reviews[:TRIAL_REVIEWS], p, options.batch_size) for p in plain_t5.PRECISIONS}
    precision = max(trials, key=trials.__getitem__)
    theirs = paraphrase_rate(reviews, precision, options.batch_size)

    print(f"Device: {device_name()}")
    print(f"Paraphrase, T5-base, {precision}, gold output lengths, {len(reviews)} reviews: {theirs:.2f}/s")
    print(f"SpanPair, the same reviews: {ours:.1f}/s, {ours / theirs:.0f}x")
    print(f"SpanPair, all {len(everything):,} English test reviews: {whole:.1f}/s")


if __name__ == "__main__":
    main()
