"""A pretend GPU for a CPU build of torch on Linux: `pytest -p pretend_gpu.plugin tests/methods`.

Its tensors say `cuda` and hold CPU data, so torch's real CUDA autocast and backward pass run, and mixing
devices or calling `.numpy()` raises. It uses private interfaces of torch, and says nothing about real
kernels, memory or speed. `PRETEND_BF16=0` makes it a card without bf16.
"""

import hashlib
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from roast_absa.files import replacing

_SOURCE = Path(__file__).with_name("guard.cpp")
_TORCH = Path(distribution("torch").locate_file("torch"))


def obstacle():
    """Why there can be no pretend GPU here, if there cannot."""
    if sys.platform != "linux":
        return "the pretend GPU needs Linux"
    if any(_TORCH.glob("lib/libtorch_cuda.*")) or not (_TORCH / "include" / "c10").is_dir():
        return "the pretend GPU needs a CPU build of torch, with its headers"
    return None if shutil.which("g++") else "the pretend GPU needs the compiler g++"


def guard():
    """The library that lets torch accept the device. It is compiled once for each installed torch."""
    identity = f"{_TORCH} {distribution('torch').version} {_SOURCE.read_text()}"
    path = _SOURCE.parents[2] / "build" / f"guard-{hashlib.sha256(identity.encode()).hexdigest()[:12]}.so"
    if not path.is_file():
        linking = [f"-L{_TORCH}/lib", "-lc10", "-ltorch_cpu", f"-Wl,-rpath,{_TORCH}/lib"]
        with replacing(path) as new:
            command = ["g++", "-std=c++20", "-shared", "-fPIC", _SOURCE, f"-I{_TORCH}/include", *linking]
            subprocess.run([*command, "-o", new], check=True)
    return path
