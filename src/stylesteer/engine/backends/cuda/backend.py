"""What the `cuda` back end gives the loop."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from stylesteer.engine.backend import Backend, Flight
from stylesteer.engine.backends.cuda.choosing import logits_of
from stylesteer.engine.backends.cuda.flight import CudaFlight, body_capacity
from stylesteer.engine.backends.cuda.kernels.product import Product
from stylesteer.engine.interventions import Lora
from stylesteer.engine.request import Request
from stylesteer.engine.rule import Needs
from stylesteer.engine.sizing import Limits, Sizes, key_width, most_rows

_FEW_VECTORS = 64


class CudaBackend(Backend):
    name = "cuda"

    def limits(self, requests: Sequence[Request], needs: Needs) -> Limits:
        model, itemsize = self.model, self.model.dtype.itemsize
        output = max(1, *(each.max_new_tokens for each in requests)) + needs.lookahead
        # Where sentences have vectors of their own, each row may need a line of that table.
        many = len({each.vector for each in requests}) > _FEW_VECTORS
        return Limits(
            most_rows(model),
            body_capacity(requests) + output,
            2 * key_width(model) * itemsize,
            row_bytes=many * model.shape.neurons * itemsize,
            one_pass=True,
        )

    def flight(
        self,
        requests: Sequence[Request],
        sizes: Sizes,
        taps: Sequence[nn.Module] = (),
        adapter: Lora | None = None,
    ) -> Flight:
        with torch.inference_mode():
            return CudaFlight(self.model, requests, sizes, taps, adapter)

    def head(self, hidden: Tensor) -> Tensor:
        weight = self.model.head.weight
        if hidden.shape[-1] != weight.shape[1]:
            raise ValueError(f"the head takes {weight.shape[1]} numbers, not {hidden.shape[-1]}")
        with torch.cuda.device_of(weight):
            return logits_of(Product([self.model.head]), hidden.to(weight)[None])[0]
