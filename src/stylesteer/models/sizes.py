"""How large a model is, before any of its weights are here."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from huggingface_hub.errors import HFValidationError

from stylesteer.base.errors import UserError
from stylesteer.models.families import shape_of
from stylesteer.models.hub import in_cache, read_config, split_revision

_UNKNOWN = 1.0
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", "pytorch_model.bin")


@cache
def billions(name: str) -> float:
    """Billions of parameters, roughly: from its config if that is here, else from its name."""
    try:
        return parameters(read_config(name, download=False), name) / 1e9
    except (UserError, KeyError):
        last = Path(split_revision(name)[0]).name
        named = re.search(r"(?<![\w.])(\d+(?:\.\d+)?)([bm])\b", last, re.IGNORECASE)
        return float(named[1]) / (1 if named[2] in "bB" else 1000) if named else _UNKNOWN


@cache
def width_of(name: str) -> float:
    """The hidden size. Without a config, it assumes a model 128 times as wide as it is deep."""
    try:
        return _width(read_config(name, download=False))
    except (UserError, KeyError):
        return math.cbrt(billions(name) * 1e9 * 128 / 12)


def is_here(name: str) -> bool:
    """Whether its weights seem to be in a folder or in the Hub's cache."""
    with suppress(HFValidationError):
        if any(in_cache(name, file) for file in _WEIGHTS):
            return True
    return Path(name).is_dir()


def parameters(config: Mapping[str, Any], name: str) -> float:
    shape, text = shape_of(config, name), config.get("text_config") or config
    width, heads = _width(config), text.get("num_attention_heads", 1)
    attention = 2 * width * (1 + (text.get("num_key_value_heads") or heads) / heads)
    kind = config["model_type"]
    ffn = shape.ffn_width * (2 if kind in ("gpt2", "gpt_neox") else 3)  # The others have a gate.
    tied = text.get("tie_word_embeddings", kind.startswith(("gpt2", "gemma", "smollm3")))
    return width * (shape.layers * (attention + ffn) + (1 if tied else 2) * text["vocab_size"])


def _width(config: Mapping[str, Any]) -> int:
    text = config.get("text_config") or config
    return text.get("hidden_size") or text["n_embd"]
