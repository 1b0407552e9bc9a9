"""Find themes among the opinions, and give each opinion its theme.

Nothing here sees a date, a rating, a group or the order of the reviews, so tests on the themes stay fair.
Found themes take the form of a user's own before any opinion is given one, so reusing them changes nothing.
"""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial import distance

from roast_absa.analyst.report import targets
from roast_absa.analyst.report.meanings import Meanings, plain, poles, unit

SIDES = ("negative", "positive")
OTHER = "other"
#: The themes that gather bare verdicts, and what those sound like.
VERDICTS = {"negative": "general dislike", "positive": "general praise"}
_BARE = {
    "negative": "bad; very bad; worst; terrible; very poor; not good; disappointed; trash; useless; annoying",
    "positive": "good; very good; great; excellent; best; nice; love it; amazing; perfect; awesome",
}

#: How many distinct phrases of each side are encoded and clustered. The others' vectors are estimated.
SAMPLE = 4_000
MOST_THEMES = 60
#: The cosine distance at which linkage stops; and the least cosine to a theme, and to a bare verdict.
_DISTANCE, _FITS, _IS_BARE = 0.5, 0.62, 0.72
#: A cluster of so many phrases, and of this share of them all, is cut again at a shorter distance.
_LARGE, _LARGE_SHARE, _SHORT_DISTANCE = 30, 0.02, 0.4
#: The distance between phrases with opposite words, and the factor on that between phrases on one side.
_OPPOSED, _ALIKE = 10, 0.75
#: Complaints about one target say one thing if, the target aside, they are this close to their name.
_COHERENT = 0.4
_EXAMPLES, _VERDICT_EXAMPLES = 10, 3
#: A name without a word is an emoji, perhaps garbled, and so a bare verdict.
_WORD = re.compile(r"[a-z]{2}|\w{4}|[^\W\u0000-\u024f]")
#: What may stand between a target and its opinion in a name: one short word that is no conjunction.
_NEAR = re.compile(r"(?:['’]s)? *(?!and |but |or |that|which )(?:[\w'’]{1,8} +)?", re.IGNORECASE)


class Theme(NamedTuple):
    """A name with example phrases. Without a polarity it takes complaints and praise, counted apart."""

    name: str
    polarity: str | None
    examples: tuple[str, ...]


class Phrases:
    """The distinct things that the opinions say, as vectors.

    An opinion's `phrase` is its target and its words. Its gist is that without the product's name.
    """

    def __init__(self, opinions: pd.DataFrame, meanings: Meanings) -> None:
        self._meanings = meanings
        self._others: dict[str, Any] = {}
        names = sorted(targets.products(opinions), key=len, reverse=True)
        self._product = re.compile(rf"(?<!\S)(?:(?:the|this) )?(?:{'|'.join(map(re.escape, names))})(?: |$)")
        sided = opinions[opinions["polarity"].isin(SIDES)]
        pairs = list(zip(sided["bare_target"].tolist(), sided["opinion"].tolist(), strict=True))
        phrases = {pair: _phrase(*pair) for pair in set(pairs)}
        gists = {pair: self._gist(phrase) for pair, phrase in phrases.items()}
        sided = sided.assign(phrase=[phrases[p] for p in pairs], gist=[gists[p] for p in pairs])
        sided = sided.assign(is_of_whole=sided["bare_target"].isin(["", *names]))[sided["phrase"] != ""]
        sided["is_overall"] = sided["is_of_whole"] & (sided["category"] == targets.OVERALL)
        counts = sided.groupby(["polarity", "gist"])["review"].nunique().reset_index(name="reviews")
        counts["rank"] = _lots(counts).groupby(counts["polarity"]).rank(method="first")
        ranks = counts.groupby("gist")["rank"].min().sort_values(kind="stable")
        self.vectors = meanings(ranks.index.tolist(), int((ranks <= SAMPLE).sum()))
        self.poles = poles(ranks.index.tolist())
        #: The complaints and the praise, each with the `place` of its vector.
        self.opinions = sided.assign(place=ranks.index.get_indexer(pd.Index(sided["gist"])))
        counts["place"] = ranks.index.get_indexer(pd.Index(counts["gist"]))
        self.sample = counts[counts["rank"] <= SAMPLE]

    def of(self, examples: Sequence[str]) -> Any:
        """The vectors of other phrases, made in the same way."""
        gists = [self._gist(plain(example)) for example in examples]
        if new := [gist for gist in dict.fromkeys(gists) if gist not in self._others]:
            self._others.update(zip(new, unit(self._meanings(new)), strict=True))
        return np.array([self._others[gist] for gist in gists])

    def _gist(self, phrase: str) -> str:
        return self._product.sub("", phrase).strip() or phrase


