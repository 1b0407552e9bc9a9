"""What reproduced, what did not and what was not run, counted from the cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from roast_absa.corpus import domains
from roast_absa.report.cells import Cell
from roast_absa.report.corpus import statistics
from roast_absa.report.results import evidence, runtime, scores
from roast_absa.wording import counted, extent, listed

#: A full-size run reproduces a published F1 if it comes within this many points.
TOLERANCE = 2.0
_NAMED = 3


@dataclass
class Verdicts:
    """Sentences under four headings."""

    reproduced: list[str] = field(default_factory=list)
    differs: list[str] = field(default_factory=list)
    not_run: list[str] = field(default_factory=list)
    #: Measured in a way that can neither confirm nor refute the paper.
    undecided: list[str] = field(default_factory=list)

    def __add__(self, other: "Verdicts") -> "Verdicts":
        return Verdicts(**{name: own + getattr(other, name) for name, own in vars(self).items()})

    @property
    def sentences(self) -> list[str]:
        return [*self.reproduced, *self.differs, *self.undecided, *self.not_run]


def on_corpus(cells: Sequence[Cell]) -> Verdicts:
    """From the cells of Tables 1–5 and 10."""
    found, equal, absent = Verdicts(), {}, {}
    by_table = evidence.grouped((cell for cell in cells if cell.published), lambda cell: cell.table)
    for number, table in by_table.items():
        measured = [cell for cell in table if cell.measured]
        differing = [cell for cell in measured if cell.measured != cell.published]
        if not measured:
            reason = table[0].note.removeprefix("Not measured: ")
            found.not_run.append(f"Table {number} cannot be recomputed, because {reason}")
        elif len(measured) < len(table):
            absent[number] = len(table) - len(measured)
        if differing:
            found.differs.append(_differences(number, differing, len(measured)))
        elif measured:
            equal[number] = len(measured)
    if equal:
        found.reproduced.append(
            f"In {tables(equal)}, all {sum(equal.values())} numbers that we can recount equal the paper's."
        )
    if absent:
        found.not_run.append(
            f"In {tables(absent)}, we lack a corpus file for {counted(sum(absent.values()), 'number')}."
        )
    return found


def on_scores() -> Verdicts:
    """From Tables 6–9."""
    found, entries = Verdicts(), [entry for entry in scores.result_cells() if entry.published]
    full = full_size_gaps()
    if close := [entry for entry, gap in full if abs(gap) <= TOLERANCE]:
        found.reproduced.append(
            f"In Tables 6–9 we come within {TOLERANCE:g} F1 of the published score in {len(close)} of "
            f"{counted(len(full), 'full-size rerun')}."
        )
    if far := sorted((pair for pair in full if abs(pair[1]) > TOLERANCE), key=lambda pair: -abs(pair[1])):
        named = listed(f"{_place(entry)} ({gap:+.2f})" for entry, gap in far[:_NAMED])
        found.differs.append(
            f"In Tables 6–9 we are more than {TOLERANCE:g} F1 from the published score in {len(far)} of "
            f"{counted(len(full), 'full-size rerun')}, and furthest for {named}."
        )
    if gaps := [e.gap for e in entries if e.gap is not None and e.series and e.series.marks]:
        found.undecided.append(
            f"We reran {counted(len(gaps), 'score')} of Tables 6–9 only with a smaller model or less "
            f"training, and differ from the paper by {extent(gaps, '+.1f')} F1. Such a run shows that the "
            "method works on the real corpus, but it neither confirms nor refutes the published score."
        )
    if filled := [entry for entry in entries if entry.published == "OOM" and entry.series]:
        found.undecided.append(
            f"Where the paper ran out of memory, we have a score for {listed(map(_place, filled))}."
        )
    if missing := sum(entry.series is None for entry in entries):
        untested = "" if full else " No published score has been rerun at full size, which takes a GPU."
        found.not_run.append(
            f"We have not run {missing} of the {len(entries)} experiments in Tables 6–9." + untested
        )
    return found


def on_runtime() -> Verdicts:
    """From Table 11."""
    cells = [cell for cell in runtime.cells() if cell.published]
    found, timed = Verdicts(), sum(bool(cell.measured) for cell in cells)
    if timed:
        found.undecided.append(
            f"We timed {timed} of the {len(cells)} trainings in Table 11, with our own code and devices. "
            "That says what a run costs here, and does not check the paper's times."
        )
    if timed < len(cells):
        found.not_run.append(
            f"We have not timed {len(cells) - timed} of the {len(cells)} trainings in Table 11."
        )
    return found


def full_size_gaps() -> list[tuple[scores.ResultCell, float]]:
    """Each published score that was rerun with the paper's backbone and schedule, and ours minus it."""
    rerun = (entry for entry in scores.result_cells() if entry.series and not entry.series.marks)
    return [(entry, entry.gap) for entry in rerun if entry.gap is not None]


def tables(numbers: Iterable[str]) -> str:
    """Such as "Tables 5 and 10"; empty for none."""
    distinct = list(dict.fromkeys(numbers))
    return f"{'Tables' if distinct[1:] else 'Table'} {listed(distinct)}" if distinct else ""


def _differences(number: str, cells: Sequence[Cell], measured: int) -> str:
    widest = max(cells, key=lambda cell: abs(float(cell.measured) - float(cell.published)))
    return (
        f"Table {number} differs from our count in {len(cells)} of {counted(measured, 'number')}. The widest "
        f"gap is in “{statistics.LABELS[widest.column]}” for {domains.LABELS.get(widest.row, widest.row)}, "
        f"where we count {widest.measured} and the paper has {widest.published}."
    )


def _place(entry: scores.ResultCell) -> str:
    return f"{entry.system} in {entry.task.upper()} on {domains.LABELS[entry.domain]}"
