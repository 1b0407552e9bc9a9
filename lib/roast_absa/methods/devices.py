"""The device that methods run on, its precision and its memory."""

import os
import platform
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import torch

from roast_absa.methods import gpu
from roast_absa.wording import counted

# Torch's CPU library keeps a compiled kernel and its buffers for each of the last 1,024 matrix shapes.
# Batches of reviews seldom repeat a shape, so that would hold a gigabyte for nothing.
for _cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_cache, "128")

T = TypeVar("T")
R = TypeVar("R")
#: More Python threads than this would mostly wait for the interpreter.
_MOST_LANES = 4


@cache
def device() -> torch.device:
    """The first visible GPU if it works and is wanted, or else the CPU."""
    if not gpu.chosen():
        return torch.device("cpu")
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for every batch shape.
    # torch 2.13 hands some products to Triton, which needs a C compiler. Its own kernels need none.
    if native := getattr(torch.backends, "python_native", None):
        native.triton.enabled = False
    return torch.device("cuda")


@cache
def fast_dtype() -> torch.dtype:
    """bf16 where the hardware computes in it; emulated bf16 is slower than fp32."""
    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def autocast() -> torch.autocast:
    """Mixed precision, where it is the faster choice."""
    return torch.autocast(device().type, torch.bfloat16, enabled=fast_dtype() == torch.bfloat16)


@contextmanager
def repeatable() -> Iterator[None]:
    """Make CPU threads add up gradients in a fixed order. Torch otherwise lets them race."""
    memory: Any = torch.utils.deterministic
    mode, fills = torch.get_deterministic_debug_mode(), memory.fill_uninitialized_memory
    if device().type == "cpu":
        torch.set_deterministic_debug_mode(mode or "warn")
        memory.fill_uninitialized_memory = False  # It would cost time, and nothing reads such memory.
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(mode)
        memory.fill_uninitialized_memory = fills


def side_by_side(work: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """`work` on each batch, in order. CPU cores get further on a batch each than on one batch together."""
    threads = torch.get_num_threads()
    lanes = min(threads, len(batches), _MOST_LANES) if device().type == "cpu" else 1
    if lanes < 2:
        return list(map(work, batches))
    pool = ThreadPoolExecutor(lanes, initializer=_limit_threads, initargs=(threads // lanes,))
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def _limit_threads(count: int) -> None:
    torch.get_num_threads()  # Makes torch set this thread up now, and not later from another's value.
    torch.set_num_threads(count)


def device_name() -> str:
    """The hardware, as run records and benchmarks name it."""
    if device().type == "cuda":
        return torch.cuda.get_device_name()
    name = platform.processor() or platform.machine()
    if sys.platform == "linux":
        lines = Path("/proc/cpuinfo").read_text().splitlines()
        name = next((line.partition(":")[2].strip() for line in lines if line.startswith("model name")), name)
    threads = torch.get_num_threads()
    return f"{name}, {counted(threads, 'thread')}"


def peak_gib() -> float:
    """The most memory that this process has held: on the GPU if it uses one."""
    if device().type == "cuda":
        return torch.cuda.max_memory_allocated() / 2**30
    if sys.platform == "win32":
        import psutil

        return float(psutil.Process().memory_info().peak_wset) / 2**30
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20)
