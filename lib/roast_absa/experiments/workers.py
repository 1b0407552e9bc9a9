"""Handing notebooks to Dask workers, with or without a disk in common, and keeping what comes back."""

import os
import tempfile
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from distributed import Client, Future, get_worker, wait
from distributed.comm.addressing import get_address_host
from nbformat import NotebookNode

from roast_absa.corpus import own_datasets, release
from roast_absa.errors import RoastError
from roast_absa.experiments import cluster, data, notebooks, records
from roast_absa.experiments.execution import WORKERS_VARIABLE
from roast_absa.experiments.kernel import NotebookFailed, execute_notebook
from roast_absa.experiments.keys import keys_from_census
from roast_absa.experiments.plan import duration
from roast_absa.experiments.run import Run
from roast_absa.files import home, replacing
from roast_absa.methods import registry
from roast_absa.methods.gpu import DEVICE_VARIABLE

#: How often to look for workers that have joined.
_POLL_SECONDS = 5


@dataclass(frozen=True)
class Job:
    """A notebook with a run as its parameters, or else with its defaults."""

    name: str
    notebook: NotebookNode
    run: Run | None = None

    @classmethod
    def of_run(cls, run: Run) -> "Job":
        return cls(run.name, notebooks.for_runs(run.spec.notebook), run)

    @classmethod
    def of_notebook(cls, name: str) -> "Job":
        return cls(name, notebooks.read(name))


@dataclass(frozen=True)
class Reply:
    """What comes back from a worker. The files are sent only if it has no disk in common with us."""

    failure: NotebookFailed | None
    log: bytes = b""
    records: list[bytes] = field(default_factory=list)


def work_in_place(job: Job, folder: Path, log: Path, device: str, progress: bool) -> Reply:
    """On a worker: execute the job with `folder` as the project's home."""
    return Reply(_attempt(job, folder, log, {DEVICE_VARIABLE: device}, progress and job.run is not None))


def work_apart(job: Job, files: dict[str, bytes], device: str, neighbours: int) -> Reply:
    """On a worker: execute the job in a scratch home that holds `files`, and return what it wrote."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        folder, log = Path(scratch), Path(scratch, "executed.ipynb")
        (folder / "notebooks").mkdir()
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        environment = {
            "ROAST_DATA": str(folder / "corpus"),
            DEVICE_VARIABLE: device,
            WORKERS_VARIABLE: os.environ.get(WORKERS_VARIABLE, str(neighbours)),
        }
        failure = _attempt(job, folder, log, environment, progress=False)
        written = [path.read_bytes() for path in folder.glob(f"*/runs/*{records.SUFFIX}")]
        return Reply(failure, log.read_bytes(), written)


def files_for(job: Job) -> dict[str, bytes]:
    """The files that a job reads, and their census, by their place in a worker's scratch home."""
    parts = data.parts(job.run) if job.run else []
    released = [part for part in parts if part.released]
    at_home = [own_datasets.path(part.domain, part.split) for part in parts if part.view == data.DATASET]
    at_home += registry.extension_files()
    for domain in {part.domain for part in released}:
        at_home += (home() / "data" / "census" / domain).glob("*.xz")
    files = {f"corpus/{release.relative_path(*part)}": release.path(*part) for part in released}
    files |= {str(path.relative_to(home())): path for path in at_home}
    return {name: path.read_bytes() for name, path in files.items()}


def receive(job: Job, reply: Reply) -> None:
    """Store the files that a worker sent back."""
    for packed in reply.records:
        records.write(records.decode(packed, f"the record of {job.name}"))
    if reply.log:
        with replacing(notebooks.log_path(job.name)) as new:
            new.write_bytes(reply.log)


def _attempt(
    job: Job, folder: Path, log: Path, environment: dict[str, str], progress: bool
) -> NotebookFailed | None:
    try:
        execute_notebook(
            job.notebook,
            asdict(job.run) if job.run else None,
            environment=environment | {"ROAST_HOME": str(folder)},
            cwd=folder / "notebooks",
            log=log,
            progress=progress,
        )
    except NotebookFailed as failure:
        return failure
    return None


def dispatch(
    jobs: Sequence[Job],
    workers: int = 1,
    scheduler: str | None = None,
    say: Callable[[str], None] = print,
    device: str = "auto",
) -> dict[str, Exception]:
    """Execute every job, in order, on local workers or at `scheduler`. Returns the failures by job name.

    Before real runs it names the workers' devices, and stops if one lacks the `device` that is asked for.
    """
    if not jobs:
        return {}
    workers = min(workers, len(jobs))
    with cluster.remote(scheduler) if scheduler else cluster.local(workers, device) as client:

        def submit(job: Job) -> Future[Reply]:
            if scheduler:
                return client.submit(
                    work_apart, job, files_for(job), device, _most_per_host(client), pure=False
                )
            log = notebooks.log_path(job.name)
            return client.submit(work_in_place, job, home(), log, device, workers == 1, pure=False)

        if scheduler and not client.nthreads():
            say(f"Waiting for a worker to join {scheduler}.")
            client.wait_for_workers(1)
        if device == "cuda" or any(job.run and job.run.profile != "quick" for job in jobs):
            say("\n".join(cluster.describe_devices(client, device)))
        return _feed(client, jobs, submit, say)


def _feed(
    client: Client, jobs: Sequence[Job], submit: Callable[[Job], Future[Reply]], say: Callable[[str], None]
) -> dict[str, Exception]:
    """Keep one job per worker thread in flight: jobs start in order, and their data travels only then."""
    waiting, failures = deque(jobs), {}
    running: dict[Future[Reply], tuple[Job, float]] = {}
    while waiting or running:
        while waiting and len(running) < max(1, sum(client.nthreads().values())):
            job = waiting.popleft()
            running[submit(job)] = job, time.monotonic()
            if job.run:
                say(f"Started {job.name}")
        with suppress(TimeoutError):
            wait(list(running), timeout=_POLL_SECONDS, return_when="FIRST_COMPLETED")
        for future in [future for future in running if future.done()]:
            job, started = running.pop(future)
            outcome = f"done in {duration(time.monotonic() - started)}"
            try:
                _collect(job, future)
            except Exception as error:  # Whatever went wrong with one job, the others go on.
                failures[job.name], outcome = error, "FAILED"
            say(f"[{len(jobs) - len(waiting) - len(running)}/{len(jobs)}] {job.name}: {outcome}")
    return failures


def _collect(job: Job, future: Future[Reply]) -> None:
    reply = future.result()
    receive(job, reply)
    if reply.failure:
        raise reply.failure
    if job.run:
        key = keys_from_census([job.run])[job.run]
        if not (key and records.path_for(job.run, key).is_file()):
            raise RoastError(
                "It left no fresh record. Its notebook must pass its parameters to `execute`, "
                "and the worker must have the same version of the code."
            )


def _most_per_host(client: Client) -> int:
    """The most jobs that any one machine of the cluster runs at once."""
    threads: Counter[str] = Counter()
    for address, count in client.nthreads().items():
        threads[get_address_host(address)] += count
    return max(threads.values(), default=1)
