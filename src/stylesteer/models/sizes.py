"""How large a model is, before any of its weights are here."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.models.families import shape_of
from stylesteer.models.hub import read_config

_UNKNOWN = 1.0


@cache
def billions(name: str) -> float:
    """Of parameters, roughly: by its config if that is at hand, else by a size in its name."""
    try:
        return parameters(read_config(name, download=False), name) / 1e9
    except (UserError, KeyError):
        named = re.search(r"(?<![\w.])(\d+(?:\.\d+)?)([bm])\b", Path(name).name, re.IGNORECASE)
        return float(named[1]) / (1 if named[2] in "bB" else 1000) if named else _UNKNOWN


def parameters(config: Mapping[str, Any], name: str) -> float:
    """A little too many where the FFN has no gate or the embeddings are tied."""
    shape, text = shape_of(config, name), config.get("text_config") or config
    width = text.get("hidden_size") or text["n_embd"]
    heads = text.get("num_attention_heads", 1)
    attention = 2 * width * (1 + (text.get("num_key_value_heads") or heads) / heads)
    return width * (shape.layers * (attention + 3 * shape.ffn_width) + 2 * text["vocab_size"])
