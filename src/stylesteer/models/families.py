"""Where each supported model family keeps its parts, and a model's size from its config."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from stylesteer.base.errors import UserError


@dataclass(frozen=True)
class Family:
    """Module paths: `blocks` and `norm` within the decoder, the others within a block."""

    blocks: str = "layers"
    activation: str = "mlp.act_fn"
    ffn_output: str = "mlp.down_proj"
    norm: str = "norm"
    norm_before_ffn: bool = True
    loader: str = "AutoModelForCausalLM"  # the class of transformers that opens its checkpoints


_LLAMA = Family()
_OLMO = Family(norm_before_ffn=False)
FAMILIES = {
    "llama": _LLAMA,
    "mistral": _LLAMA,
    "ministral": _LLAMA,
    "ministral3": _LLAMA,
    "mistral3": replace(_LLAMA, loader="AutoModelForImageTextToText"),  # Ministral 3, as published
    "smollm3": _LLAMA,
    "granite": _LLAMA,
    "olmo2": _OLMO,
    "olmo3": _OLMO,
    "qwen2": _LLAMA,
    "qwen3": _LLAMA,
    "gemma2": _LLAMA,
    "gemma3": _LLAMA,
    "gemma3_text": _LLAMA,
    "phi3": replace(_LLAMA, activation="mlp.activation_fn"),
    "gpt2": Family("h", "mlp.act", "mlp.c_proj", "ln_f"),
    "gpt_neox": Family("layers", "mlp.act", "mlp.dense_4h_to_h", "final_layer_norm"),
}
_EXPERT_COUNTS = ("num_local_experts", "num_experts", "n_routed_experts")


@dataclass(frozen=True)
class Shape:
    layers: int
    ffn_width: int

    @property
    def neurons(self) -> int:
        return self.layers * self.ffn_width


def family_of(config: Mapping[str, Any], name: str) -> Family:
    kind, text = config.get("model_type"), config.get("text_config") or config
    if kind in FAMILIES:
        # A model that also reads images may have a text model of any family inside.
        family, kind = FAMILIES[kind], text.get("model_type", kind)
        if kind in FAMILIES:
            return family
    if any(text.get(key) for key in _EXPERT_COUNTS):
        cause = f"is a mixture-of-experts model ({kind}), whose neurons differ from token to token"
    else:
        cause = f"has the unsupported architecture '{kind}'"
    raise UserError(f"{name} {cause}. Use a model of one of these types: {', '.join(FAMILIES)}.")


def shape_of(config: Mapping[str, Any], name: str) -> Shape:
    family_of(config, name)
    text = config.get("text_config") or config
    try:
        if config["model_type"] == "gpt2":
            return Shape(text["n_layer"], text.get("n_inner") or 4 * text["n_embd"])
        return Shape(text["num_hidden_layers"], text["intermediate_size"])
    except KeyError as error:
        raise UserError(f"The config.json of {name} lacks {error}. Add that key.") from None
