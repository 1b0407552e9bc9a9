import subprocess
import sys
import warnings
from pathlib import Path

import pretend_gpu
import pytest
import torch

from roast_absa import RoastError
from roast_absa.methods import gpu


@pytest.mark.skipif(bool(pretend_gpu.obstacle()), reason=str(pretend_gpu.obstacle()))
def test_every_method_on_a_pretend_gpu():
    rehearsal = Path(pretend_gpu.__file__).with_name("rehearsal.py")
    options = ["-q", "-p", "pretend_gpu.plugin", "-p", "no:cacheprovider", "-p", "no:nbval"]
    assert subprocess.run([sys.executable, "-m", "pytest", *options, rehearsal]).returncode == 0


def old_driver():
    warnings.warn("CUDA initialization: The NVIDIA driver on your system is too old", stacklevel=1)
    return False


def no_code(*_, **__):
    raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nMore advice.")


@pytest.fixture
def machine(monkeypatch):
    """A CUDA build of torch that has no code for the V100 that it may find."""
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (7, 0))
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "V100")
    monkeypatch.setattr(torch, "ones", no_code)
    monkeypatch.delenv("ROAST_DEVICE", raising=False)
    return monkeypatch


@pytest.mark.parametrize(
    ("available", "advice"),
    [(lambda: True, r"no code for the V100.*CUDA 12\.6"), (old_driver, "too old.*update")],
)
def test_a_gpu_that_does_not_work_is_passed_over_unless_it_is_required(machine, available, advice):
    machine.setattr(torch.cuda, "is_available", available)
    with pytest.warns(UserWarning, match=f"Using the CPU.*{advice}"):
        assert not gpu.chosen()
    machine.setenv("ROAST_DEVICE", "cuda")
    with pytest.raises(RoastError, match=f"{advice}.*--device cpu"):
        gpu.chosen()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("platform", "built", "advice"),
    [("linux", True, "nvidia-smi"), ("linux", False, "CPUs only"), ("darwin", False, "On a Mac")],
)
def test_no_gpu_is_no_news_unless_one_is_required(machine, platform, built, advice):
    machine.setattr(sys, "platform", platform)
    machine.setattr(torch.backends.cuda, "is_built", lambda: built)
    machine.setattr(torch.cuda, "is_available", lambda: False)
    assert not gpu.chosen()
    machine.setenv("ROAST_DEVICE", "cuda")
    with pytest.raises(RoastError, match=advice):
        gpu.chosen()


def test_choosing_the_cpu_leaves_the_gpu_alone_and_a_misspelt_choice_is_refused(machine):
    machine.setattr(torch.cuda, "is_available", no_code)
    machine.setenv("ROAST_DEVICE", "cpu")
    assert not gpu.chosen()
    machine.setenv("ROAST_DEVICE", "gpu")
    with pytest.raises(RoastError, match="auto, cuda, cpu"):
        gpu.chosen()
