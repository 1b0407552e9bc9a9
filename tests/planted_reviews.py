"""Made-up predictions about an app, in which every rise, effect and difference is known."""

import csv
import random
from datetime import date, timedelta

from roast_absa import Quad, Review, Span
from roast_absa.formats import jsonl
from roast_absa.positions import locate

#: For each theme: its polarity, category and effect on the rating, and its wordings as "target: opinion".
THEMES = {
    "login": (
        "negative",
        "account",
        -1.5,
        ": cannot log in|: can't log in|: unable to log in|: can't sign in",
    ),
    "crash": (
        "negative",
        "reliability",
        -1.0,
        "app: keeps crashing|app: crashes a lot|: constantly crashing",
    ),
    "late": ("negative", "waiting", -0.5, "delivery: late|deliveries: always late|delivery: very late"),
    "adverts": ("negative", "features", 0.0, "ads: too many|adverts: too many|ads: far too many"),
    "small": ("negative", "size", 0.0, "portions: too small|portion: very small|portions: small"),
    "large": ("negative", "size", 0.0, "portions: too large|portion: very big|portions: too big"),
    "verdict": ("negative", "overall", 0.0, "app: terrible|app: worst|: very bad"),
    "friendly": (
        "positive",
        "service",
        0.5,
        "driver: friendly|drivers: very friendly|driver: really friendly",
    ),
}
FILLERS = ("on most days", "since I moved house", "as my sister noticed", "this week", "whatever I order")
#: "login" becomes common from this day, and "crash" is common on Android.
RISE = date(2025, 11, 1)


def records(count=900, seed=0):
    """As `roast predict` writes JSONL, with the planted themes of each review in `planted`."""
    draw = random.Random(seed)
    for number in range(1, count + 1):
        day = date(2025, 1, 1) + timedelta(draw.randrange(365))
        platform = draw.choice(["Android", "iPhone", "Web"])
        chances = {"login": 0.35 if day >= RISE else 0.04, "crash": 0.35 if platform == "Android" else 0.08}
        names = [name for name in THEMES if draw.random() < chances.get(name, 0.15)]
        rating = 4 + sum(THEMES[name][2] for name in names) + draw.uniform(-0.5, 0.5)
        sentences, quads = [], []
        for name in names:
            polarity, category, _, wordings = THEMES[name]
            target, opinion = draw.choice(wordings.split("|")).split(": ")
            sentences.append(f"{target} {opinion} {draw.choice(FILLERS)}.".strip())
            quads.append((target, opinion, category, polarity))
        details = {"date": str(day), "rating": round(max(rating, 1), 1), "platform": platform}
        yield record(number, " ".join(sentences) or "I ordered.", *quads, **details, planted=" ".join(names))


def record(id, text, *quads, **details):
    found = (
        Quad(Span(t) if t else None, category, Span(o), polarity, 0.9) for t, o, category, polarity in quads
    )
    return jsonl.to_record(locate(Review(str(id), text, tuple(found)))) | details


def write(path, found):
    path.write_text("".join(f"{jsonl.dumps(one)}\n" for one in found), encoding="utf-8")
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
