"""What the result tables call methods and models, and how they mark a reduced run."""

from collections.abc import Iterable

from roast_absa.experiments.records import Record
from roast_absa.experiments.run import DATA_SETTINGS
from roast_absa.methods import registry
from roast_absa.methods.recipes import recipe
from roast_absa.methods.settings import Settings
from roast_absa.wording import bracketed, counted

#: The choices of data in the order of the tables, the usual one first.
DATA = ("", *DATA_SETTINGS)

SMALLER, SHORTER, NOT_RUN = "†", "‡", "–"
_MARKS = {
    SMALLER: "measured with a smaller backbone than at full size, which for a baseline is the paper's size.",
    SHORTER: "measured with less training than at full size: fewer epochs, or sampled negative examples.",
}
_BRIEF_MARKS = {SMALLER: "smaller model", SHORTER: "less training"}


def labels() -> dict[str, str]:
    """Each method's name in tables, in their order."""
    return {name: spec.label for name, spec in registry.specs().items()}


def with_data(label: str, data: str) -> str:
    """A label, followed by the choice of data if that is not the usual one."""
    return bracketed(label, DATA_SETTINGS[data].label) if data else label


def system(method: str, data: str = "") -> str:
    """A method with its choice of data."""
    return with_data(registry.spec(method).label, data)


def row_id(method: str, data: str) -> str:
    """The same, as `tables/cells.csv` names a row."""
    return f"{method}+{data}" if data else method


def backbone(settings: Settings) -> str:
    """The checkpoint, and the options that set the network's size."""
    forms = registry.spec(settings.method).sizes
    sizes = (form.format(size) for name, form in forms.items() if (size := settings.options.get(name)))
    return bracketed(settings.backbone.rpartition("/")[2], *sizes)


def model(settings: Settings, shortcuts: Iterable[str] = ()) -> str:
    """The backbone and the schedule."""
    return ", ".join([backbone(settings), counted(settings.epochs, "epoch"), *shortcuts])


def paper_settings(record: Record) -> Settings:
    """What the paper profile uses for the same method and language."""
    return recipe(record.run.method, "paper", record.run.task, english=record.run.english)


def marks(record: Record) -> str:
    used, full = record.settings, paper_settings(record)
    reduced = {
        SMALLER: backbone(used) != backbone(full),
        SHORTER: used.epochs < full.epochs or record.run.shortcuts,
    }
    return "".join(mark for mark, applies in reduced.items() if applies)


def brief_legend(used_marks: Iterable[str]) -> list[str]:
    """Each of these marks in a few words, for a figure."""
    shown = "".join(used_marks)
    return [f"{mark} {meaning}" for mark, meaning in _BRIEF_MARKS.items() if mark in shown]


def legend(used_marks: Iterable[str], used_data: Iterable[str] = ()) -> tuple[str, ...]:
    """The notes that explain these marks and these choices of data."""
    shown, data = "".join(used_marks), set(used_data)
    return (
        *(f"{mark}: {meaning}" for mark, meaning in _MARKS.items() if mark in shown),
        *(f"{setting.label}: {setting.meaning}" for name, setting in DATA_SETTINGS.items() if name in data),
    )
