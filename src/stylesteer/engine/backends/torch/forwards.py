"""Put other functions in the place of a model's modules, for one pass."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from torch import Tensor, nn

from stylesteer.engine.adapters import Factors

Forwards = Mapping[nn.Module, Callable[..., Tensor]]


def with_adapter(forwards: Forwards, adapter: Factors) -> dict[nn.Module, Callable[..., Tensor]]:
    return dict(forwards) | {
        module: partial(_adapted, forwards.get(module, module.forward), [*factors])
        for module, factors in adapter.items()
    }


def _adapted(forward: Callable[..., Tensor], factors: list[Tensor], inputs: Tensor) -> Tensor:
    """`factors` are moved to the layer's device on the first call."""
    out = forward(inputs)
    if factors[0].device != out.device:
        factors[:] = (each.to(out.device) for each in factors)
    return out.add_(inputs.to(factors[0]) @ factors[0] @ factors[1])


@contextmanager
def replaced(forwards: Forwards) -> Iterator[None]:
    # accelerate patches the modules of a model that is spread over devices.
    patches = {each: each.forward for each in forwards if "forward" in vars(each)}
    for module, forward in forwards.items():
        vars(module)["forward"] = forward
    try:
        yield
    finally:
        for module in forwards:
            del vars(module)["forward"]
        for module, patch in patches.items():
            vars(module)["forward"] = patch
