"""How much work to give the hardware at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from stylesteer.engine.request import Request
from stylesteer.engine.rule import Needs
from stylesteer.models import kernels
from stylesteer.models.language_model import LanguageModel

_PREFIXES = 64
_FREE_TOKENS = 16
_CPU_ROWS = 160
_INT8_ROWS = 64  # Its products are at full speed by then, and the cache stays small.
_CPU_CACHE_BYTES = 3 << 30
_INT8_CACHE_BYTES = 3 << 28  # It is chosen to save memory, too.
# The rest of a GPU's free memory is for activations and logits.
_GPU_CACHE_SHARE = 0.7


@dataclass(frozen=True)
class Sizes:
    rows: int  # in flight
    capacity: int  # a row's tokens after its prefix
    prefixes: int  # in flight
    prefix_capacity: int
    tokens: int  # in one pass over prompts
    logit_rows: int  # in one product with the head
    free_tokens: int  # that a pass takes in about the time of one; 0 where nothing is drafted

    def halved(self) -> "Sizes":
        rows = max(1, self.rows // 2)
        return replace(
            self,
            rows=rows,
            prefixes=min(rows, self.prefixes),
            tokens=max(1, self.tokens // 2),
            logit_rows=max(1, self.logit_rows // 2),
        )


def pass_tokens(model: LanguageModel) -> int:
    """Enough tokens for fast matrix products; on a CPU, few enough to stay in its caches."""
    return 8192 if model.device.type == "cuda" else 384


def choose_sizes(
    model: LanguageModel, requests: Sequence[Request], needs: Needs, batch_size: int | None
) -> Sizes:
    capacity = max(len(each.own) + each.max_new_tokens for each in requests) + needs.lookahead
    prefix_capacity = max(request.shared for request in requests)
    prefixes = min(_PREFIXES, len({request.prefix for request in requests}))
    on_gpu = model.device.type == "cuda"
    if batch_size is None:
        room = cache_tokens(model) // (1 + needs.unmasked) - prefixes * prefix_capacity
        most = 4096 if on_gpu else _INT8_ROWS if model.is_int8 else _CPU_ROWS
        batch_size = max(1, min(most, room // capacity))
    rows = min(batch_size, len(requests))
    # Under 32 MB of logits, the C library reuses memory instead of mapping fresh pages.
    logit_rows = 4096 if on_gpu else 160
    # In 16 bits a longer pass rounds differently, and drafting would change outputs.
    free = _FREE_TOKENS if needs.drafts and model.dtype == torch.float32 else 0
    return Sizes(
        rows, capacity, min(rows, prefixes), prefix_capacity, pass_tokens(model), logit_rows, free
    )


def cache_tokens(model: LanguageModel) -> int:
    """How many tokens' keys and values fit on the device that has the least room."""
    config = model.config
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    if model.is_int8:
        itemsize = 2 if kernels.available() else 4
        return _INT8_CACHE_BYTES // (2 * heads * size * itemsize * model.shape.layers)
    layer_bytes = 2 * heads * size * model.dtype.itemsize
    layers = Counter(model.devices)
    return min(_room(device) // (count * layer_bytes) for device, count in layers.items())


def _room(device: torch.device) -> int:
    if device.type != "cuda":
        return _CPU_CACHE_BYTES
    idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    return int((torch.cuda.mem_get_info(device)[0] + idle) * _GPU_CACHE_SHARE)
