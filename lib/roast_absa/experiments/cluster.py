"""Dask clusters: worker processes on this machine, or a scheduler that someone else started."""

import asyncio
import logging
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dask.config
from distributed import Client, Nanny, Scheduler, SpecCluster

from roast_absa.errors import RoastError
from roast_absa.experiments.execution import WORKERS_VARIABLE
from roast_absa.methods.gpu import DEVICE_VARIABLE

_LOOPBACK: dict[str, Any] = {"host": "127.0.0.1", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
_CONFIG = {
    # By default Dask writes its own thread counts and allocator settings into our environment.
    "distributed.nanny.pre-spawn-environ": {},
    "distributed.nanny.environ": {},
    # Workers only wait for a kernel: there is nothing to profile, and a suspended laptop is no failure.
    "distributed.worker.profile.enabled": False,
    "distributed.scheduler.worker-ttl": None,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
}
# Runs in a process of its own, so that no worker holds on to torch or to a GPU's memory.
_NAME_DEVICE = """
from roast_absa.errors import RoastError
from roast_absa.methods.devices import device_name
try:
    print(device_name())
except RoastError as error:
    raise SystemExit(error)
"""


def cores() -> int:
    """The processors that this process may use."""
    from dask.system import CPU_COUNT

    return int(CPU_COUNT)


def gpus(device: str = "auto") -> list[str]:
    """The visible GPUs, as `CUDA_VISIBLE_DEVICES` names them; none if the CPU is chosen."""
    if device == "cpu":
        return []
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in visible.split(",") if name not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    command = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(command, capture_output=True, text=True, check=False)
    return listed.stdout.split() if listed.returncode == 0 else []


def worker_environments(workers: int, device: str = "auto") -> list[dict[str, str]]:
    """Share out the cores, unless the user has set a number of threads, and deal the GPUs in turn."""
    devices = gpus(device)
    shared = {
        "OMP_NUM_THREADS": os.environ.get("OMP_NUM_THREADS") or str(max(1, cores() // workers)),
        WORKERS_VARIABLE: os.environ.get(WORKERS_VARIABLE) or str(math.ceil(workers / max(1, len(devices)))),
    }
    return [
        shared | ({"CUDA_VISIBLE_DEVICES": devices[index % len(devices)]} if devices else {})
        for index in range(workers)
    ]


@contextmanager
def local(workers: int, device: str = "auto") -> Iterator[Client]:
    """A client of new worker processes, one job each at a time. Everything listens on loopback only."""
    options = _LOOPBACK | {"nthreads": 1, "memory_limit": 0, "silence_logs": logging.CRITICAL}
    nannies = {
        index: {"cls": Nanny, "options": options | {"env": environment}}
        for index, environment in enumerate(worker_environments(workers, device))
    }
    scheduler = {"cls": Scheduler, "options": _LOOPBACK | {"port": 0}}
    with (
        dask.config.set(_CONFIG),
        SpecCluster(nannies, scheduler, silence_logs=logging.CRITICAL) as cluster,
        Client(cluster) as client,
    ):
        yield client


def remote(address: str) -> Client:
    """A client of a running scheduler."""
    try:
        return Client(address)
    except (OSError, ValueError) as error:
        raise RoastError(f"Cannot reach a Dask scheduler at {address}: {error}") from error


def describe_devices(client: Client, device: str) -> list[str]:
    """What the workers will compute on, with their warnings. Raises if one of them cannot have `device`."""
    answers = client.run(_try_device, device)
    for address, answer in answers.items():
        if answer.returncode:
            raise RoastError(
                f"Worker {address}: {answer.stderr.strip()}" if len(answers) > 1 else answer.stderr.strip()
            )
    return sorted({f"Device: {answer.stdout}{answer.stderr}".strip() for answer in answers.values()})


async def _try_device(device: str) -> "subprocess.CompletedProcess[str]":
    command, environment = [sys.executable, "-c", _NAME_DEVICE], os.environ | {DEVICE_VARIABLE: device}
    return await asyncio.to_thread(subprocess.run, command, env=environment, capture_output=True, text=True)