def _phrase(target: str, opinion: str) -> str:
    words = plain(opinion)
    return words if f" {target} " in f" {words} " else f"{target} {words}".strip()


def _lots(counts: pd.DataFrame) -> "pd.Series[float]":
    """The order of a draw in which a phrase's chance grows with its reviews. Its lot never varies."""
    chances = [(zlib.crc32(gist.encode()) + 1) / 2**32 for gist in counts["gist"].tolist()]
    return -np.log(chances) / counts["reviews"]  # type: ignore[no-any-return]


def discover(phrases: Phrases, texts: Sequence[str]) -> list[Theme]:
    """The commonest themes of complaint and of praise, each named after all the opinions that it attracts."""
    numbered = [theme for side in SIDES for theme in _numbered(phrases, side)]
    members = dict(list(assign(phrases, numbered).groupby(["theme", "polarity"])))
    examples: dict[tuple[str, str | None], tuple[str, ...]] = {}
    for name, side, own in numbered:
        if (group := members.get((name, side))) is None:
            continue
        if name not in VERDICTS.values():
            name = _name(group, _gists(group, phrases), phrases, texts)
        if name != OTHER:
            name = name if _WORD.search(name) else VERDICTS[str(side)]
            examples[name, side] = tuple(dict.fromkeys((*examples.get((name, side), ()), *own)))
    return [Theme(name, side, own) for (name, side), own in examples.items()]


