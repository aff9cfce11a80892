"""Add a low-rank adapter to a model's linear layers, without touching their weights."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from stylesteer.base.errors import UserError
from stylesteer.engine.interventions import Lora
from stylesteer.models.language_model import LanguageModel

Factors = dict[nn.Module, tuple[Tensor, Tensor]]  # [inputs, rank] and [rank, outputs]


def factors_of(model: LanguageModel, adapter: Lora | None) -> Factors:
    found, modules = {}, dict(model.network.named_modules()) if adapter else {}
    for name, (first, second) in adapter.matrices.items() if adapter else ():
        if name not in modules:
            raise UserError(f"The adapter was made for another model than {model.name}.")
        assert adapter
        down, up = (torch.tensor(each.T).to(model.dtype).contiguous() for each in (first, second))
        found[modules[name]] = down, up * adapter.strength
    return found


def adapted(
    forward: Callable[..., Tensor], factors: tuple[Tensor, Tensor]
) -> Callable[..., Tensor]:
    return partial(_forward, forward, [*factors])


def _forward(forward: Callable[..., Tensor], factors: list[Tensor], inputs: Tensor) -> Tensor:
    out = forward(inputs)
    if factors[0].device != out.device:
        factors[:] = (each.to(out.device) for each in factors)
    return out.add_(inputs.to(factors[0]) @ factors[0] @ factors[1])
