import json
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import stub_notebook
from click.testing import CliRunner
from distributed import Client

from roast_absa.cli import main
from roast_absa.corpus import own_datasets, release
from roast_absa.experiments import Run, notebooks, records
from roast_absa.experiments.workers import Job, dispatch
from roast_absa.files import BUNDLE

# Seed 1 stops the first time it runs, having written the ids of its worker and its kernel.
STALL = """\
if seed == 1 and not (flag := pathlib.Path({flag!r})).exists():
    flag.with_suffix(".new").write_text(f"{{os.getppid()}} {{os.getpid()}}")
    flag.with_suffix(".new").rename(flag)
    time.sleep(600)
"""


def eventually(condition):
    deadline = time.monotonic() + 240
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def stalled(flag):
    eventually(flag.exists)
    return [psutil.Process(int(pid)) for pid in flag.read_text().split()]


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start():
    started = []

    def start(*arguments, **options):
        started.append(psutil.Popen([sys.executable, "-m", *map(str, arguments)], **options))
        return started[-1]

    yield start
    for process in started:
        if process.poll() is None:
            for member in [*process.children(recursive=True), process]:
                member.kill()
            process.wait()


def test_a_cluster_without_our_disk_survives_losing_a_worker(home, tmp_path, start):
    flag, contact = tmp_path / "flag", tmp_path / "scheduler.json"
    stub_notebook.write(notebooks.path("10_gas"), STALL.format(flag=str(flag)))
    elsewhere = os.environ | {"ROAST_HOME": str(tmp_path / "none"), "ROAST_DATA": str(tmp_path / "none")}
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    start(
        "distributed.cli.dask_scheduler", *loopback, "--port", 0, "--scheduler-file", contact, env=elsewhere
    )
    eventually(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
    address = json.loads(contact.read_text())["address"]
    options = (*loopback, "--nthreads", 1, "--no-nanny", "--local-directory", tmp_path / "scratch")
    workers = [start("distributed.cli.dask_worker", address, *options, env=elsewhere) for _ in range(2)]
    with Client(address) as client:
        client.wait_for_workers(2, timeout=240)

    profile = "laptop" if os.environ.get("ROAST_DATA") else "quick"
    runs = [Run("gas", "roast", "hotels", profile, seed) for seed in range(2)]
    with ThreadPoolExecutor() as pool:
        failures = pool.submit(dispatch, [Job.of_run(run) for run in runs], scheduler=address)
        worker, _ = stalled(flag)
        assert worker.pid in [process.pid for process in workers]
        worker.kill()
        assert failures.result(timeout=240) == {}

    found = records.survey(profile)
    assert [(record.run, changes) for record, changes in found] == [(run, []) for run in runs]
    assert all(record.libraries["ROAST_HOME"].startswith(str(tmp_path / "scratch")) for record, _ in found)
    assert all(notebooks.log_path(run.name).is_file() for run in runs)
    assert not (tmp_path / "none").exists()


def test_local_workers_stay_on_loopback_and_a_kill_loses_only_the_run_in_progress(home, tmp_path, start):
    flag = tmp_path / "flag"
    stub_notebook.write(notebooks.path("10_gas"), STALL.format(flag=str(flag)))
    options = ("--method", "gas", "--seed", 0, "--seed", 1, "--workers", 1, "--no-report")
    environment = os.environ | {"ROAST_DATA": str(tmp_path / "none"), "OMP_NUM_THREADS": "3"}
    command = start("roast_absa", "reproduce", *options, env=environment)
    worker, kernel = stalled(flag)

    family = [command, *command.children(recursive=True)]
    sockets = [socket for process in family for socket in process.net_connections()]
    assert {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN} == {"127.0.0.1"}

    command.kill()
    eventually(lambda: ended(worker) and ended(kernel))
    [(record, changes)] = records.survey("quick")
    assert (record.run.seed, changes, record.libraries["OMP_NUM_THREADS"]) == (0, [], "3")


def test_the_paper_profile_stops_without_a_gpu_unless_it_is_told_to_use_the_cpu(home, monkeypatch):
    stub_notebook.write(notebooks.path("10_gas"))
    (home / "data/datasets/english/mine").mkdir(parents=True)
    for split in release.SPLITS:
        shutil.copy(BUNDLE / "data/sample/hotels.jsonl", own_datasets.path("mine", split))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.setenv("ROAST_DATA", str(home / "none"))
    monkeypatch.delenv("ROAST_DEVICE", raising=False)
    options = "reproduce --profile paper --method gas --task roast --domain mine --seed 0 --no-report"
    refused = CliRunner().invoke(main, options)
    assert refused.exit_code == 1 and "Started" not in refused.stdout
    assert refused.stderr.startswith("Error: No GPU can be used.") and "--device cpu" in refused.stderr

    done = CliRunner().invoke(main, f"{options} --device cpu")
    assert done.exit_code == 0 and re.search(r"Device: .* threads?\nStarted", done.stdout)
    (mine,) = records.folder().glob("*.mine.*")
    assert records.read(mine).libraries["ROAST_DEVICE"] == "cpu"


def test_failed_runs_stop_no_other_and_are_named_by_the_exit(home, tmp_path):
    faults = """\
from roast_absa.methods.backbones import BackboneUnavailable
if seed == 0:
    os._exit(1)
if seed == 1:
    raise BackboneUnavailable("some/model")
"""
    stub_notebook.write(notebooks.path("10_gas"), faults)
    options = [
        "reproduce",
        "--method",
        "gas",
        "--seed",
        "0",
        "--seed",
        "1",
        "--seed",
        "2",
        "--workers",
        "1",
        "--no-report",
    ]
    environment = os.environ | {"ROAST_DATA": str(tmp_path / "none")}
    result = subprocess.run(
        [sys.executable, "-m", "roast_absa", *options], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "seed0: DeadKernelError" in result.stderr
    assert "for lack of a pretrained model: gas.roast.phones_eng.quick.seed1" in result.stderr
    assert "Traceback" not in result.stderr
    assert [record.run.seed for record, _ in records.survey("quick")] == [2]
