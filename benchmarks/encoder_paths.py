"""Reviews a second of one core, and F1, for each way of running SpanPair's encoder on a CPU.

    python benchmarks/encoder_paths.py [--model DIR] [--reviews N]

The ways take turns on the English dev reviews that are not in train, and are timed by processor time, text
in to quads out. ONNX Runtime uses VNNI wherever it finds it, so the rate of eight bits without VNNI has to
come from a machine that lacks it. Needs the corpus.
"""

import argparse
import copy
import time
from collections import Counter
from typing import Any

import torch

from roast_absa import Review, methods
from roast_absa.corpus import domains, release
from roast_absa.methods.devices import device_name
from roast_absa.methods.span_pair.fast_encoder import FastEncoder
from roast_absa.reviews import unseen
from roast_absa.scoring import score

TURN_REVIEWS = 250


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=methods.SHIPPED)
    parser.add_argument("--reviews", type=int, help="[default: all]")
    options = parser.parse_args()
    torch.set_num_threads(1)
    train, dev = ([r for d in domains.ENGLISH for r in release.load(d, split)] for split in ("train", "dev"))
    reviews = unseen(dev, train)[: options.reviews]

    model: Any = methods.load(options.model)
    network = model.network.eval()
    floats = copy.deepcopy(network, {id(network.backbone): FastEncoder(network.backbone, torch.empty(0))})
    paths = {"Floats in torch": network, "Floats in ONNX Runtime": floats}
    if len(network.ranges):
        abilities = torch.cpu.get_capabilities()
        has_vnni = abilities.get("avx512_vnni") or abilities.get("avx_vnni")
        paths[f"Eight bits {'with' if has_vnni else 'without'} VNNI"] = model._predictor()

    seconds: Any = Counter()
    found: dict[str, list[Review]] = {name: [] for name in paths}
    for start in range(0, len(reviews), TURN_REVIEWS):
        for name, model._fast in paths.items():
            started = time.process_time()
            found[name] += model.predict(reviews[start : start + TURN_REVIEWS])
            seconds[name] += time.process_time() - started

    print(f"{device_name()}; {len(reviews):,} reviews")
    for name, taken in seconds.items():
        gain, f1 = seconds["Floats in torch"] / taken, score(reviews, found[name]).f1
        print(f"{name}: {len(reviews) / taken:.1f}/s, {gain:.2f}x, F1 {f1:.2f}")


if __name__ == "__main__":
    main()