def _numbered(phrases: Phrases, side: str) -> Iterator[Theme]:
    """The largest clusters as themes with numbers for names, and one for all bare verdicts."""
    sample = phrases.sample[phrases.sample["polarity"] == side]
    if sample.empty:
        return
    clusters = pd.Series(
        _clusters(unit(phrases.vectors[sample["place"]]), phrases.poles[sample["place"]]), sample["place"]
    )
    opinions = phrases.opinions[phrases.opinions["polarity"] == side]
    least = 2 if opinions["review"].nunique() < 200 else 3
    opinions = opinions.assign(cluster=opinions["place"].map(clusters))
    sizes = opinions.groupby("cluster")["review"].nunique().sort_values(ascending=False, kind="stable")
    members = opinions.groupby("cluster")
    bare = phrases.of(usual := _BARE[side].split("; "))
    verdicts: list[str] = []
    count = 0
    for cluster in sizes.index[sizes >= least][: 2 * MOST_THEMES]:
        group = members.get_group(cluster)
        gists = _gists(group, phrases)
        examples = _examples(gists, unit(phrases.vectors[gists.index]))
        is_bare = (unit(phrases.vectors[gists.index]) @ bare.T).max(1) >= _IS_BARE
        if max(np.average(is_bare, weights=gists["weight"]), group["is_overall"].mean()) > 0.5:
            verdicts += examples[: max(_VERDICT_EXAMPLES, min(_EXAMPLES, len(gists) // 5))]
        elif (count := count + 1) <= MOST_THEMES:
            yield Theme(str(count), side, tuple(examples))
    if verdicts:
        yield Theme(VERDICTS[side], side, tuple(dict.fromkeys([*usual, *verdicts])))


def _clusters(vectors: Any, sides: Any) -> Any:
    """A number for each vector, by average linkage."""
    if len(vectors) == 1:
        return [1]
    distances = 1 - (vectors @ vectors.T).clip(max=1)
    agreement = sides @ sides.T
    distances[agreement > 0] *= _ALIKE
    distances[agreement < 0] = _OPPOSED
    tree = hierarchy.linkage(distance.squareform(distances, checks=False), "average")
    wide, narrow = (hierarchy.fcluster(tree, height, "distance") for height in (_DISTANCE, _SHORT_DISTANCE))
    return np.where(np.bincount(wide)[wide] >= max(_LARGE, _LARGE_SHARE * len(vectors)), -narrow, wide)


def _gists(group: pd.DataFrame, phrases: Phrases) -> pd.DataFrame:
    """A cluster's gists by place, the most central first, each with the phrase that it most often is."""
    counts = group.groupby(["place", "phrase"]).size().sort_values(ascending=False, kind="stable")
    gists = counts.reset_index(name="count").groupby("place").agg({"phrase": "first", "count": "sum"})
    gists["weight"] = np.sqrt(gists["count"])
    vectors = unit(phrases.vectors[gists.index])
    gists["centrality"] = vectors @ unit(gists["weight"].to_numpy() @ vectors)
    return gists.sort_values("centrality", ascending=False, kind="stable")


def _examples(gists: pd.DataFrame, vectors: Any) -> list[str]:
    """A few phrases that between them lie close to the whole cluster."""
    candidates = max(_EXAMPLES, min(200, 2 * len(gists) // 3))
    cosines, weights = vectors[:candidates] @ vectors.T, gists["weight"].to_numpy()
    chosen = [0]
    while len(chosen) < min(_EXAMPLES, len(gists)):
        gains = (cosines - cosines[chosen].max(0)).clip(min=0) @ weights
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
    return gists["phrase"].iloc[chosen].tolist()


def _name(group: pd.DataFrame, gists: pd.DataFrame, phrases: Phrases, texts: Sequence[str]) -> str:
    """A phrase that is central, common and short, unless it would put words in the mouths of the others."""
    words = gists["phrase"].str.count(" ") + 1
    scores = gists["centrality"] + 0.03 * np.log(gists["count"]) - 0.025 * (words - 3).clip(lower=0)
    scores -= 0.1 * gists["phrase"].str.contains(r"\d")
    topics = group["topic"].value_counts(normalize=True)
    usual = topics.index[0] if topics.iloc[0] > 0.5 else ""
    options = []
    for place, score in scores.nlargest(8).items():
        rows = group[group["place"] == place]
        wordings = Counter(_wording(row, texts, usual) for row in rows.itertuples())
        options += [
            (score + merit + 0.02 * n / len(rows), name, place) for (name, merit), n in wordings.items()
        ]
    _, name, place = max(options)
    about = group[group["topic"] == usual]
    if usual and not about["is_of_whole"].any() and about["polarity"].iloc[0] == "negative":
        vectors, target = unit(phrases.vectors[gists.index]), phrases.of([usual])[0]
        rests = unit(vectors - np.outer(vectors @ target, target))
        coherence = np.average(rests @ rests[gists.index.get_loc(place)], weights=gists["count"])
        if coherence < _COHERENT or ": " in name:
            return f"problems with {usual}"
    return str(name)


def _wording(row: Any, texts: Sequence[str], usual: str) -> tuple[str, float]:
    """An opinion with its target, and its merit as a name. It is best in the very words of a review.

    The product is named only if it is the `usual` target: "seats are narrow", but "runs small" for clothes.
    """
    is_usual = bool(usual) and row.topic == usual
    words, is_quoted = plain(row.opinion), True
    if not words or row.phrase == words:
        words = row.phrase
    elif is_usual or not row.is_of_whole:
        first, second = sorted([(row.target_start, row.target_end), (row.opinion_start, row.opinion_end)])
        text = texts[row.review]
        is_quoted = first[0] >= 0 and bool(_NEAR.fullmatch(text[first[1] : second[0]]))
        words = (
            plain(text[first[0] : max(first[1], second[1])]) if is_quoted else f"{row.bare_target}: {words}"
        )
    return words, 0.05 * is_quoted + 0.06 * (" " in words) + 0.05 * is_usual


def assign(phrases: Phrases, themes: Sequence[Theme]) -> pd.DataFrame:
    """The complaints and the praise, each with its `theme` and with how well it fits: its `fit`.

    An opinion goes to the theme with the nearest example, or mean of examples, if that is near enough.
    """
    found = phrases.opinions.assign(theme=OTHER, fit=0.0)
    for side in SIDES:
        offered = [theme for theme in themes if theme.polarity in (side, None)]
        rows = found.index[found["polarity"] == side]
        if not offered or rows.empty:
            continue
        sizes = [len(theme.examples) for theme in offered]
        examples = phrases.of([example for theme in offered for example in theme.examples])
        starts = np.cumsum([0, *sizes[:-1]])
        means = unit(np.add.reduceat(examples, starts))
        leanings = np.array([_leaning(theme) for theme in offered])
        places, back = np.unique(found.loc[rows, "place"], return_inverse=True)
        best, fits = [], []
        for part in np.array_split(places, len(places) // 5_000 + 1):
            vectors = unit(phrases.vectors[part])
            to_means = vectors @ means.T
            cosines = np.maximum(np.maximum.reduceat(vectors @ examples.T, starts, axis=1), to_means)
            cosines[phrases.poles[part] @ leanings.T < 0] = 0
            nearest = cosines.argmax(1)
            best.append(np.where(cosines.max(1) >= _FITS, nearest, -1))
            fits.append(to_means[np.arange(len(part)), nearest])
        names = np.array([*(theme.name for theme in offered), OTHER], object)
        chosen = names[np.concatenate(best)[back]]
        if VERDICTS[side] in names:
            chosen[(chosen == OTHER) & found.loc[rows, "is_overall"]] = VERDICTS[side]
        found.loc[rows, "theme"], found.loc[rows, "fit"] = chosen, np.concatenate(fits)[back]
    return found


def _leaning(theme: Theme) -> Any:
    """The sides that two of a theme's examples take, or its only one, and that none opposes."""
    sides = poles([plain(phrase) for phrase in theme.examples])
    total = sides.sum(0)
    return np.sign(total) * ((abs(total) == abs(sides).sum(0)) & (abs(total) >= min(2, len(sides))))
