"""Fold adapters and a mask into a model's weights."""

from typing import Any

import torch
from peft.tuners.tuners_utils import BaseTunerLayer
from peft.utils.other import AuxiliaryTrainingWrapper
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from stylesteer.base.errors import UserError
from stylesteer.engine.adapters import factors_of
from stylesteer.engine.interventions import Lora, Mask
from stylesteer.models.language_model import LanguageModel

_WRAPPERS = (BaseTunerLayer, AuxiliaryTrainingWrapper)


@torch.no_grad()
def folded(model: LanguageModel, mask: Mask | None, adapter: Lora | None) -> LanguageModel:
    """The weights of `model` are changed in place."""
    network, was_tied = model.network, model.tied
    # Each of two tied layers may have an adapter of its own.
    head = getattr(model.head, "base_layer", model.head)
    if was_tied and not isinstance(head, _WRAPPERS):
        head.weight = nn.Parameter(head.weight.clone())
    _merge_peft(network, model.name)
    model = LanguageModel(network, model.tokenizer, model.name)
    for layer, (down, up) in factors_of(model, adapter).items():
        _matrix(layer).add_((down @ up).T.to(_matrix(layer).device))
    # After the adapter, which reads the scaled activations too.
    for layer, gains in zip(model.ffn_outputs, mask.gains if mask else (), strict=False):
        _matrix(layer).mul_(torch.from_numpy(gains).to(_matrix(layer).device))
    embeddings = network.get_input_embeddings().weight
    tied = was_tied and torch.equal(model.head.weight, embeddings.to(model.head.weight.device))
    if tied:
        model.head.weight = embeddings
    network.config.tie_word_embeddings = model.config.tie_word_embeddings = tied
    return model


def _matrix(layer: Any) -> Tensor:
    """[outputs, inputs]. GPT-2 stores its matrices transposed."""
    return layer.weight.T if isinstance(layer, Conv1D) else layer.weight


def _merge_peft(parent: Any, name: str) -> None:
    """Leave plain layers in the place of those that PEFT wrapped."""
    vars(parent).pop("peft_config", None)
    vars(parent).pop("_hf_peft_config_loaded", None)
    for key, child in [*parent.named_children()]:
        if not isinstance(child, _WRAPPERS):
            _merge_peft(child, name)
            continue
        try:
            if hasattr(child, "unload_and_optionally_merge_module"):
                child = child.unload_and_optionally_merge_module(
                    merge=not child.disable_adapters, safe_merge=True, adapter_names=None
                )
            else:
                if not (child.disable_adapters or child.merged):
                    child.merge(safe_merge=True)
                child = child.get_base_layer()
        except (NotImplementedError, RuntimeError, ValueError) as error:
            raise UserError(f"PEFT cannot merge the adapter of {name}: {error}") from None
        setattr(parent, key, child)
