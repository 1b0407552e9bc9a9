"""What reproduced, what did not and what was not run, counted from the cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from roast_absa.corpus import domains
from roast_absa.report.cells import Cell
from roast_absa.report.results import evidence, naming, runtime, scores
from roast_absa.wording import counted, extent, listed

#: A full-size run reproduces a published F1 if it comes within this many points.
TOLERANCE = 2.0
_NAMED = 8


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
    found, equal, absent = Verdicts(), [], []
    by_table = evidence.grouped((cell for cell in cells if cell.published), lambda cell: cell.table)
    for number, table in by_table.items():
        measured = [cell for cell in table if cell.measured]
        differing = [cell for cell in measured if cell.measured != cell.published]
        if not measured:
            found.not_run.append(f"Table {number}. {table[0].note}")
        elif len(measured) < len(table):
            absent.append(f"{len(table) - len(measured)} of Table {number}")
        if differing:
            equal.append(f"{len(measured) - len(differing)} of {len(measured)} in Table {number}")
            found.differs.append(_differences(number, differing))
        elif measured:
            found.reproduced.append(f"Table {number}: all {len(measured)} measured cells equal the paper's.")
    if equal:
        found.reproduced.append(f"Measured cells that equal the paper's elsewhere: {listed(equal)}.")
    if absent:
        found.not_run.append(f"Cells that need a corpus file which the census lacks: {listed(absent)}.")
    return found


def on_scores() -> Verdicts:
    """From Tables 6–9."""
    found, entries = Verdicts(), [entry for entry in scores.result_cells() if entry.published]
    full = [(e, e.gap) for e in entries if e.gap is not None and e.series and not e.series.marks]
    if close := [entry for entry, gap in full if abs(gap) <= TOLERANCE]:
        found.reproduced.append(
            f"Tables 6–9: {len(close)} of the {len(full)} published scores that were rerun at full size are "
            f"matched within {TOLERANCE:g} F1."
        )
    if far := sorted((pair for pair in full if abs(pair[1]) > TOLERANCE), key=lambda pair: -abs(pair[1])):
        named = listed(f"{_place(entry)} ({gap:+.2f})" for entry, gap in far[:_NAMED])
        found.differs.append(
            f"Tables 6–9: {counted(len(far), 'full-size rerun')} more than {TOLERANCE:g} F1 from the paper. "
            f"Widest first: {named}."
        )
    if gaps := [e.gap for e in entries if e.gap is not None and e.series and e.series.marks]:
        found.undecided.append(
            f"Tables 6–9: {counted(len(gaps), 'published score')} rerun with a smaller backbone or a shorter "
            f"schedule only, at {extent(gaps, '+.1f')} F1 from the paper. Such a run shows that "
            "the method runs on the real corpus; it neither confirms nor refutes the published figure."
        )
    if filled := [entry for entry in entries if entry.published == "OOM" and entry.series]:
        found.undecided.append(f"Measured where the paper ran out of memory: {listed(map(_place, filled))}.")
    if missing := sum(entry.series is None for entry in entries):
        untested = "" if full else " No baseline has been rerun at the paper's size, which takes a GPU."
        found.not_run.append(
            f"Tables 6–9: {missing} of the paper's {len(entries)} cells have no run." + untested
        )
    return found


def on_runtime() -> Verdicts:
    """From Table 11."""
    cells = [cell for cell in runtime.cells() if cell.published]
    found, timed = Verdicts(), sum(bool(cell.measured) for cell in cells)
    if timed:
        found.undecided.append(
            f"Table 11: {counted(timed, 'cell')} timed with our own code and devices, which says what a run "
            "costs here and does not check the paper's times."
        )
    if timed < len(cells):
        found.not_run.append(f"Table 11: {len(cells) - timed} of the paper's {len(cells)} cells have no run.")
    return found


def _differences(number: str, cells: Sequence[Cell]) -> str:
    widest = max(cells, key=lambda cell: abs(float(cell.measured) - float(cell.published)))
    return (
        f"Table {number}: {counted(len(cells), 'measured cell')} unlike the paper's. The widest gap is in "
        f"the {domains.LABELS.get(widest.row, widest.row)} row, {widest.measured} against a published "
        f"{widest.published}. The table's notes discuss each."
    )


def _place(entry: scores.ResultCell) -> str:
    return f"{naming.system(entry.method)} in {entry.task.upper()} on {domains.LABELS[entry.domain]}"
