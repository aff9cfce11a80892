"""How much work to give the hardware at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from stylesteer.base.batches import job_cache_bytes
from stylesteer.engine.request import Request
from stylesteer.engine.rule import Needs
from stylesteer.models.language_model import LanguageModel

_PREFIXES = 64
_FREE_TOKENS = 16
_CACHE_BYTES = 3 << 30
# The rest of a GPU's free memory is for activations and logits.
_GPU_CACHE_SHARE = 0.7


@dataclass(frozen=True)
class Limits:
    """What a back end can take of some requests."""

    rows: int  # beyond which it is no faster
    capacity: int  # the tokens that it keeps room for in each row
    token_bytes: int  # of one token's keys and values, in one layer
    row_bytes: int = 0  # what else a row takes
    cache_bytes: int = _CACHE_BYTES
    drafts: bool = False
    one_pass: bool = False  # whether new prompts share the pass of the rows' new tokens


@dataclass(frozen=True)
class Sizes:
    rows: int  # in flight
    capacity: int  # a row's tokens after its prefix
    prefixes: int  # in flight
    prefix_capacity: int
    tokens: int  # in one pass over prompts
    logit_rows: int  # in one product with the head
    free_tokens: int  # that a pass takes in about the time of one; 0 where nothing is drafted
    one_pass: bool = False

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


def most_rows(model: LanguageModel) -> int:
    return 4096 if model.device.type == "cuda" else 160


def key_width(model: LanguageModel) -> int:
    """How many numbers a token's keys have in one layer. Its values have as many."""
    config = model.config
    heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
    size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    return heads * size


def choose_sizes(
    model: LanguageModel,
    requests: Sequence[Request],
    needs: Needs,
    limits: Limits,
    batch_size: int | None,
    fixed: bool = False,
) -> Sizes:
    """With `fixed`, they do not depend on how much memory is free."""
    prefix_capacity = max(request.shared for request in requests)
    prefixes = min(_PREFIXES, len({request.prefix for request in requests}))
    on_gpu = model.device.type == "cuda"
    if batch_size is None:
        room = limits.cache_bytes
        if on_gpu:
            room = _fixed_bytes(model) if fixed else _free_bytes(model, limits)
        token = limits.token_bytes * model.shape.layers
        room = room // (1 + needs.unmasked) - prefixes * prefix_capacity * token
        batch_size = max(1, min(limits.rows, room // (limits.capacity * token + limits.row_bytes)))
    rows = min(batch_size, len(requests))
    # On a CPU, the C library reuses the memory of under 32 MB of logits instead of mapping pages.
    tokens, logit_rows = pass_tokens(model), most_rows(model)
    if fixed and on_gpu:  # Nothing will halve these, so a smaller batch must shrink them too.
        tokens, logit_rows = min(tokens, 32 * batch_size), min(512, 8 * batch_size)
    free = _FREE_TOKENS if needs.drafts and limits.drafts else 0
    shared = min(rows, prefixes), prefix_capacity
    return Sizes(rows, limits.capacity, *shared, tokens, logit_rows, free, limits.one_pass)


def _fixed_bytes(model: LanguageModel) -> int:
    return job_cache_bytes(sum(each.nbytes for each in model.network.parameters()))


def _free_bytes(model: LanguageModel, limits: Limits) -> int:
    """For the cache of all the layers, going by the device that has the least room for its own."""

    def room(device: torch.device) -> int:
        if device.type != "cuda":
            return limits.cache_bytes
        idle = torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
        return int((torch.cuda.mem_get_info(device)[0] + idle) * _GPU_CACHE_SHARE)

    return model.shape.layers * min(room(e) // count for e, count in Counter(model.devices).items())
