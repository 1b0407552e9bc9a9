"""Score files as people hand them in: with unreached reviews, invalid quads, or ids in place of texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from roast_absa.errors import RoastError
from roast_absa.formats import registry
from roast_absa.formats.contents import Contents
from roast_absa.positions import occurrences, trimmed
from roast_absa.reviews import Review, Span, Task
from roast_absa.scoring import pairing
from roast_absa.scoring.evaluation import Evaluation, evaluate

Part = tuple[int, int]


def evaluate_files(
    gold: Path,
    predicted: Path,
    task: Task | None = None,
    train: Path | None = None,
    baseline: Path | None = None,
) -> Evaluation:
    """What `roast score` prints. Its notes say all that was left out of each file, or counted as wrong."""
    labels = registry.contents(gold)
    known = labels.reviews + labels.unannotated
    uses = Counter(review.id for review in known)
    by_id = {review.id: review for review in known if uses[review.id] == 1}
    answers = [(path, registry.predictions(path, by_id)) for path in (predicted, baseline) if path]
    notes = [f"{path}: {note}" for path, found in [(gold, labels), *answers] for note in found.notes]
    try:
        sides = _reached([labels, *(found for _, found in answers)])
        if labels.out_of_scope:
            parts = [labels.out_of_scope.get(review, []) for review in sides[0]]
            sides = [list(map(_in_scope, pairing.align(sides[0], side), sides[0], parts)) for side in sides]
            notes.append(f"{gold}: Sentences marked OutOfScope, and so not scored: {sum(map(len, parts)):,}")
        reviews, system, *others = sides
        result = evaluate(
            reviews,
            system,
            task,
            train=registry.read(train, say=notes.append) if train else None,
            baseline=others[0] if others else None,
            absent=labels.absent,
            subset="in-scope" if labels.out_of_scope else "official",
        )
    except RoastError as error:
        raise RoastError("\n".join([str(error), *notes])) from error
    return replace(result, notes=(*notes, *result.notes))


def _reached(files: Sequence[Contents]) -> list[list[Review]]:
    """The reviews of each file, without those that are still unlabelled in any of them."""
    if not any(found.unannotated for found in files):
        return [found.reviews for found in files]
    sides = {str(number): found.reviews + found.unannotated for number, found in enumerate(files)}
    whole = [
        places
        for places in pairing.match(sides)
        if all(at < len(files[int(name)].reviews) for name, at in places.items())
    ]
    return [[side[at] for at in sorted(p[name] for p in whole if name in p)] for name, side in sides.items()]


def _in_scope(review: Review, gold: Review, parts: list[Part]) -> Review:
    """The review without the quads that have a phrase in these parts of the gold's text."""

    def covered(place: Part) -> bool:
        return any(start <= place[0] and place[1] <= end for start, end in parts)

    def outside(span: Span | None) -> bool:
        if span is None:
            return False
        places = (span.spans if review.text == gold.text else ()) or occurrences(gold.text, span.text)
        return bool(places) and all(map(covered, places))

    if covered(trimmed(gold.text, 0, len(gold.text))):
        return replace(review, quads=(), tuples=())
    return replace(
        review, quads=tuple(q for q in review.quads if not (outside(q.target) or outside(q.opinion)))
    )
