"""In the first rows of a table, find the column names and the column that holds the reviews."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

#: A row of a table, and the line that it starts on.
Record = tuple[int, list[str]]

#: How many rows are looked at, and among how many of them the header may be.
HEAD_ROWS = 200
_HEADER_ROWS = 20

_TEXT_NAME = re.compile(
    r"(customer|user|guest|full|raw)?"
    r"((review|comment|feedback|message)s?(text|body|content)?|text|body|content|sentence|verbatim)"
)
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_SENTENCE_ENDS = (".", "!", "।", "。", "！")


def head(records: Iterable[Record]) -> list[Record]:
    """The first rows that are not empty."""
    return list(islice((record for record in records if filled(record[1])), HEAD_ROWS))


def filled(cells: Iterable[str]) -> list[str]:
    """The cells that are not blank, trimmed."""
    return [cell.strip() for cell in cells if cell.strip()]


def plain(name: str) -> str:
    """A column name without its case, quotes and word separators."""
    return re.sub(r'[\s_."-]', "", name.casefold())


def names_text(cells: Iterable[str], column: str | None) -> bool:
    """Whether a cell is the name `column` or, without one, a usual name for a column of reviews."""
    if column is not None:
        return any(plain(cell) == plain(column) for cell in filled(cells))
    return any(_TEXT_NAME.fullmatch(plain(cell)) for cell in cells)


def header(rows: Sequence[Record], column: str | None) -> Record:
    """The row of column names, past any titles above it. It is `(0, [])` if the data starts at once."""
    best = rows[0]
    for row in rows[1:_HEADER_ROWS]:
        if _displaces(filled(row[1]), filled(best[1]), column):
            best = row
    cells = filled(best[1])
    is_data = any(map(is_sentence, cells)) and (len(cells) == 1 or any(map(_NUMBER.fullmatch, cells)))
    return (0, []) if is_data and not names_text(cells, column) else best


def unique_names(cells: Sequence[str], width: int) -> list[str]:
    """A name for each of `width` columns. Unnamed ones are `column_3`; a repeated name gets `_2`."""
    names: dict[str, None] = {}
    for position in range(width):
        stem = (cells[position].strip() if position < len(cells) else "") or f"column_{position + 1}"
        name, copy = stem, 1
        while name in names:
            copy += 1
            name = f"{stem}_{copy}"
        names[name] = None
    return list(names)


def text_column(values: dict[str, list[str]], column: str | None) -> str:
    """The name of the column of reviews, given each column's first values. A ValueError lists the names."""
    if column in values:
        return column
    found = [name for name in values if names_text([name], column)]
    if column is None:
        found = _likeliest(found, {name: filled(cells) for name, cells in values.items()})
    if len(found) == 1:
        return found[0]
    problem = "it is not clear which column holds the reviews" if column is None else f"no column {column!r}"
    raise ValueError(
        f"{problem}. The columns are {', '.join(repr(name[:80]) for name in values)}. Name one with --column."
    )


def id_column(names: Iterable[str]) -> str | None:
    """The column that identifies a review, if there is one."""
    by_plain_name = {plain(name): name for name in reversed(list(names))}
    return by_plain_name.get("id") or by_plain_name.get("reviewid")


def is_sentence(cell: str) -> bool:
    """Whether a cell is some words and a full stop, which a name seldom is."""
    return cell.endswith(_SENTENCE_ENDS) and _is_prose(cell)


def _displaces(row: list[str], above: list[str], column: str | None) -> bool:
    """Whether `row` is the header, and `above` only a title or a line of export details."""
    wider = len(row) > len(above)
    has_numbers = any(map(_NUMBER.fullmatch, row))
    if names_text(above, column):
        return wider and names_text(row, column) and not has_numbers
    if names_text(row, column):
        is_title = len(above) == 1 and not is_sentence(above[0])
        return column is not None or ((wider or is_title) and not has_numbers)
    return wider and not has_numbers and not any(_is_prose(cell) and "?" not in cell for cell in row)


def _likeliest(named: list[str], values: dict[str, list[str]]) -> list[str]:
    """The columns that may hold the reviews: by their names if their values agree, else by their values."""
    named += [f"{name}_2" for name in named if f"{name}_2" in values]
    prose = [name for name, cells in values.items() if 2 * sum(map(_is_prose, cells)) > len(cells)]
    worded = [name for name in named if any(" " in cell or _is_prose(cell) for cell in values[name])]
    if named:
        return worded or ([] if prose else named)
    # A name that reads like a review may be one, in a file without a header.
    return [name for name in prose if len(prose) > 1 or not _is_prose(name) or name.endswith(("?", ":"))]


def _is_prose(cell: str) -> bool:
    """Three words, or two and a full stop. In a script without spaces, two letters count as a word."""
    words = sum(any(map(str.isalpha, word)) for word in cell[:200].split())
    words += len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]{2}", cell[:200]))
    return words + cell.endswith(_SENTENCE_ENDS) >= 3
