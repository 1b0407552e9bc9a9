"""Regenerating the paper: the census, the runs that are missing, the tables, the notebooks."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nbformat

from roast_absa.corpus import census, release
from roast_absa.errors import RoastError, check_name
from roast_absa.experiments import cluster, data, notebooks, workspace
from roast_absa.experiments.grid import Selection
from roast_absa.experiments.kernel import NotebookFailed
from roast_absa.experiments.notebook_pages import export
from roast_absa.experiments.plan import Plan, make_plan
from roast_absa.experiments.run import Run
from roast_absa.experiments.workers import Job, dispatch
from roast_absa.files import BUNDLE, home
from roast_absa.methods import gpu, registry

__all__ = ["Selection", "reproduce"]

_MOST_NOTEBOOKS_AT_ONCE = 4
_Failures = dict[str, Exception]


def reproduce(
    selection: Selection | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    device: str | None = None,
    dry_run: bool = False,
    report: bool = True,
    out: Path | str | None = None,
    say: Callable[[str], None] = print,
) -> None:
    """Do what `roast reproduce` does. If any job fails, the rest is done and then `RoastError` names it.

    The paper profile needs a GPU unless `device` says otherwise. A shard only trains.
    Workers are processes, so a script must call this below `if __name__ == "__main__":`.
    """
    selection = selection or Selection()
    selection.check()
    device = device or gpu.requested("cuda" if selection.profile == "paper" else "auto")
    check_name("device", device, gpu.DEVICES)
    if workers and scheduler:
        raise RoastError("Give --workers or --scheduler, not both: a cluster has its own workers.")
    folder = Path(out).resolve() if out else home()
    if dry_run:
        with workspace.as_home(folder if (folder / "data").is_dir() else BUNDLE):
            say(make_plan(selection).listing(device))
        return
    _furnish(folder, say)
    with workspace.as_home(folder):
        say(str(census.refresh()))
        session = _Session(selection, workers, scheduler, device, say)
        # Shards run side by side, and would write the same tables and notebooks at once.
        only_train = selection.shard or not report
        failures = session.run(session.pending()) if only_train else session.run_and_report()
        if failures:
            raise RoastError(_explain(failures))


@dataclass(frozen=True)
class _Session:
    selection: Selection
    workers: int | None
    scheduler: str | None
    device: str
    say: Callable[[str], None]

    def run_and_report(self) -> _Failures:
        pending = self.pending()
        if self.selection.profile != "quick":
            failures = self.run(pending)
            return failures | self.run_notebooks(notebooks.names() if self.build() else [])
        # Quick runs enter no table, so the paper comes first and stands whatever happens to them.
        changed = self.build()
        if self.selection.filtered or self.scheduler:
            everything = changed or not self.selection.filtered
            return self.run(pending) | self.run_notebooks(notebooks.names() if everything else [])
        return self.run_notebooks(notebooks.names(), _not_run_by_default(pending))

    def pending(self) -> list[Run]:
        plan = make_plan(self.selection)
        _check_data(plan)
        if self.selection.profile != "quick":
            self.say(plan.summary())
        return list(plan.pending)

    def run(self, runs: list[Run]) -> _Failures:
        """By default a real run has its device to itself, so that its timings are its own."""
        quick, jobs = self.selection.profile == "quick", [Job.of_run(run) for run in runs]
        usual = _light_workers() if quick else max(1, len(cluster.gpus(self.device)))
        return dispatch(jobs, self.workers or usual, self.scheduler, self.say, self.device)

    def build(self) -> bool:
        """Write the tables, figures and paper. True if a table changed."""
        from roast_absa.report.build import build

        before = _tables()
        build()
        self.say(f"Wrote tables/, figures/, build/paper.html and build/paper.pdf in {home()}")
        return _tables() != before

    def run_notebooks(self, names: list[str], runs: list[Run] | None = None) -> _Failures:
        """Execute these notebooks, refresh their recorded outputs, and export every notebook."""
        training = {spec.notebook for spec in registry.specs().values()}
        slowest_first = sorted(names, key=lambda name: name not in training)
        jobs = [*map(Job.of_run, runs or []), *map(Job.of_notebook, slowest_first)]
        # The machine that writes the report of GPU runs need not have a GPU itself.
        device = "auto" if self.device == "cuda" and self.selection.profile != "quick" else self.device
        failures = dispatch(jobs, self.workers or _light_workers(), say=self.say, device=device)
        for name in notebooks.names():
            if name not in names:
                export(name, notebooks.read(name))
            elif name not in failures:
                executed = nbformat.read(notebooks.log_path(name), as_version=4)
                if notebooks.refresh(name, executed):
                    self.say(f"Recorded new outputs in notebooks/{name}.ipynb")
                export(name, executed)
        self.say("Exported the notebooks to build/notebooks/")
        return failures


def _furnish(folder: Path, say: Callable[[str], None]) -> None:
    if folder != BUNDLE:
        for name in workspace.prepare(folder):
            say(f"Kept your version of {name}")
    elif not (BUNDLE / "pyproject.toml").is_file():
        raise RoastError("This is not a checkout, so name a folder for the results with --out DIR.")


def _check_data(plan: Plan) -> None:
    """Stop before any work if data is needed and is not here, or cannot be read."""
    if plan.blocked and not (plan.pending or plan.finished):
        run, reason = next(iter(plan.blocked.items()))
        raise RoastError(f"{run.name} {reason}.")
    for part in dict.fromkeys(part for run in plan.pending for part in data.parts(run)):
        if not part.released:
            part.load()
        elif not release.has(*part):
            raise RoastError(
                f"This profile trains on the corpus, and {release.path(*part)} is missing. "
                "Run `roast download`, or set ROAST_DATA to a copy."
            )


def _not_run_by_default(runs: list[Run]) -> list[Run]:
    """A notebook's defaults train one method, which leaves out those that share it or have no notebook."""
    present = notebooks.names()
    trained = {notebooks.defaults(name).get("method") for name in present}
    return [run for run in runs if run.method not in trained and run.spec.notebook in (None, *present)]


def _light_workers() -> int:
    return min(cluster.cores(), _MOST_NOTEBOOKS_AT_ONCE)


def _tables() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in (home() / "tables").glob("*.csv")}


def _explain(failures: _Failures) -> str:
    offline = [
        name for name, error in failures.items() if isinstance(error, NotebookFailed) and error.lacks_backbone
    ]
    lines = [f"{len(failures)} did not finish; everything else did."]
    if offline:
        lines.append(f"Not run, for lack of a pretrained model: {', '.join(sorted(offline))}.")
        lines += sorted({f"  {failures[name].args[1]}" for name in offline})
    for name, error in failures.items():
        if name not in offline:
            lines.append(f"{name}: {error if isinstance(error, RoastError) else repr(error)}")
            if isinstance(error, NotebookFailed):
                lines.append(f"  See {notebooks.log_path(name)}")
    return "\n".join(lines)
