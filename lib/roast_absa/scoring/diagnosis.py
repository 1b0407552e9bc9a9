"""Why a score may be low for another reason than wrong opinions. Nothing here changes a score."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from roast_absa.reviews import POLARITIES, Key, Review, Task
from roast_absa.scoring.f1 import Score, total
from roast_absa.wording import listed

#: A cause is named if mending it would gain this many F1 points.
_GAIN = 2.0
_MANY = 50
_SPELT_OUT = "Implicit phrases are spelt out, where JSONL takes null and ASQP takes NULL"

Respelling = Callable[[Key], Key]


def _of_phrases(change: Callable[[str], str | None]) -> Respelling:
    return lambda key: (key[0] and change(key[0]), key[1], key[2] and change(key[2]), key[3])


def _plain(category: str) -> str:
    return re.sub(r"[\s#_/:.&-]", "", category.casefold())


def _implicit(phrase: str | None) -> str | None:
    return None if (phrase or "").casefold() in ("", "null", "none", "implicit", "n/a", "nan") else phrase


#: Each kind of difference, and a change to both sides that would hide it.
_DIFFERENCES: dict[str, Respelling] = {
    "Categories differ from the gold's in case or spelling": lambda key: (
        key[0],
        key[1] and _plain(key[1]),
        *key[2:],
    ),
    "Phrases differ from the gold's in upper and lower case": _of_phrases(str.casefold),
    "Phrases differ from the gold's in spacing": _of_phrases(lambda phrase: "".join(phrase.split())),
    _SPELT_OUT: lambda key: (
        _implicit(key[0]),
        key[1],
        _implicit(key[2]),
        key[3],
    ),
}


def causes(gold: Sequence[Review], predicted: Sequence[Review], task: Task) -> list[str]:
    """A sentence for each likely cause, given one prediction for each gold review and in its order."""
    wanted, offered = ([review.keys(task) for review in side] for side in (gold, predicted))
    if not any(wanted):
        return ["The gold holds no opinions, so nothing can be right."]
    if not any(offered):
        return ["The predictions hold no opinions. In JSONL, they belong in the field `quads`."]
    return [
        *_missing(wanted, offered),
        *_foreign_categories(wanted, offered),
        *_respelt(wanted, offered),
        *_swapped(gold, predicted, task),
    ]


def suspicions(predicted: Sequence[Review]) -> list[str]:
    """Causes that show in the predictions alone, for a gold whose phrases are known only as hashes."""
    valid = [quad for review in predicted for quad in review.quads if quad.polarity in POLARITIES]
    phrases = [span.text.strip() for quad in valid for span in (quad.target, quad.opinion) if span]
    found = []
    if sum(phrase[:1].islower() for phrase in phrases) >= _MANY and all(
        phrase == phrase.lower() for phrase in phrases
    ):
        found.append("No predicted phrase has a capital letter. Case counts, so copy phrases from the text.")
    spelt = [phrase for phrase in phrases if _implicit(phrase) is None]
    if len(spelt) * _MANY > len(phrases):
        found.append(f"{_SPELT_OUT}: {len(spelt):,} are words such as {spelt[0]!r}.")
    return found


def _values(side: Iterable[set[Key]], at: int) -> set[str]:
    return {value for keys in side for key in keys if key[3] in POLARITIES and (value := key[at])}


def _missing(wanted: list[set[Key]], offered: list[set[Key]]) -> Iterator[str]:
    for at, element, advice in (
        (0, "a target", ""),
        (2, "an opinion phrase", " --task tasd leaves them out."),
    ):
        if _values(wanted, at) and _values(offered, 3) and not _values(offered, at):
            yield f"No prediction has {element}, though the gold has them.{advice}"
        elif _values(offered, at) and not _values(wanted, at):
            yield f"No gold tuple has {element}, though the predictions have them.{advice}"


def _foreign_categories(wanted: list[set[Key]], offered: list[set[Key]]) -> Iterator[str]:
    known = set(map(_plain, _values(wanted, 1)))
    used = [key[1] for keys in offered for key in keys if key[1]]
    foreign = [category for category in used if _plain(category) not in known]
    if 2 * len(foreign) > len(used):
        theirs, ours = (listed(map(repr, sorted(names)[:3])) for names in (set(foreign), _values(wanted, 1)))
        yield (
            f"{len(foreign):,} of {len(used):,} predictions have a category that the gold never uses, "
            f"such as {theirs}. The gold's include {ours}. --task aste leaves categories out."
        )


def _respelt(wanted: list[set[Key]], offered: list[set[Key]]) -> Iterator[str]:
    """Each difference is weighed with the others hidden, as two together can each cost every match."""

    def f1(changes: Iterable[Respelling]) -> float:
        sides = [wanted, offered]
        for change in changes:
            sides = [[set(map(change, keys)) for keys in side] for side in sides]
        return total(map(Score.of, *sides)).f1

    best = f1(_DIFFERENCES.values())
    if best - f1([]) < _GAIN:
        return
    for cause, change in _DIFFERENCES.items():
        if best - f1(other for other in _DIFFERENCES.values() if other is not change) >= _GAIN / len(
            _DIFFERENCES
        ):
            yield f"{cause}{_example(wanted, offered, change)}."
    yield f"The match is exact. With such differences mended, F1 would be {best:.2f}."


def _example(wanted: list[set[Key]], offered: list[set[Key]], change: Respelling) -> str:
    def mended(key: Key) -> Key:
        for each in _DIFFERENCES.values():
            key = each(key)
        return key

    for right, given in zip(wanted, offered, strict=True):
        meant = {mended(key): key for key in sorted(right, key=repr)}
        for key in sorted(given - right, key=repr):
            if twin := meant.get(mended(key)):
                for one, other, *alike in zip(key, twin, change(key), change(twin), strict=True):
                    if one != other and alike[0] == alike[1]:
                        return f": {one!r} stands for {'null' if other is None else repr(other)}"
    return ""


def _swapped(gold: Sequence[Review], predicted: Sequence[Review], task: Task) -> Iterator[str]:
    given = [(review.keys(task), answer) for review, answer in zip(gold, predicted, strict=True)]
    now = total(Score.of(keys, answer.keys(task)) for keys, answer in given).f1
    swapped = total(
        Score.of(
            keys, {replace(quad, target=quad.opinion, opinion=quad.target).key(task) for quad in answer.quads}
        )
        for keys, answer in given
    ).f1
    if swapped - now >= _GAIN:
        yield f"Targets and opinions seem to be swapped. The other way round, F1 would be {swapped:.2f}."
