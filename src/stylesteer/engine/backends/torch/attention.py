"""Attention over packed tokens, plugged into transformers' own model code.

The model sees one long row of real tokens, so none of its matrix products meets padding.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import Tensor
from transformers import AttentionInterface

from stylesteer.engine.backends.torch.cache import Packing, Scoring
from stylesteer.models.language_model import LanguageModel

_NAME = "stylesteer"


def attention(
    module: Any,
    query: Tensor,  # [1, heads, tokens, head size]
    key: Tensor,
    value: Tensor,
    attention_mask: None = None,
    *,
    packing: Packing,
    scaling: float,
    sliding_window: int | None = None,
    softcap: float | None = None,
    **unused: Any,
) -> tuple[Tensor, None]:
    scoring = Scoring(scaling, sliding_window, softcap)
    return packing.cache.attend(module.layer_idx, [query, key, value], packing, scoring), None


AttentionInterface.register(_NAME, attention)


@contextmanager
def packed_attention(model: LanguageModel) -> Iterator[None]:
    config = model.decoder.config
    before = config._attn_implementation
    config._attn_implementation = _NAME
    try:
        yield
    finally:
        config._attn_implementation = before
