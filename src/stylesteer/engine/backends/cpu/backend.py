"""What the `cpu` back end does differently from `torch`."""

from collections.abc import Sequence
from dataclasses import replace

from torch import Tensor, nn

from stylesteer.engine.adapters import Factors
from stylesteer.engine.backends.cpu.cache import KernelCache
from stylesteer.engine.backends.cpu.layers import fast_forwards, is_plain_linear, linear
from stylesteer.engine.backends.torch.backend import TorchBackend
from stylesteer.engine.backends.torch.cache import Cache
from stylesteer.engine.backends.torch.forwards import Forwards
from stylesteer.engine.request import Request
from stylesteer.engine.rule import Needs
from stylesteer.engine.sizing import Limits
from stylesteer.models import kernels

_INT8_ROWS = 64  # Its products are at full speed by then, and the cache stays small.
_INT8_CACHE_BYTES = 3 << 28  # It is chosen to save memory, too.


class CpuBackend(TorchBackend):
    name = "cpu"

    def limits(self, requests: Sequence[Request], needs: Needs) -> Limits:
        limits = super().limits(requests, needs)
        if not self.model.is_int8:
            return limits
        token = limits.token_bytes // (2 if kernels.available() else 1)
        return replace(limits, rows=_INT8_ROWS, token_bytes=token, cache_bytes=_INT8_CACHE_BYTES)

    def cache(self, slots: int, capacity: int) -> Cache:
        return KernelCache(slots, capacity, half=self.model.is_int8)

    def forwards(self, taps: Sequence[nn.Module], adapter: Factors) -> Forwards:
        return fast_forwards(self.model.decoder, taps, adapter)

    def head(self, hidden: Tensor) -> Tensor:
        head = self.model.head
        return linear(head, hidden) if is_plain_linear(head) else head(hidden)
