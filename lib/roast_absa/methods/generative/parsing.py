"""Reading quads back from generated text, and finding their phrases in the review."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import regex
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from roast_absa.methods.generative.templates import Template
from roast_absa.positions import locate
from roast_absa.reviews import Quad, Review, Span

#: How a decoded output shows characters that the tokeniser has no piece for.
UNKNOWN = "<unk>"

# A looping model can write a clause with hundreds of separators; real clauses have a few dozen splits.
_MOST_SPLITS = 2000


class Aligner:
    """Undoes what a tokeniser does to a phrase of one review: spacing, NFKC and unknown characters."""

    def __init__(self, text: str) -> None:
        self.text = text

    def find(self, phrase: str) -> str | None:
        """The phrase as the review spells it, if it is there. Case and wording must match."""
        if phrase in self.text:
            return phrase
        parts = [_fold(part) for part in phrase.split(UNKNOWN)]
        if not any(parts):
            return None
        folded, origins = self._folded
        # Only symbols and other scripts can be unknown, so a gap never swallows English words.
        match = re.search("[^A-Za-z0-9.,!?]+".join(map(re.escape, parts)), folded)
        return match and self.text[origins[match.start()][0] : origins[match.end() - 1][1]]

    def nearest(self, phrase: str) -> str:
        """The phrase rebuilt from the review's most similar words, as GAS does it."""
        words = self.text.split()
        return " ".join(nearest(word, words) for word in phrase.split())

    @cached_property
    def _folded(self) -> tuple[str, list[tuple[int, int]]]:
        """The folded review, and for each of its characters the offsets that it came from."""
        pieces = [(_fold(match[0]), match.span()) for match in regex.finditer(r"\s|\X", self.text)]
        return "".join(piece for piece, _ in pieces), [span for piece, span in pieces for _ in piece]


def nearest(word: str, choices: list[str]) -> str:
    """The first of the choices at least edit distance; the word itself if there is none."""
    best = extractOne(word, choices, scorer=Levenshtein.distance)
    return best[0] if best else word


def _fold(text: str) -> str:
    return str(regex.sub(r"[\s\p{Cf}\p{Cc}]+", "", unicodedata.normalize("NFKC", text)))


@dataclass(frozen=True)
class Reading:
    """What an output says."""

    #: Distinct, and with offsets wherever the phrase is in the review.
    quads: tuple[Quad, ...]
    clauses: int
    #: Clauses that gave no quad, and those that gave one again.
    malformed: int
    repeated: int
    #: Quads with a phrase that is not in the review.
    unaligned: int


def parse(
    template: Template, output: str, text: str, *, normalise: bool = False, cut: bool = False
) -> Reading:
    """Read an output for the review `text`.

    `normalise` replaces unknown labels, and words that are not in the review, by the nearest ones.
    `cut` says that the output stopped at its length limit, which leaves its last clause unfinished.
    """
    reader, clauses = _Reader(template, Aligner(text), normalise), template.clauses(output)
    whole = clauses[:-1] if cut else clauses
    meanings = {clause: reader.quad(clause) for clause in dict.fromkeys(whole)}
    found = [quad for clause in whole if (quad := meanings[clause])]
    quads = locate(Review("", text, tuple(dict.fromkeys(found)))).quads
    unaligned = sum(any(span and not span.spans for span in (quad.target, quad.opinion)) for quad in quads)
    return Reading(quads, len(clauses), len(clauses) - len(found), len(found) - len(quads), unaligned)


class _Reader:
    def __init__(self, template: Template, aligner: Aligner, normalise: bool) -> None:
        self.template, self.aligner, self.normalise = template, aligner, normalise
        self.labels = {
            "category": {" ".join(word.split()): name for name, word in template.categories.items()},
            "polarity": {word: name for name, word in template.polarities.items()},
        }
        self.implicit = {"target": template.implicit_target, "opinion": template.implicit_opinion}

    def quad(self, clause: str) -> Quad | None:
        """The reading with known labels and, among those, with phrases that are in the review."""
        splits = [x for x in islice(self.template.splits(clause), _MOST_SPLITS) if all(x.values())]
        if not splits:
            return None
        most = max(map(self._known_labels, splits))
        fields = max((x for x in splits if self._known_labels(x) == most), key=self._fit)
        labels = {name: self._label(name, fields[name]) for name in self.labels if name in fields}
        if None in labels.values():
            return None
        target, opinion = self._span("target", fields), self._span("opinion", fields)
        return Quad(target, labels.get("category"), opinion, str(labels["polarity"]))

    def _known_labels(self, fields: dict[str, str]) -> int:
        known = sum(fields.get(name) in words for name, words in self.labels.items())
        return known + (fields.get("echo") in self.labels["polarity"])

    def _fit(self, fields: dict[str, str]) -> tuple[int, int]:
        """Minus the phrases that cannot be aligned, then minus those that are not there verbatim."""
        phrases = [phrase for name in self.implicit if (phrase := self._explicit(name, fields))]
        inexact = [phrase for phrase in phrases if phrase not in self.aligner.text]
        return -sum(self.aligner.find(phrase) is None for phrase in inexact), -len(inexact)

    def _label(self, name: str, word: str) -> str | None:
        words = self.labels[name]
        return words.get(nearest(word, list(words)) if self.normalise else word)

    def _explicit(self, name: str, fields: dict[str, str]) -> str | None:
        phrase, implicit = fields.get(name), self.implicit[name]
        return None if phrase is None or implicit in (phrase, phrase.lower()) else phrase

    def _span(self, name: str, fields: dict[str, str]) -> Span | None:
        phrase = self._explicit(name, fields)
        if phrase is None:
            return None
        if found := self.aligner.find(phrase):
            return Span(found)
        phrase = " ".join(phrase.replace(UNKNOWN, "").split()) or "\N{REPLACEMENT CHARACTER}"
        return Span(self.aligner.nearest(phrase) if self.normalise else phrase)
