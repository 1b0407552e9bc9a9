"""In a grid of cells, tell the column names from the titles above them and the reviews below."""

import re
import reprlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from statistics import median_high
from typing import Literal

from roast_absa.errors import InputError
from roast_absa.sheets import names
from roast_absa.sheets.cells import filled, has_full_stop, has_letters, is_number, is_prose, is_sentence
from roast_absa.sheets.table import MAX_COLUMNS, Record, Sample, Table

#: How many rows that are not blank are looked at, and among how many of them the header may be.
HEAD_ROWS, HEADER_ROWS = 200, 20

_TOTAL = re.compile(r"(grand |sub-?)?totals?\b[\W\d]*(reviews|rows)?", re.IGNORECASE)
_MISSING = {"n/a", "na", "nan", "none", "null", "unknown"}


def read(
    table: Table, records: Iterable[Record], wanted: Sequence[str], header: int | None, *, separated: bool
) -> None:
    """Fill a table from a grid. `wanted` are the columns asked for, and `header` the line given for them.

    Where cells are `separated` by a character, a row of the wrong width shows that a cell was cut in two.
    """
    records = iter(records)
    first = head(records, header or 0)
    rows = [row for row in first if filled(row[1])]
    start = table.header = _header(table.name, rows, wanted) if header is None else header
    titles = dict(rows).get(start, [])
    if start and not titles:
        raise InputError(table.name, start, "--header names this line, but no row with text starts on it.")
    width = len(titles) or max((len(cells) for _, cells in rows), default=0)
    if width > MAX_COLUMNS:
        raise InputError(table.name, start or None, f"the table has over {MAX_COLUMNS:,} columns.")
    used = {at for line, cells in rows if line >= start for at, cell in enumerate(cells) if cell.strip()}
    samples: defaultdict[int, Sample] = defaultdict(Sample)
    fragment = broken = None
    for line, cells in _body(table, chain(first, records), titles, one_column=len(used) == 1):
        if separated and len(cells) > width and filled(cells[width:]):
            problem = f"this row has {len(cells)} cells, but the table has {width} columns."
            raise InputError(
                table.name, line, f"{problem} Put quotes around a cell that holds the separator."
            )
        if len(cells) > 1:
            broken = broken or fragment
        elif separated and cells and is_prose(cells[0]):
            fragment = fragment or line
        for at, cell in enumerate(cells):
            samples[at].add(cell)
        table.longest = max([table.longest, *map(len, cells)])
        table.spool.append((line, cells))
    _name_columns(table, titles, samples)
    if broken:
        problem = "this line has one cell. If it is the rest of a review, put quotes around that review."
        table.faults = dict.fromkeys(list(table.samples)[1:], (broken, problem))


def head(records: Iterator[Record], header: int = 0) -> list[Record]:
    """Take the rows by which a table is judged."""
    taken, count = [], 0
    for line, cells in records:
        taken.append((line, cells))
        count += line > header and bool(filled(cells))
        if count == HEAD_ROWS:
            break
    return taken


def _body(table: Table, records: Iterable[Record], titles: list[str], one_column: bool) -> Iterator[Record]:
    """The rows that are reviews. In a single column, a blank between two reviews is an empty review."""
    start, heading = table.header or 0, filled(titles)
    blanks: list[int] = []
    for line, cells in records:
        texts = filled(cells)
        if line == start:
            continue
        if line < start:
            table.left_out["above the header" if texts else "blank"].append(str(line))
        elif not texts and not one_column:
            table.left_out["blank"].append(str(line))
        elif not texts and cells != [""]:
            blanks.append(line)
        elif len(texts) > 1 and texts == heading:
            table.left_out["a repeat of the header"].append(str(line))
        elif texts and _TOTAL.fullmatch(texts[0]) and not any(map(has_letters, texts[1:])):
            table.left_out["a total"].append(str(line))
        else:
            yield from ((blank, []) for blank in blanks)
            blanks = []
            yield line, cells
    if blanks:
        table.left_out["blank"] += map(str, blanks)


