"""Importing this gives the whole process a pretend GPU. It must come before any import of torch."""

import ctypes
import os
from types import SimpleNamespace

from pretend_gpu import guard

ctypes.CDLL(guard())

import torch  # noqa: E402
import torch._dynamo  # noqa: E402  # These two must be imported before they can see the GPU.
import transformers.modeling_utils  # noqa: E402, F401

from pretend_gpu.tensors import MODE  # noqa: E402

#: Tests may change it.
CARD = SimpleNamespace(bf16=os.environ.get("PRETEND_BF16", "1") == "1", free_bytes=80 * 2**30)

_CUDA = {
    "_lazy_init": lambda: None,
    "is_available": lambda: True,
    "current_device": lambda: 0,
    "is_bf16_supported": lambda including_emulation=True: CARD.bf16 or including_emulation,
    "get_device_capability": lambda device=None: (9, 0) if CARD.bf16 else (7, 5),
    "get_device_name": lambda device=None: "pretend",
    "mem_get_info": lambda device=None: (CARD.free_bytes, CARD.free_bytes),
    "is_current_stream_capturing": lambda: False,
    "get_rng_state": lambda device=0: torch.get_rng_state(),
    "set_rng_state": lambda state, device=0: torch.set_rng_state(state),
} | dict.fromkeys(("memory_allocated", "memory_reserved", "max_memory_allocated"), lambda device=None: 0)

vars(torch.cuda).update(_CUDA)
torch._C._set_only_lift_cpu_tensors(True)
torch.autograd.set_multithreading_enabled(False)
MODE.__enter__()
