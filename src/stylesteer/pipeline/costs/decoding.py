"""What new tokens cost. Each step reads the weights once, and each row's keys and values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from stylesteer.base.batches import job_cache_bytes
from stylesteer.base.errors import UserError
from stylesteer.models.families import shape_of
from stylesteer.models.hub import read_config
from stylesteer.models.sizes import billions, width_of
from stylesteer.pipeline.config import Config
from stylesteer.pipeline.costs.work import Work, holding, reading

_USUAL_KEY_WIDTH = 1024  # Llama 3's, at every size


@dataclass(frozen=True)
class Outputs:
    count: float
    prompt: float  # tokens
    usual: float  # new tokens
    cap: float  # the most new tokens
    run_on: float  # the share that reach the cap
    billions: float  # the parameters that a new token passes

    @property
    def new(self) -> float:
        return self.run_on * self.cap + (1 - self.run_on) * self.usual


def decoding(config: Config, model: str, together: Sequence[Outputs]) -> Work:
    """Of outputs that can share a batch."""
    wide = 2 if config.generation.dtype == "float32" else 1
    token_mb, cap = cache_mb(model), max(each.cap for each in together)
    weights_mb, rows = holding(billions(model)).weights_mb, config.jobs.batch_size
    if rows == "auto":
        longest = max(each.prompt + each.cap for each in together)
        room_mb = job_cache_bytes(int(1e6 * wide * weights_mb)) / 1e6
        rows = max(1, int(room_mb / (wide * token_mb * longest)))
    tokens = sum(each.count * each.new for each in together)
    context = sum(each.count * each.new * (each.prompt + each.new / 2) for each in together)
    work = sum((reading(each.billions, each.count * each.new) for each in together), Work())
    # Finished rows are replaced until the queue is empty, and then the longest ends alone.
    usual, run_on = together[0].usual, min(1, sum(each.count * each.run_on for each in together))
    return replace(
        work,
        decoding_flops=work.flops,
        decoding_mb=tokens / rows * weights_mb + context * token_mb,
        last_mb=(usual + run_on * (cap - usual)) * weights_mb,
    )


@cache
def cache_mb(model: str) -> float:
    """One token's keys and values, in 16 bits."""
    width = width_of(model)
    try:
        config = read_config(model, download=False)
        layers: float = shape_of(config, model).layers
    except (UserError, KeyError):
        return 4 * width / 128 * min(width, _USUAL_KEY_WIDTH) / 1e6  # as deep as `width_of` has it
    text = config.get("text_config") or config
    heads = text.get("num_attention_heads", 1)
    key = (text.get("num_key_value_heads") or heads) * (text.get("head_dim") or width / heads)
    return 4 * layers * key / 1e6
