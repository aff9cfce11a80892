"""Add a low-rank adapter to a model's linear layers, without touching their weights."""

import torch
from torch import Tensor, nn

from stylesteer.base.errors import UserError
from stylesteer.engine.interventions import Lora
from stylesteer.models.language_model import LanguageModel

Factors = dict[nn.Module, tuple[Tensor, Tensor]]  # [inputs, rank] and [rank, outputs]


def factors_of(model: LanguageModel, adapter: Lora | None) -> Factors:
    if not adapter:
        return {}
    found, modules = {}, dict(model.network.named_modules())
    for name, matrices in adapter.matrices.items():
        if name not in modules:
            raise UserError(f"The adapter was made for another model than {model.name}.")
        down, up = (torch.tensor(each.T).to(model.dtype).contiguous() for each in matrices)
        found[modules[name]] = down, up * adapter.strength
    return found
