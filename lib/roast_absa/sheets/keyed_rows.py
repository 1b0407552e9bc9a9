"""The rows of JSON and Parquet, in which every value comes with its column's name and keeps its type."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from roast_absa.errors import InputError
from roast_absa.formats import jsonl
from roast_absa.sheets import names
from roast_absa.sheets.table import MAX_COLUMNS, Sample, Table

_JSON_TYPES = {
    frozenset({bool}): "bool",
    frozenset({int}): "int64",
    frozenset({float}): "float64",
    frozenset({int, float}): "float64",
}


def read_json(table: Table, source: Iterator[str], *, by_line: bool) -> None:
    """Fill a table from JSON with one review a line, or from a list of them, perhaps inside an object."""
    numbered = ((number, line) for number, line in enumerate(source, 1) if line.strip())
    head = list(islice(numbered, 2))
    is_list = any(line.lstrip().startswith("[") for _, line in head[:1])
    if not head or (not is_list and (by_line or (len(head) == 2 and _is_json(head[0][1])))):
        _fill(table, ((number, _line(table, number, line)) for number, line in chain(head, numbered)))
    else:
        _fill(table, enumerate(_items(table, list(chain(head, numbered))), 1))


def read_parquet(table: Table, path: Path) -> None:
    """Fill a table from a Parquet file, or from a folder of them as Dask and Spark write it."""
    import pyarrow as pa
    from pyarrow import dataset

    try:
        data = dataset.dataset(path, format="parquet", partitioning="hive")
        schemas = [data.schema, *(part.physical_schema for part in data.get_fragments())]
        data = data.replace_schema(pa.unify_schemas(schemas, promote_options="permissive"))
        batches = data.to_batches(batch_size=1024, batch_readahead=1, fragment_readahead=1)
        _fill(table, enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1))
    except (pa.ArrowException, OSError) as error:
        raise InputError(table.name, None, f"not Parquet, or damaged ({error})") from None
    plain = {f.name: f.type.value_type if pa.types.is_dictionary(f.type) else f.type for f in data.schema}
    table.types = {
        name: kind for name, kind in plain.items() if kind not in (pa.string(), pa.large_string(), pa.null())
    }


def _is_json(line: str) -> bool:
    try:
        jsonl.loads(line)
    except ValueError:
        return False
    return True


def _line(table: Table, number: int, line: str) -> Any:
    try:
        return jsonl.loads(line)
    except ValueError as error:
        raise InputError(table.name, number, str(error)) from None


def _items(table: Table, lines: list[tuple[int, str]]) -> list[Any]:
    try:
        value = json.loads("".join(line for _, line in lines))
    except json.JSONDecodeError as error:
        number = lines[min(error.lineno, len(lines)) - 1][0]
        raise InputError(table.name, number, f"not JSON ({error.msg}, column {error.colno}).") from None
    except RecursionError:
        raise InputError(table.name, None, "the JSON is nested too deeply.") from None
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and not any(
        names.is_usual(k) and isinstance(v, str) for k, v in value.items()
    ):
        lists = [key for key, item in value.items() if item and isinstance(item, list)]
        if len(lists) == 1:
            table.notes.append(f"The rows are the list {lists[0]!r}, and nothing beside it was read.")
            return list(value[lists[0]])
    return [value]


def _fill(table: Table, values: Iterable[tuple[int, Any]]) -> None:
    samples: defaultdict[str, Sample] = defaultdict(Sample)
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    for number, value in values:
        record = {"text": value} if isinstance(value, str) else value
        if not isinstance(record, dict):
            raise InputError(table.name, number, 'each review must be an object, such as {"text": "..."}.')
        for name, cell in record.items():
            sample = samples[name]
            if isinstance(cell, str):
                sample.add(cell)
                table.longest = max(table.longest, len(cell))
            elif isinstance(cell, dict | list):
                table.faults.setdefault(
                    name, (number, f"{name!r} must be a string, not a list or an object.")
                )
            if cell is not None:
                kinds[name].add(str if type(cell) is int and abs(cell) > 2**53 else type(cell))
        if len(samples) > MAX_COLUMNS:
            raise InputError(table.name, number, f"the file has over {MAX_COLUMNS:,} different keys.")
        table.spool.append((number, record))
    table.samples = dict(samples)
    table.types = {name: kind for name, met in kinds.items() if (kind := _JSON_TYPES.get(frozenset(met)))}
