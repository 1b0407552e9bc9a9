"""Text files that hold one record a line, and lines of the form `text####[labels]`."""

import ast
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import chardet

from roast_absa.errors import InputError
from roast_absa.files import replacing
from roast_absa.reviews import Review

T = TypeVar("T")

MAX_LINE_BYTES = 16 * 2**20

MAX_LABEL_CHARACTERS = 1_000_000

_HEAD_LINES = 1000
_LINE = re.compile(r"(.*)####[ \t]*(\[.*)", re.DOTALL)

_SAMPLE_BYTES = 16 * 2**20
# Unicode, and what Windows saves as "ANSI" in each part of the world.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (*range(1250, 1259), 874, 932, 949)),
    *("gb18030", "big5"),
)


def encoding(source: Path | bytes) -> str:
    """The encoding of a file, or of its bytes, judged by the first 16 MiB."""
    if isinstance(source, Path):
        with source.open("rb") as file:
            source = file.read(_SAMPLE_BYTES)
    found = chardet.detect(source, max_bytes=_SAMPLE_BYTES, include_encodings=_ENCODINGS, compat_names=False)
    name = found["encoding"]
    return "utf-8" if name is None or name == "ascii" else name


def decode(data: bytes, path: Path | str, codec: str | None = None) -> str:
    """The text of a file's bytes, in the encoding that they have unless `codec` prescribes one."""
    codec = codec or encoding(data)
    try:
        return data.decode(codec)
    except UnicodeDecodeError as error:
        raise _undecodable(path, 1 + data.count(b"\n", 0, error.start), codec) from None


def text_lines(path: Path | str, codec: str | None = None, newline: str = "") -> Iterator[str]:
    """Every line of a file or a pipe, with its line end as saved. `newline` is that of `open`."""
    with Path(path).open("rb", buffering=-1 if codec else _SAMPLE_BYTES) as data:
        assert isinstance(data, io.BufferedReader)
        codec = codec or encoding(data.peek())
        file, number = io.TextIOWrapper(data, codec, "surrogateescape", newline), 0
        try:
            while line := file.readline(MAX_LINE_BYTES + 1):
                if len(line.encode()) > MAX_LINE_BYTES:
                    raise InputError(path, number + 1, f"the line is longer than {MAX_LINE_BYTES >> 20} MiB.")
                number += 1
                yield line
        except UnicodeError:
            raise _undecodable(path, number + 1, codec) from None


def _undecodable(path: Path | str, line: int, codec: str) -> InputError:
    return InputError(path, line, f"not {codec.upper().removesuffix('-SIG')} text. Save the file as UTF-8.")


def numbered(path: Path | str, codec: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, without its line end, and its number from 1.

    Only LF and CRLF end a line: reviews hold U+2028, U+0085 and form feeds, where `splitlines` would cut.
    """
    for number, saved in enumerate(text_lines(path, codec, "\n"), 1):
        line = saved.removeprefix("\ufeff").rstrip("\r\n")  # Files that were joined have several marks.
        if "\r" in line:
            raise InputError(path, number, "a line ends in CR alone. Save the file with LF or CRLF.")
        if line.strip():
            yield number, line


def parsed(path: Path | str, parse: Callable[[str, str], T]) -> Iterator[T]:
    """`parse(id, line)` of each line, with ids "1", "2", ... Its ValueError is given the file and line."""
    for ordinal, (number, line) in enumerate(numbered(path), 1):
        try:
            yield parse(str(ordinal), line)
        except ValueError as error:
            raise InputError(path, number, str(error)) from None


def write(lines: Iterable[str], path: Path | str) -> None:
    """Replace the file with these lines, as UTF-8 with LF."""
    with replacing(Path(path)) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(line + "\n" for line in lines)


def split_labels(line: str) -> tuple[str, list[Any]]:
    """The text of a line and its labels. Nothing in the line is executed."""
    match = _LINE.fullmatch(line)
    if match is None:
        raise ValueError("expected the review, then ####, then a list of labels in [ ].")
    return match[1], _literal(match[2].rstrip())


def join_labels(text: str, labels: Sequence[object]) -> str:
    """The line for a text without line breaks. A #### within a label is escaped."""
    return text + "####" + repr(list(labels)).replace("####", r"###\x23")


def _literal(source: str) -> list[Any]:
    if len(source) > MAX_LABEL_CHARACTERS:
        raise ValueError(f"the labels are longer than {MAX_LABEL_CHARACTERS:,} characters.")
    try:
        # Python keeps a stray backslash, as in 'and\or', but warns about it.
        with warnings.catch_warnings(action="ignore"):
            labels = ast.literal_eval(source)
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        labels = None
    if not isinstance(labels, list):
        raise ValueError("the labels after #### are not a plain list. Check their quotes and brackets.")
    return labels


def losses(review: Review, position: int) -> Iterator[str]:
    """What no format of text and labels on one line can hold."""
    if review.id != str(position):
        yield "Ids replaced by line numbers"
    if review.domain is not None:
        yield "Domains left out"
    yield from ("Review-level tuples left out" for _ in review.tuples)
    yield from ("Scores left out" for quad in review.quads if quad.score is not None)


def head(path: Path) -> list[str]:
    """The first lines that are not blank, from which a format is recognised."""
    return [line for _, line in islice(numbered(path), _HEAD_LINES)]


def has_labels(line: str) -> bool:
    """Whether a line has the mark that precedes labels, and is not a JSON object."""
    return "####" in line and not line.rstrip().endswith("}")


def first_label(path: Path) -> Any:
    """The first label in a file of `text####[labels]`, whose shape tells its format; None without one."""
    for line in filter(has_labels, head(path)):
        with suppress(ValueError, IndexError):
            return split_labels(line)[1][0]
    return None
