"""Tensors that say `cuda`, and the rules that a real GPU would hold them to."""

from functools import cache

import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing

aten = torch.ops.aten
_GPU, _CPU = torch.device("cuda", 0), torch.device("cpu")
_COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd
#: These take indexes from the CPU.
_INDEXING = {aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_}
_PRODUCTS = {aten.mm, aten.bmm, aten.addmm}


class OnGpu(torch.Tensor):
    """Wraps the CPU tensor `held`."""

    __torch_function__ = torch._C._disabled_torch_function_impl

    @staticmethod
    def __new__(cls, held):
        layout = {"strides": held.stride(), "storage_offset": held.storage_offset()}
        return torch.Tensor._make_wrapper_subclass(cls, held.shape, dtype=held.dtype, device=_GPU, **layout)

    def __init__(self, held):
        self.held = held

    def __repr__(self):
        return f"OnGpu({self.held!r})"

    def tolist(self):
        return self.held.tolist()

    def untyped_storage(self):
        return self.held.untyped_storage()

    def data_ptr(self):
        return self.held.data_ptr()

    def __tensor_flatten__(self):
        return ["held"], None

    @staticmethod
    def __tensor_unflatten__(inner, *_):
        return OnGpu(inner["held"])

    def __deepcopy__(self, memo):
        made = self.detach().clone().requires_grad_(self.requires_grad)
        if getattr(self, "_is_param", False):
            made._is_param = True
        return made

    def __reduce_ex__(self, protocol):
        """As a real GPU's tensor is read back with `map_location="cpu"`."""
        return self.held.__reduce_ex__(protocol)

    @classmethod
    def __torch_dispatch__(cls, func, types, args=(), kwargs=None):
        return _run(func, args, kwargs or {})


class _Mode(TorchDispatchMode):
    """Also sees the operations that make a GPU tensor from none."""

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        return _run(func, args, kwargs or {})


MODE = _Mode()


def _run(func, args, kwargs):
    tensors = []

    def unwrap(tensor):
        tensors.append(tensor)
        return tensor.held if isinstance(tensor, OnGpu) else tensor

    bare_args = _on_tensors(unwrap, args)
    bare_kwargs = {name: _on_tensors(unwrap, value) for name, value in kwargs.items()}
    from_gpu, to_gpu = (any(isinstance(x, OnGpu) for x in tensors),) * 2
    if kwargs.get("device") is not None:
        to_gpu, bare_kwargs["device"] = torch.device(kwargs["device"]).type == "cuda", _CPU
    if not from_gpu and not to_gpu:
        return func(*args, **kwargs)
    if _is_composite(func):
        with MODE:
            return func._op_dk(_COMPOSITE, *args, **kwargs)
    if problem := _problem(func.overloadpacket, args, kwargs, tensors, from_gpu):
        raise RuntimeError(f"{func}: {problem}")
    result = func(*bare_args, **bare_kwargs)
    if not to_gpu or (func.overloadpacket is aten.copy_ and not isinstance(args[0], OnGpu)):
        return result
    in_place = _returns_its_input(func)
    if in_place and torch.Tag.inplace_view not in func.tags:
        return kwargs.get("out", args[0])
    with torch.inference_mode(
        tensors[0].is_inference() if func.is_view else torch.is_inference_mode_enabled()
    ):
        result = _on_tensors(OnGpu, result)
    return return_and_correct_aliasing(func, args, kwargs, result) if in_place else result


def _problem(operation, args, kwargs, tensors, from_gpu):
    """Why a real GPU would refuse the operation, if it would."""
    checked = [args[0], *args[2:3]] if operation in _INDEXING else tensors
    on_cpu = any(isinstance(x, torch.Tensor) and not isinstance(x, OnGpu) and x.ndim for x in checked)
    if from_gpu and on_cpu and operation is not aten.copy_:
        return "expected all tensors on the same device"
    if kwargs.get("generator") is not None:
        return "the generator is the CPU's"
    if operation in _PRODUCTS and not tensors[0].is_floating_point():
        return "there is no CUDA kernel for integers"
    if operation is aten.bmm and args[0].shape[2] == 1 and torch.backends.python_native.triton.enabled:
        return "an outer product goes to Triton, which needs a C compiler"
    return None


def _on_tensors(change, value):
    if isinstance(value, torch.Tensor):
        return change(value)
    return type(value)([_on_tensors(change, x) for x in value]) if type(value) in (list, tuple) else value


@cache
def _is_composite(func):
    return func.has_kernel_for_dispatch_key(_COMPOSITE)


@cache
def _returns_its_input(func):
    schema = func._schema
    return bool(schema.is_mutable and schema.returns and schema.returns[0].alias_info)