def _name_columns(table: Table, titles: list[str], samples: defaultdict[int, Sample]) -> None:
    """Keep the columns that have a name or a value."""
    named = {at for at, title in enumerate(titles) if title.strip()}
    used = sorted(named | {at for at, sample in samples.items() if sample.cells})
    every = names.unique_names(titles, max(used, default=0) + 1)
    kept = {at: "text" if len(used) == 1 and not named else every[at] for at in used}
    table.samples = {name: samples[at] for at, name in kept.items()}
    table.unnamed = {name for at, name in kept.items() if named and at not in named}

    def unpack(record: Record) -> tuple[int, dict[str, str]]:
        line, cells = record
        return line, {name: cells[at] if at < len(cells) else "" for at, name in kept.items()}

    table.unpack = unpack


def _header(place: str, rows: list[Record], wanted: Sequence[str]) -> int:
    """The line of the column names, or 0 if there are none. No row is taken for names without evidence."""
    if not rows:
        return 0
    width = median_high(_extent(cells) for _, cells in rows[len(rows) // 2 :])
    top = range(min(len(rows), HEADER_ROWS))
    full = [at for at in top if _extent(rows[at][1]) >= width]
    several = [at for at in top if len(filled(rows[at][1])) > 1]
    named = [at for at in full + several if _names_text(rows[at][1], wanted, at <= min(several, default=at))]
    likely = [*named[:1], *(at for at in full[:1] if _kind(rows, at) == "names")]
    for at in likely:
        if _are_titles(rows[:at], rows[at]):
            return rows[at][0]
    if not likely and (kind := _kind(rows, 0)) and (kind == "values" or 0 in several):
        return rows[0][0] if kind == "names" else 0
    line, cells = rows[[*likely, *full, 0][0]]
    raise InputError(
        place,
        line,
        f"this row, {reprlib.repr(', '.join(filled(cells)))}, may hold the column names or a review. "
        f"Give --header {line} if it holds the names, or --no-header if every row is a review.",
    )


def _extent(cells: list[str]) -> int:
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _names_text(cells: list[str], wanted: Sequence[str], is_first: bool) -> bool:
    """Whether a row names a column of reviews. Further down, a row with numbers only happens to."""
    texts = filled(cells)
    if any(names.find_column(texts, name) for name in wanted):
        return True
    return any(map(names.is_usual, texts)) and (is_first or not any(map(is_number, texts)))


def _kind(rows: list[Record], at: int) -> Literal["names", "values"] | None:
    """What a row holds, if that is clear."""
    texts = filled(rows[at][1])
    if any(map(is_number, texts)):
        return None if any(map(names.is_known, texts)) else "values"
    if any(map(names.is_known, texts)):
        return "names"
    if any(map(is_sentence, texts)):
        return "values"
    if all(len(filled(cells)) == 1 for _, cells in rows[at : at + 2]):
        is_review = has_full_stop(texts[0]) or (is_prose(texts[0]) and not texts[0].endswith(("?", ":")))
        return "values" if is_review else None
    below = [cells for _, cells in rows[at + 1 :]]
    heads_numbers = (_heads_numbers(cell, column, below) for column, cell in enumerate(rows[at][1]))
    is_data_frame = rows[at][1][0] == "" and bool(below) and below[0][0] == "0"
    return "names" if is_data_frame or any(heads_numbers) else None


def _heads_numbers(cell: str, column: int, below: list[list[str]]) -> bool:
    """Whether a cell is a word, and most of those under it are numbers or dates."""
    values = filled(cells[column] for cells in below if column < len(cells))
    is_word = has_letters(cell) and cell.strip().casefold() not in _MISSING
    return is_word and 2 * sum(map(is_number, values)) > len(values)


def _are_titles(above: list[Record], header: Record) -> bool:
    """Whether the rows above a header are only titles and export details, and cannot be part of a table."""
    line, cells = header
    count = len(filled(cells))
    shaped = [texts for _, row in above if len(texts := filled(row)) >= min(count, 2)]
    if sum(any(map(is_prose, texts)) for texts in shaped) > 1:
        return False
    as_wide = [filled(row) for _, row in above if _extent(row) >= _extent(cells)]
    if not as_wide or above[-1][0] < line - 1:
        return True
    return len(as_wide) == 1 and len(as_wide[0]) < max(count, 2) and not any(map(is_sentence, as_wide[0]))
