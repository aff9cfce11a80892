"""Pretend accelerators: tensors stay on the CPU, carry a device's name, and may not mix."""

from contextlib import contextmanager
from unittest import mock

import accelerate
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

CPU = torch.device("cpu")
# Real devices allow these across any two.
_CROSSING = {"copy_", "__set__", "_has_compatible_shallow_copy_type"}


def _where(tensor):
    # On the storage, so that views and parameters share it.
    return getattr(tensor.untyped_storage(), "pretend", tensor.device)


def _label(result, device):
    for tensor in _tensors(result) if device != CPU else ():
        if device.type == "mps" and tensor.dtype == torch.float64:
            raise TypeError("MPS has no float64")
        tensor.untyped_storage().pretend = device
    return result


def _tensors(value):
    return [each for each in tree_leaves(value) if isinstance(each, Tensor)]


def _device(given):
    device = torch.device(given)
    return CPU if device.type == "cpu" else torch.device(device.type, device.index or 0)


def _common(name, tensors):
    """A single number on the CPU may meet anything."""
    devices = {_where(each) for each in tensors if each.dim() or _where(each) != CPU}
    if len(devices) > 1:
        raise RuntimeError(f"{name} got tensors on {' and '.join(sorted(map(str, devices)))}")
    return devices.pop() if devices else CPU


def _moved(tensor, *arguments, device=None, dtype=None, **ignored):
    for each in arguments:
        if isinstance(each, Tensor):
            device, dtype = _where(each), each.dtype
        elif isinstance(each, torch.dtype):
            dtype = each
        elif isinstance(each, str | torch.device):
            device = each
    device = _where(tensor) if device is None else _device(device)
    return _label(tensor.to(dtype or tensor.dtype, copy=device != _where(tensor)), device)


def _indexed(name, tensor, index, value=None):
    """Indices may also be on the CPU, and assigning to a plain slice is a copy."""
    _common(name, [tensor, *(each for each in _tensors(index) if _where(each) != CPU)])
    parts = index if isinstance(index, tuple) else (index,)
    if any(isinstance(each, Tensor | list) for each in parts):
        _common(name, [tensor, *_tensors(value)])
    return _where(tensor)


class _Devices(TorchFunctionMode):
    def __torch_function__(self, function, types, arguments=(), keywords=None):
        name, keywords = function.__name__, keywords or {}
        if name == "__get__":
            name = getattr(function.__self__, "__name__", name)
        # transformers builds a model on the meta device before it loads the weights.
        if str(keywords.get("device")) == "meta" or any(e.is_meta for e in _tensors(arguments)):
            return function(*arguments, **keywords)
        if name in ("device", "is_cpu", "is_cuda") and _tensors(arguments):
            device = _where(arguments[0])
            return device if name == "device" else name == f"is_{device.type}"
        if name in ("to", "type_as", "cpu"):
            return _moved(*arguments, **({"device": CPU} if name == "cpu" else keywords))
        if name in _CROSSING or name in ("device", "_parse_to"):
            return function(*arguments, **keywords)
        if name in ("numpy", "__array__") and _where(arguments[0]) != CPU:
            raise TypeError(f"NumPy got a tensor on {_where(arguments[0])}")
        if keywords.get("device") is not None:
            made = function(*arguments, **keywords | {"device": CPU})
            return _moved(made, keywords["device"])
        if name in ("__getitem__", "__setitem__"):
            device = _indexed(name, *arguments)
        else:
            device = _common(name, _tensors([arguments, keywords]))
        result = function(*arguments, **keywords)
        given = {id(each) for each in _tensors(arguments)}
        _label([each for each in _tensors(result) if id(each) not in given], device)
        return result


@contextmanager
def devices():
    """Within it, `cuda:N` and `mps` can be used, as strictly as the real ones."""
    memory = {
        "mem_get_info": lambda device: (1 << 28, 1 << 28),
        "memory_reserved": lambda device: 0,
        "memory_allocated": lambda device: 0,
    }
    with mock.patch.multiple(torch.cuda, **memory), _Devices():
        yield


def split(model, head):
    """Spread a model over two GPUs with accelerate's own hooks, as `device_map` does.

    The head is on GPU `head`: the first where it is tied to the embeddings, or else the last.
    """
    names = {module: name for name, module in model.network.named_modules()}
    late = [*model.blocks[len(model.blocks) // 2 :], model.norm]
    parts = [*model.decoder.children(), *model.blocks]
    places = {names[e]: int(e in late) for e in parts if not isinstance(e, torch.nn.ModuleList)}
    places[names[model.head]] = head
    accelerate.dispatch_model(model.network, {name: f"cuda:{n}" for name, n in places.items()})
    return model
