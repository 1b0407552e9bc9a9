"""Which columns of a table hold the reviews."""

from collections.abc import Callable, Sequence
from itertools import filterfalse

from roast_absa.errors import InputError
from roast_absa.sheets import names
from roast_absa.sheets.cells import has_letters, is_phrase, is_prose
from roast_absa.sheets.table import Sample, Table, quoted, repeated

#: A title is boilerplate, and any other column a choice from a list, with this share of the reviews' variety.
_BOILERPLATE, _CHOICE = 0.5, 0.2


def choose(table: Table, wanted: Sequence[str]) -> list[str]:
    """The columns asked for, or else the one column of reviews, after its title if it has one."""
    if wanted:
        return list(dict.fromkeys(_find(table, name) for name in wanted))
    samples = dict(table.samples)
    if names.has_opinions(samples):
        labels = {label: samples.pop(name) for label, name in names.label_columns(samples).items()}
        if stated := [name for name in samples if name in labels.get("column", Sample()).values]:
            return stated
    if table.header is None and "text" in samples:
        if "quads" in samples:
            return ["text"]
        body = "text"
    else:
        body = _body(table, samples)
    titles = [name for name in samples if name != body and names.is_title(name)]
    chosen = [*(name for name in titles if _is_own_text(samples[name], samples[body], _BOILERPLATE)), body]
    for name, sample in samples.items():
        if name not in chosen and _mostly(is_prose, sample):
            repeats = name in titles or not _is_own_text(sample, samples[body], _CHOICE)
            what = "repeats itself" if repeats else "holds sentences too"
            options = repeated("--column", [*chosen, name])
            table.notes.append(f"{name!r} {what}. To read it as well, give {options}.")
    return chosen


def _find(table: Table, name: str) -> str:
    if (found := names.find_column(table.samples, name)) is None:
        raise InputError(table.name, None, f"no column {name!r}. The columns are {quoted([*table.samples])}.")
    return found


def _body(table: Table, samples: dict[str, Sample]) -> str:
    """The only column that has the name or the values of reviews."""
    phrased = [name for name, sample in samples.items() if _mostly(is_phrase, sample)]
    usual = [name for name in samples if names.is_usual(name)]
    measures = [(len(samples[name].values), samples[name].variety, name) for name in phrased + usual]
    richest = samples[max(measures)[2]] if measures else Sample()

    def qualifies(name: str, sample: Sample) -> bool:
        if names.is_title(name) or names.rules_out_reviews(name):
            return False
        if name in table.unnamed and 2 * sample.cells <= richest.cells:
            return False  # A note in the margin.
        if names.suggests_reviews(name) and any(" " in cell or is_phrase(cell) for cell in sample.values):
            return True
        has_text = _mostly(is_prose, sample) or (name in usual and any(map(str.isalpha, sample.values)))
        return has_text and _is_own_text(sample, richest, _CHOICE)

    found = [name for name, sample in samples.items() if qualifies(name, sample)]
    worded = [name for name in samples if any(map(has_letters, samples[name].values)) or len(samples) == 1]
    found = (
        found or list(dict.fromkeys(usual + phrased)) or list(filterfalse(names.rules_out_reviews, worded))
    )
    if table.header == 0 and found:  # Other words may be the halves of reviews that a comma cut in two.
        found = [name for name in samples if name in found or any(map(_runs_on, samples[name].values))]
    if len(found) == 1:
        return found[0]
    if found:
        problem = (
            f"the columns {quoted(found)} may each hold the reviews. Name one with --column, "
            f"or read them all with {repeated('--column', found)}."
        )
    else:
        problem = f"none of the columns {quoted([*samples])} looks like reviews. Name one with --column."
    raise InputError(table.name, None, problem)


def _runs_on(cell: str) -> bool:
    return any(map(str.islower, cell.split()[1:]))


def _mostly(test: Callable[[str], bool], sample: Sample) -> bool:
    return 2 * sum(map(test, sample.values)) > len(sample.values)


def _is_own_text(sample: Sample, reviews: Sample, share: float) -> bool:
    """Whether a column holds words that change from review to review."""
    return _mostly(has_letters, sample) and sample.variety > share * reviews.variety
