"""What the kernels compute. Anything else is left to the `torch` back end."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from stylesteer.engine.interventions import Lora
from stylesteer.models.language_model import LanguageModel

FAMILIES = (
    *("llama", "mistral", "ministral", "ministral3", "smollm3"),
    *("granite", "qwen2", "qwen3", "phi3"),
)
_MOST_RANK = 32  # An adapter's first product shares the registers of its layer's.
_LARGEST_HEAD = 256


def projections(block: Any) -> list[list[nn.Linear]]:
    """The layers of each of a block's four products. Phi-3 has joined them already."""
    names = (
        ("self_attn", "qkv q k v"),
        ("self_attn", "o"),
        ("mlp", "gate_up gate up"),
        ("mlp", "down"),
    )
    found = ([getattr(getattr(block, a), f"{e}_proj", None) for e in b.split()] for a, b in names)
    return [[each for each in layers if each is not None] for layers in found]


def uncovered(
    model: LanguageModel, taps: Sequence[nn.Module] = (), adapter: Lora | None = None
) -> str | None:
    """Why the kernels cannot do this work, if they cannot."""
    if model.config.model_type not in FAMILIES or model.embed:
        return f"the family {model.config.model_type}"
    modules = [*model.decoder.modules(), model.head]
    weights = [each for module in modules for each in module.parameters(False)]
    if len({each.device for each in weights}) > 1:
        return "a model that is split over devices"
    layers = {each for block in model.blocks for layers in projections(block) for each in layers}
    plain = all(type(each) is nn.Linear for each in (*layers, model.head))
    if not plain or not all(type(e) is nn.Parameter and e.is_contiguous() for e in weights):
        return "quantised layers, or an adapter that came with the model"
    if model.dtype == torch.float64 or any(each.dtype != model.dtype for each in weights):
        return "float64, or several number formats at once"
    if getattr(model.config, "final_logit_softcapping", None):
        return "capped logits"
    if any(map(_is_changed, modules)):
        return "modules that are hooked, patched or replaced"
    size, activation = model.decoder.layers[0].self_attn.head_dim, type(model.activations[0])
    if activation.__name__ not in ("SiLU", "SiLUActivation"):
        return f"the activation {activation.__name__}"
    if 2 * len(model.decoder.rotary_emb.inv_freq) != size or size > _LARGEST_HEAD:
        return f"heads that are rotated in part, or are larger than {_LARGEST_HEAD}"
    if set(taps) - {each for block in model.blocks for each in (block, block.mlp)}:
        return "a rule that reads other states than a block's input or its FFN's"
    if adapter:
        named = dict(model.network.named_modules())
        for name, (down, _) in adapter.matrices.items():
            if named.get(name) not in layers or len(down) > _MOST_RANK:
                return f"an adapter outside the blocks, or of a rank above {_MOST_RANK}"
    return None


def _is_changed(module: nn.Module) -> bool:
    # transformers leaves idle hooks behind, once it has been asked for hidden states.
    hooks = *module._forward_hooks.values(), *module._forward_pre_hooks.values()
    homes = (getattr(each, "__module__", None) or "" for each in (type(module), *hooks))
    known = all(each.startswith(("torch.nn.", "transformers.")) for each in homes)
    return not known or "forward" in vars(module)
