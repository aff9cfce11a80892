"""What the `torch` back end gives the loop."""

from collections.abc import Sequence

import torch
from torch import nn

from stylesteer.engine.adapters import Factors
from stylesteer.engine.backend import Backend, Flight
from stylesteer.engine.backends.torch.cache import Cache
from stylesteer.engine.backends.torch.flight import TorchFlight
from stylesteer.engine.backends.torch.forwards import Forwards, with_adapter
from stylesteer.engine.interventions import Lora
from stylesteer.engine.request import Request
from stylesteer.engine.rule import Needs
from stylesteer.engine.sizing import Limits, Sizes, key_width, most_rows


class TorchBackend(Backend):
    name = "torch"

    def limits(self, requests: Sequence[Request], needs: Needs) -> Limits:
        model = self.model
        return Limits(
            most_rows(model),
            max(len(each.own) + each.max_new_tokens for each in requests) + needs.lookahead,
            2 * key_width(model) * model.dtype.itemsize,
            # In 16 bits a longer pass rounds differently, and drafting would change outputs.
            drafts=model.dtype == torch.float32,
        )

    def flight(
        self,
        requests: Sequence[Request],
        sizes: Sizes,
        taps: Sequence[nn.Module] = (),
        adapter: Lora | None = None,
    ) -> Flight:
        shared = sizes.prefix_capacity, sizes.prefixes
        return TorchFlight(self, sizes.rows, sizes.capacity, *shared, taps, adapter)

    def cache(self, slots: int, capacity: int) -> Cache:
        return Cache(slots, capacity)

    def forwards(self, taps: Sequence[nn.Module], adapter: Factors) -> Forwards:
        """What stands in for some of the model's modules during a pass."""
        return with_adapter({}, adapter)
