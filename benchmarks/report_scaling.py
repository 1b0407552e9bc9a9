"""Time and memory of `roast report` on predicted reviews, and how soon its page opens.

    python benchmarks/report_scaling.py

The predictions are made up from the sample's targets and opinions, drawn by Zipf's law, so that most
distinct phrases are rare. A review has three opinions on average, a date, a rating and a product.
"""

import argparse
import csv
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path

from roast_absa.corpus import sample

HEADER = ["id", "date", "stars", "product", "review", "row", "target", "category", "opinion", "polarity"]
HEADER += ["score", "target_start", "target_end", "opinion_start", "opinion_end"]
HEDGES = [
    "",
    "",
    "",
    "very ",
    "really ",
    "a bit ",
    "so ",
    "quite ",
    "always ",
    "far too ",
    "rather ",
    "still ",
]


def write_predictions(path: Path, count: int) -> str:
    draw, reviews = random.Random(0), [*sample.load("hotels"), *sample.load("phones_eng")]
    quads = [quad for review in reviews for quad in review.quads]
    targets = list(dict.fromkeys((q.target.text if q.target else "", q.category) for q in quads))
    opinions = list(dict.fromkeys((q.opinion.text, q.polarity) for q in quads if q.opinion))
    ranks = [list(accumulate(rank**-0.8 for rank in range(1, len(of) + 1))) for of in (targets, opinions)]
    phrases, total = set(), 0
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for number in range(1, count + 1):
            text, labels, stars = "", [], draw.gauss(4, 0.7)
            for _ in range(draw.randint(1, 5)):
                target, category = draw.choices(targets, cum_weights=ranks[0])[0]
                opinion, polarity = draw.choices(opinions, cum_weights=ranks[1])[0]
                opinion, start = draw.choice(HEDGES) + opinion, len(text)
                text += f"{target} was {opinion}. "
                end = len(text) - 2
                offsets = (start, start + len(target), end - len(opinion), end)
                labels.append((target, category, opinion, polarity, 0.8, *offsets))
                phrases.add(f"{target} {opinion}".lower())
                stars -= 0.7 * (polarity == "negative")
            text += " ".join(draw.sample(words := draw.choice(reviews).text.split(), min(len(words), 35)))
            day = date(2023, 1, 1) + timedelta(draw.randrange(1095))
            cells = (number, day, min(5, max(1, round(stars))), f"Product {draw.randrange(12)}", text, number)
            writer.writerows((*cells, *label) for label in labels)
            total += len(labels)
    return f"{count:,} reviews, {total:,} opinions, {len(phrases):,} distinct phrases"


def opening(path: Path, chromium: str) -> str:
    """By the wall clock, and by the processor time of the page's thread."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(300_000)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        lines, used = [], 0.0
        for name, view, sign in (("Page open", "", "h1"), ("Then the reviews", "#view=reviews", ".review")):
            started = time.perf_counter()
            page.goto(path.as_uri() + view)
            page.wait_for_selector(sign)
            seconds = time.perf_counter() - started
            metrics = {one["name"]: one["value"] for one in session.send("Performance.getMetrics")["metrics"]}
            lines.append(f"{name}: {seconds:.1f} s, {metrics['TaskDuration'] - used:.1f} CPU s")
            used = metrics["TaskDuration"]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--format", choices=["html", "xlsx"], default="html")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "opinions.csv"), Path(folder, f"report.{options.format}")
        print(write_predictions(source, options.reviews), flush=True)
        command = [
            sys.executable,
            "-m",
            "roast_absa",
            "report",
            str(source),
            "--by",
            "product",
            "--out",
            str(out),
        ]
        started = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        seconds = time.perf_counter() - started
        if status:
            sys.exit("roast report failed.")
        peak = usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
        print(f"Report: {seconds:.0f} s, {usage.ru_utime + usage.ru_stime:.0f} CPU s, {peak:.2f} GiB at most")
        print(f"File: {out.stat().st_size / 1e6:.1f} MB", flush=True)
        chromium = shutil.which("chromium") or shutil.which("chromium-browser")
        if chromium and options.format == "html":
            print(opening(out, chromium))


if __name__ == "__main__":
    main()
