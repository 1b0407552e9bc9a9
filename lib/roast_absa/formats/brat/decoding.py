"""The quads and tuples that a document's annotations state."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from roast_absa.errors import InputError
from roast_absa.formats import spelling
from roast_absa.formats.brat import phrases, scheme
from roast_absa.formats.brat.standoff import Annotation
from roast_absa.reviews import Quad, Span

_OPINIONS = (scheme.OPINION, scheme.IMPLICIT_OPINION)
_JUDGEMENTS = (*_OPINIONS, scheme.OVERALL)
_LABELS = (scheme.CATEGORY, scheme.POLARITY, scheme.IMPLICIT_TARGET)


@dataclass
class Decoded:
    """What a document says, what is wrong with it, and the spans, events and relations that say nothing."""

    quads: list[Quad] = field(default_factory=list)
    tuples: list[tuple[str, str]] = field(default_factory=list)
    faults: list[InputError] = field(default_factory=list)
    unused: list[Annotation] = field(default_factory=list)
    checked: bool = False


class _Judgement(NamedTuple):
    """An event, or what stands for one in a scheme without events."""

    type: str
    trigger: Annotation
    targets: list[Annotation]
    #: The annotations whose attributes label it, the most particular first. That one is blamed for faults.
    bearers: list[Annotation]


def decode(text: str, annotations: Sequence[Annotation], path: Path, with_categories: bool = True) -> Decoded:
    """Read the scheme's events, and also opinions linked to targets by relations, and labelled targets.

    An annotation that refers to a missing one is passed over: that fault is already known.
    """
    return _Decoder(text, annotations, path, with_categories).decode()


class _Decoder:
    def __init__(
        self, text: str, annotations: Sequence[Annotation], path: Path, with_categories: bool
    ) -> None:
        self.text, self.path, self.with_categories = text, path, with_categories
        self.result = Decoded()
        self.marks = {a.id: a for a in annotations if a.kind in "TER"}
        self.used: set[str] = set()
        self.labels: defaultdict[str, dict[str, Annotation]] = defaultdict(dict)
        self.notes: defaultdict[str, list[str]] = defaultdict(list)
        for annotation in annotations:
            if annotation.kind == "#":
                self.notes[annotation.arguments[0][1]].append(annotation.value)
            elif annotation.kind == "A" and scheme.name(annotation.type) in _LABELS:
                self._attach(annotation)

    def decode(self) -> Decoded:
        for judgement in self._judgements():
            self._add(judgement)
        for mark in (mark for id, mark in self.marks.items() if id not in self.used):
            if _is_span(mark, scheme.CHECKED):
                self.result.checked = True
            elif self.labels.get(mark.id) and not _is_span(mark, scheme.TARGET, *_JUDGEMENTS):
                self._fault(mark, f"is labelled, but its type {mark.type} is not {' or '.join(_JUDGEMENTS)}.")
            else:
                self.result.unused.append(mark)
        return self.result

    def _attach(self, attribute: Annotation) -> None:
        subject = attribute.arguments[0][1]
        first = self.labels[subject].setdefault(scheme.name(attribute.type), attribute)
        if first.value != attribute.value:
            self._fault(attribute, f"gives {subject} a second {attribute.type}. Use one event for each.")

    def _judgements(self) -> Iterator[_Judgement]:
        for link in (mark for mark in self.marks.values() if mark.kind != "T"):
            ends = [self.marks[id] for _, id in link.arguments if id in self.marks]
            broken = len(ends) < len(link.arguments)
            found = None if broken else self._event(link, ends) if link.kind == "E" else _relation(link, ends)
            if found or broken or (link.kind == "E" and scheme.name(link.type) in _JUDGEMENTS):
                self.used.update([link.id, *(end.id for end in ends)])
            if found:
                yield found
        # A span may seem to stand alone only because the line of its event could not be read.
        if any(id[0] in "ER" and id not in self.marks for id in self.labels):
            return
        for span in [mark for mark in self.marks.values() if mark.kind == "T" and mark.id not in self.used]:
            if found := self._lone(span):
                self.used.add(span.id)
                yield found

    def _event(self, event: Annotation, ends: list[Annotation]) -> _Judgement | None:
        type = scheme.name(event.type)
        if type not in _JUDGEMENTS:
            return None
        trigger, *targets = ends
        if trigger.kind != "T":
            self._fault(event, f"has {trigger.id} as its trigger, which is not a span.")
        elif wrong := [end for end in targets if type == scheme.OVERALL or not _is_span(end, scheme.TARGET)]:
            self._fault(event, f"({type}) cannot be linked to {wrong[0].id} ({wrong[0].type}).")
        else:
            sole_target = targets if len(targets) == 1 else []
            return _Judgement(type, trigger, targets, [event, trigger, *sole_target])
        return None

    def _lone(self, span: Annotation) -> _Judgement | None:
        type = scheme.name(span.type)
        if type == scheme.TARGET and self.labels.get(span.id):
            return _Judgement(scheme.IMPLICIT_OPINION, span, [span], [span])
        return _Judgement(type, span, [], [span]) if type in _JUDGEMENTS else None

    def _add(self, judgement: _Judgement) -> None:
        type, trigger, targets, bearers = judgement
        given = {
            name: a for bearer in reversed(bearers) for name, a in self.labels.get(bearer.id, {}).items()
        }
        for problem in self._problems(judgement, given):
            self._fault(bearers[0], f"({trigger.value!r}) {problem}")
        polarity = self._polarity(given.get(scheme.POLARITY))
        category = scheme.category(given[scheme.CATEGORY].value) if scheme.CATEGORY in given else None
        if type == scheme.OVERALL:
            self.result.tuples.append((category or "", polarity))
            return
        opinion = self._phrase(trigger, bearers[0]) if type == scheme.OPINION else None
        score = self._score(bearers[0])
        for target in [self._phrase(target) for target in targets] or [None]:
            self.result.quads.append(Quad(target, category, opinion, polarity, score))

    def _problems(self, judgement: _Judgement, given: dict[str, Annotation]) -> Iterator[str]:
        overall = judgement.type == scheme.OVERALL
        category = given[scheme.CATEGORY].value if scheme.CATEGORY in given else ""
        if (overall and category in ("", spelling.NULL)) or (self.with_categories and not category):
            yield f"has no {scheme.CATEGORY}."
        if scheme.POLARITY not in given:
            yield f"has no {scheme.POLARITY}."
        if judgement.targets and scheme.IMPLICIT_TARGET in given:
            yield f"is linked to a {scheme.TARGET} and also marked {scheme.IMPLICIT_TARGET}."
        if not (overall or judgement.targets or scheme.IMPLICIT_TARGET in given):
            yield f"has no {scheme.TARGET}. Link one, or mark it {scheme.IMPLICIT_TARGET}."

    def _polarity(self, attribute: Annotation | None) -> str:
        """The polarity, or "" in a document that is at fault."""
        if attribute is None:
            return ""
        try:
            return spelling.polarity(attribute.value)
        except ValueError as error:
            self._fault(attribute, f"is wrong: {error}")
            return ""

    def _phrase(self, span: Annotation, *events: Annotation) -> Span | None:
        notes = [note for bearer in (*events, span) for note in self.notes.get(bearer.id, ())]
        try:
            return phrases.phrase(self.text, span.fragments, notes)
        except ValueError:
            self._fault(span, f"has a damaged {phrases.EXACT_NOTE} note. Restore or delete the note.")
            return None

    def _score(self, event: Annotation) -> float | None:
        """The number of a score note. Annotators may write after it, or over it."""
        for note in self.notes.get(event.id, ()):
            if note.startswith(scheme.SCORE_NOTE):
                try:
                    score = float(note.split()[0].removeprefix(scheme.SCORE_NOTE))
                except ValueError:
                    continue
                return score if math.isfinite(score) else None
        return None

    def _fault(self, annotation: Annotation, problem: str) -> None:
        self.result.faults.append(InputError(self.path, annotation.line, f"{annotation.id} {problem}"))


def _relation(relation: Annotation, ends: list[Annotation]) -> _Judgement | None:
    for opinion, target in (ends, ends[::-1]):
        if _is_span(opinion, *_OPINIONS) and _is_span(target, scheme.TARGET):
            return _Judgement(scheme.name(opinion.type), opinion, [target], [relation, opinion, target])
    return None


def _is_span(annotation: Annotation, *types: str) -> bool:
    return annotation.kind == "T" and scheme.name(annotation.type) in types
