"""What a reader found in a file of labels, and what it does with a quad that it cannot read."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from roast_absa.reviews import Quad, Review, Span

#: The polarity of a prediction that could not be read. No gold quad has it.
INVALID = "invalid"

#: Makes the quads of a review from a parser and the rows to give it.
Quads = Callable[[Callable[[Any], Quad], Iterable[Any]], tuple[Quad, ...]]


@dataclass
class Contents:
    """The reviews of a file or folder, and all that a user should know about how they were read."""

    reviews: list[Review] = field(default_factory=list)
    #: Texts that are left out of `reviews`, as nobody has labelled them.
    unannotated: list[Review] = field(default_factory=list)
    #: One line for each kind of thing that was left out or read in an unusual way.
    notes: list[str] = field(default_factory=list)
    #: Those of `reviews` for which the file does not say whether they have opinions.
    bare: set[Review] = field(default_factory=set)
    #: The elements, of target and opinion, that the file has no place for. They are not implicit.
    absent: frozenset[str] = frozenset()
    #: The parts of each review that its annotators were told to pass over.
    out_of_scope: dict[Review, list[tuple[int, int]]] = field(default_factory=dict)


def strictly(parse: Callable[[Any], Quad], rows: Iterable[Any]) -> tuple[Quad, ...]:
    """For gold labels: a faulty row is an error."""
    return tuple(map(parse, rows))


def leniently(parse: Callable[[Any], Quad], rows: Iterable[Any]) -> tuple[Quad, ...]:
    """For predictions: a faulty row gives an `INVALID` quad, with the row as target and why as opinion."""
    quads = []
    for row in rows:
        try:
            quads.append(parse(row))
        except ValueError as error:
            quads.append(Quad(Span(repr(row)), None, Span(str(error)), INVALID))
    return tuple(quads)
