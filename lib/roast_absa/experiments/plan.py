"""Which of the selected runs are finished, stale, missing or impossible, and how long the rest may take."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import median

from roast_absa.errors import RoastError
from roast_absa.experiments import data, grid, records
from roast_absa.experiments.records import Record
from roast_absa.experiments.run import Run
from roast_absa.methods.settings import Settings

#: Assumed for starting a run, loading its backbone and predicting its test sets.
_SECONDS_BESIDES_TRAINING = 60


@dataclass(frozen=True)
class Plan:
    """The selected runs by their state."""

    finished: list[Run]
    #: Each with what has changed since its record; nothing if it has no record.
    pending: dict[Run, list[str]]
    blocked: dict[Run, str]
    #: Every record, stale ones too: their timings still say what a run costs.
    recorded: list[Record]

    def summary(self) -> str:
        """The counts, and why runs are blocked."""
        stale = sum(map(bool, self.pending.values()))
        lines = [f"Runs: {len(self.finished)} finished, {len(self.pending)} to do ({stale} of them stale)."]
        reasons = list(self.blocked.values())
        lines += [f"{reasons.count(reason)} cannot run: {reason}." for reason in dict.fromkeys(reasons)]
        return "\n".join(lines)

    def listing(self, device: str = "auto") -> str:
        """One line for each run that is not finished, then the totals, for this choice of device."""
        recorded = [x for x in self.recorded if device in ("auto", "cuda" if x.on_gpu else "cpu")]
        estimates = estimate(list(self.pending), recorded)
        assumed = assume([run for run in self.pending if run not in estimates]) if device == "cuda" else {}
        times = {run: duration(seconds) for run, (seconds, _) in estimates.items()}
        times |= {run: f"~{duration(seconds)}" for run, seconds in assumed.items()}
        width = max((len(run.name) for run in self.pending | self.blocked), default=0)
        lines = [
            f"{run.name:{width}}  {times.get(run, '?'):>8}  {_why(changes)}"
            for run, changes in self.pending.items()
        ]
        lines += [f"{run.name:{width}}  {'':8}  cannot run" for run in self.blocked]
        lines.append(self.summary())
        if estimates:
            total = duration(sum(seconds for seconds, _ in estimates.values()))
            devices = "; ".join(sorted({device for _, device in estimates.values()}))
            lines.append(f"Estimate for {len(estimates)}, one at a time: {total}, from runs on {devices}.")
        if assumed:
            lines.append(_booking(list(assumed.values())))
        if unknown := len(self.pending) - len(times):
            where = {"cuda": " on a GPU", "cpu": " on a CPU"}.get(device, "")
            lines.append(f"No estimate for {unknown}: no recorded run has their method and backbone{where}.")
        return "\n".join(lines)


def make_plan(selection: grid.Selection) -> Plan:
    """Compare the selected runs with the records. Quick runs are cheap, so they never count as finished."""
    selected, surveyed = grid.runs(selection), records.survey(selection.profile)
    fresh = {record.run for record, changes in surveyed if not changes and selection.profile != "quick"}
    stale = {record.run: changes for record, changes in surveyed if changes}
    blocked = {run: reason for run in selected if (reason := grid.obstacle(run))}
    return Plan(
        finished=[run for run in selected if run in fresh],
        pending={run: stale.get(run, []) for run in selected if run not in fresh | blocked.keys()},
        blocked=blocked,
        recorded=[record for record, _ in surveyed],
    )


def estimate(runs: Sequence[Run], recorded: Sequence[Record]) -> dict[Run, tuple[float, str]]:
    """Seconds for each run that resembles recorded ones, and the device on which that would hold.

    The recorded time of training is scaled by epochs and by the words of the training data.
    """
    words = cache(lambda part: part.words())

    def work(run: Run, epochs: int) -> int:
        return epochs * sum(words(part) for part in data.parts(run) if part.split == "train")

    estimates = {}
    for run in runs:
        try:
            alike = _most_alike(run, recorded)
            guesses = []
            for record in alike:
                training = 0 if run.shipped else sum(record.training.epoch_seconds)
                scale = work(run, run.recipe().epochs) / work(record.run, record.settings.epochs)
                guesses.append((record.seconds + training * (scale - 1)) * _busy_share(record))
        except RoastError:
            continue  # Its data or model is not here.
        if guesses:
            estimates[run] = median(guesses), alike[0].device
    return estimates


def assume(runs: Sequence[Run]) -> dict[Run, float]:
    """Seconds on an H100 for each run of a paper recipe whose method states an assumed pace."""
    reviews = cache(lambda part: len(part.redacted()))
    seconds = {}
    for run in runs:
        if (pace := run.spec.assumed_gpu_seconds) and run.profile == "paper" and not run.shortcuts:
            size = 0 if run.shipped else sum(reviews(x) for x in data.parts(run) if x.split == "train")
            seconds[run] = _SECONDS_BESIDES_TRAINING + pace * run.recipe().epochs * size / 1000
    return seconds


def duration(seconds: float) -> str:
    """A time, roughly."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def _busy_share(record: Record) -> float:
    """The share of its time that a run did not spend waiting for a CPU that other runs had."""
    if record.workers == 1 or record.on_gpu:
        return 1
    return min(1, sum(record.training.epoch_cpu_seconds) / sum(record.training.epoch_seconds))


def _most_alike(run: Run, recorded: Sequence[Record]) -> list[Record]:
    """Records of the same network on one device; of the same task and domain too, if there are any."""

    def network(run: Run, settings: Settings) -> tuple[object, ...]:
        return settings.backbone, run.shortcuts, run.shipped

    def closeness(record: Record) -> tuple[bool, bool, str]:
        return record.run.domain == run.domain, record.run.task == run.task, record.device

    wanted = network(run, run.recipe())
    alike = [
        record
        for record in recorded
        if record.run.method == run.method and network(record.run, record.settings) == wanted
    ]
    best = max(map(closeness, alike), default=None)
    return [record for record in alike if closeness(record) == best]


def _booking(seconds: Sequence[float]) -> str:
    return (
        f"Assumed for {len(seconds)} (marked ~), one at a time on an H100: {duration(sum(seconds))}; "
        f"the longest takes {duration(max(seconds))}. Book twice that.\n"
        "This is not measured: it is epochs × training reviews × a pace assumed for each method "
        "(see docs/performance.md). Runs recorded on a GPU replace it."
    )


def _why(changes: list[str]) -> str:
    return f"stale: {', '.join(changes)} changed" if changes else "missing"
