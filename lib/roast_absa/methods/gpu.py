"""Whether to use a GPU, and why one cannot be used. Importing this does not import torch."""

import os
import sys
import warnings

from roast_absa.errors import RoastError, check_name

#: `auto` takes a GPU if one works, `cuda` stops without one, and `cpu` never looks for one.
DEVICES = ("auto", "cuda", "cpu")
DEVICE_VARIABLE = "ROAST_DEVICE"

_BUILDS = "https://pytorch.org/get-started/locally/"


def requested(default: str = "auto") -> str:
    """The choice that the environment makes."""
    choice = os.environ.get(DEVICE_VARIABLE) or default
    check_name(DEVICE_VARIABLE, choice, DEVICES)
    return choice


def chosen() -> bool:
    """Whether this process computes on a GPU. It warns if it passes over one that does not work."""
    choice = requested()
    if choice == "cpu":
        return False
    fault = _fault()
    problem = fault or _absence()
    if problem and choice == "cuda":
        raise RoastError(f"No GPU can be used. {problem} To train on the CPU instead, add --device cpu.")
    if fault:
        warnings.warn(f"Using the CPU. {fault}", stacklevel=1)
    return not problem


def _absence() -> str | None:
    """Why torch offers no GPU, if it offers none."""
    import torch

    if torch.cuda.is_available():
        return None
    if sys.platform == "darwin":
        return "On a Mac, ROAST runs on the CPU."
    if not torch.backends.cuda.is_built():
        return f"torch {torch.__version__} is built for CPUs only. Install a CUDA build from {_BUILDS}."
    return "torch finds none. Check `nvidia-smi` and CUDA_VISIBLE_DEVICES."


def _fault() -> str | None:
    """What is wrong with a GPU that is there. torch calls one available even if it has no code for it."""
    import torch

    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always", UserWarning)
        try:
            if torch.cuda.is_available():
                (torch.ones(2, 2, device="cuda") @ torch.ones(2, 2, device="cuda")).sum().item()
                return None
        except RuntimeError as error:
            failure = f"A small calculation failed on the GPU ({_first_line(error)})."
            return f"{failure} {_other_build()}" if "no kernel image" in str(error) else failure
    if not complaints:
        return None
    return (
        f"torch cannot start the GPU ({_first_line(complaints[0].message)}). If the driver is too old, "
        f"update it, or install torch's build for an older CUDA from {_BUILDS}."
    )


def _other_build() -> str:
    import torch

    major, minor = torch.cuda.get_device_capability()
    wanted = "CUDA 12.6 (cu126)" if (major, minor) < (7, 5) else "the newest CUDA"
    return (
        f"torch {torch.__version__} has no code for the {torch.cuda.get_device_name()}, whose compute "
        f"capability is {major}.{minor}. Install its build for {wanted} from {_BUILDS}."
    )


def _first_line(problem: object) -> str:
    return str(problem).strip().partition("\n")[0]
