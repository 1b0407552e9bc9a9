"""The XML of SemEval and OATS: reviews made of sentences, each with its opinions.

Entities are never expanded, and nothing is fetched.
"""

from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from roast_absa.errors import InputError
from roast_absa.formats import lines, spelling
from roast_absa.formats.contents import Contents
from roast_absa.positions import occurrences
from roast_absa.reviews import Quad, Review, Span

#: The attributes that hold a phrase and its start.
Attributes = tuple[str, str]

_TARGETS = [("target", "from"), ("target", "target_from"), ("term", "from")]
_OPINIONS = [("opinion_phrase", "opinion_phrase_from")]


class Node(Element):
    """An element and the line on which it starts."""

    line: int


def contents(path: Path | str) -> Contents:
    """Each `Review`, its sentences joined by a space; in SemEval-2014, which has none, each `sentence`.

    Opinions of a whole review and 2014's `aspectCategory` become tuples. Categories stay as given.
    """
    root = _root(path)
    nodes = [root] if root.tag == "Review" else _find(root, ".//Review") or _find(root, ".//sentence")
    if not nodes and (len(root) or root.tag not in ("Reviews", "sentences")):
        raise InputError(path, root.line, "expected <Review> or <sentence> elements.")
    named = {name for node in root.iter() for name in node.attrib}
    phrases = {"target": _TARGETS, "opinion": _OPINIONS}
    found = Contents(
        absent=frozenset(key for key, names in phrases.items() if not named & dict(names).keys())
    )
    for ordinal, node in enumerate(nodes, 1):
        review, passed_over = _review(path, node, str(ordinal))
        found.reviews.append(review)
        if passed_over:
            found.out_of_scope[review] = passed_over
    return found


def detect(path: Path) -> bool:
    return path.suffix.lower() == ".xml" or _head(path).lstrip().startswith(
        ("<?xml", "<Reviews", "<sentences")
    )


def detect_oats(path: Path) -> bool:
    return detect(path) and "opinion_phrase=" in _head(path)


def _head(path: Path) -> str:
    with path.open(encoding=lines.encoding(path), errors="replace") as file:
        return file.read(2**16)


def _review(path: Path | str, node: Node, default_id: str) -> tuple[Review, list[spelling.Offsets]]:
    """A review, and where its `OutOfScope` sentences stand."""
    texts: list[str] = []
    quads: list[Quad] = []
    tuples: list[tuple[str, str]] = []
    passed_over: list[spelling.Offsets] = []
    start = 0
    for part in _find(node, ".//sentence") or [node]:
        text = part.findtext("text")
        if text is None:
            raise InputError(path, part.line, f"<{part.tag}> has no <text>.")
        for opinion in _find(part, "Opinions/Opinion") + _find(part, "aspectTerms/aspectTerm"):
            if part.tag == "sentence" or _has_phrase(opinion):
                quads.append(_quad(path, opinion, text, start))
        if part.get("OutOfScope", "").upper() == "TRUE":
            passed_over.append((start, start + len(text)))
        texts.append(text)
        start += len(text) + 1
    overall = _find(node, "Opinions/Opinion") if node.tag == "Review" else []
    for opinion in overall + _find(node, ".//aspectCategory"):
        if not _has_phrase(opinion) or node.find("text") is None:
            tuples.append((_required(path, opinion, "category", str), _polarity(path, opinion)))
    id = node.get("rid") or node.get("id") or default_id
    return Review(id, " ".join(texts), tuple(quads), tuples=tuple(tuples)), passed_over


def _has_phrase(opinion: Node) -> bool:
    return any(name in opinion.attrib for name, _ in _TARGETS + _OPINIONS)


def _quad(path: Path | str, opinion: Node, sentence: str, shift: int) -> Quad:
    target, words = (_phrase(opinion, names, sentence, shift) for names in (_TARGETS, _OPINIONS))
    return Quad(target, opinion.get("category"), words, _polarity(path, opinion))


def _phrase(opinion: Node, spellings: list[Attributes], sentence: str, shift: int) -> Span | None:
    """The string is trusted, not the offsets: OATS has inclusive, exclusive and wrong ones.

    The phrase is placed at its stated start, or else at its nearest occurrence in the sentence, if any.
    """
    given = [names for names in spellings if names[0] in opinion.attrib]
    if not given or (text := opinion.attrib[given[0][0]]) == spelling.NULL:
        return None
    starts = [opinion.get(start, "") for _, start in given]
    stated = next((int(start) for start in starts if start.isdecimal() and len(start) < 12), 0)
    if text and sentence.startswith(text, stated):
        places = [(stated, stated + len(text))]
    else:
        places = occurrences(sentence, text)
    if not places:
        return Span(text)
    start, end = min(places, key=lambda place: abs(place[0] - stated))
    return Span(sentence[start:end], ((start + shift, end + shift),))


def _polarity(path: Path | str, opinion: Node) -> str:
    return _required(path, opinion, "polarity", spelling.polarity)


def _required(path: Path | str, node: Node, name: str, parse: Callable[[str], str]) -> str:
    if name not in node.attrib:
        raise InputError(path, node.line, f"<{node.tag}> has no {name}.")
    try:
        return parse(node.attrib[name])
    except ValueError as error:
        raise InputError(path, node.line, str(error)) from None


def _root(path: Path | str) -> Node:
    """The outermost element of a file."""

    def node(tag: str, attributes: dict[str, str]) -> Node:
        made = Node(tag, attributes)
        made.line = expat.CurrentLineNumber
        return made

    parser = DefusedXMLParser(target=TreeBuilder(element_factory=node))
    expat = parser.parser
    try:
        # An editor changes a file's encoding without changing its declaration, so expat is given text.
        parser.feed(lines.decode(Path(path).read_bytes(), path))
        found: Node = parser.close()
    except ParseError as error:
        raise InputError(
            path, error.position[0], f"not well-formed XML: {ErrorString(error.code)}."
        ) from None
    except DefusedXmlException:
        raise InputError(path, expat.CurrentLineNumber, "XML that declares entities is not read.") from None
    return found


def _find(parent: Node, pattern: str) -> list[Node]:
    """The elements below `parent` that match an ElementTree path."""
    return [node for node in parent.iterfind(pattern) if isinstance(node, Node)]
