"""Time and memory of cleaning a file, for 10,000 reviews and for 100,000.

    python benchmarks/cleaning_scaling.py

Each size runs in a new process, from reading the CSV to writing it with flags and a split. A review is 70
words drawn from one domain of the sample. A quarter carry a piece of the raw sample, and a tenth are near
copies of an earlier one.
"""

import argparse
import csv
import random
import resource
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path

from tabulate import tabulate

from roast_absa.corpus import sample
from roast_absa.labelling import curation

WORDS = 70


def texts(size: int) -> Iterator[str]:
    draw = random.Random(0)
    domains = [" ".join(review.text for review in sample.load(name)).split() for name in sample.DOMAINS]
    dirt = [entry.row.text for entry in curation.read(sample.FOLDER / "raw_reviews.csv").entries]
    recent: deque[str] = deque(maxlen=100)
    for number in range(1, size + 1):
        if number % 10 == 0:
            yield recent.popleft() + " Thanks."
            continue
        text = " ".join(draw.choices(draw.choice(domains), k=WORDS))
        recent.append(text + "\n" + draw.choice(dirt) if draw.random() < 0.25 else text)
        yield recent[-1]


def peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def measure(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "raw.csv")
        with source.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([text] for text in chain(["text"], texts(size)))
        memory, start = peak_mib(), time.process_time()
        reviews = curation.read(source)
        reviews.write(Path(folder, "clean.csv"), split=True)
        seconds = time.process_time() - start
    return {
        "reviews": size,
        "CPU s": round(seconds, 1),
        "reviews/s": round(size / seconds),
        "added MiB": round(peak_mib() - memory),
        "near copies planted": size // 10,
        "found": reviews.flag_counts()["near-copy"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[10_000, 100_000])
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        print(tabulate(pool.map(measure, parser.parse_args().sizes), headers="keys"))


if __name__ == "__main__":
    main()
