"""Linear layers that compute in 8-bit integers.

Each row of the weights, and each token's input, has a scale of its own. A few channels of a
transformer are far larger than the rest, and would leave the others no bits. Two steps even them
out. Both leave the product as it was, and neither needs calibration text:

1. Where a column of the weights is large, it is divided, and the input's channel multiplied, by
   the square root of its size (as in SmoothQuant, Xiao et al. 2023, but by the weights alone).
2. Both sides are multiplied by the same Hadamard matrix, which spreads each channel over a block
   of up to 512 (as in QuaRot, Ashkboos et al. 2024).
"""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from stylesteer.models import kernels
from stylesteer.models.tensor_sketch import signs

PANEL = 64  # outputs whose weights lie together; inputs are padded to a multiple of it too
_LARGEST_BLOCK = 512


class Int8Linear(nn.Module):
    weight: Tensor  # [panels, inputs / 4, PANEL, 4], as the CPU's instructions read them
    scales: Tensor  # [padded outputs]
    totals: Tensor  # of each output's weights
    factors: Tensor  # of the inputs' channels

    def __init__(
        self, shape: tuple[int, int], packed: list[Tensor], bias: nn.Parameter | None
    ) -> None:
        """`packed` is what `pack` gave for weights of this shape."""
        super().__init__()
        (self.out_features, self.in_features), self.bias = shape, bias
        self.register_buffer("weight", packed[0])
        # Plain attributes are quicker to reach than buffers, and these never leave the CPU.
        self.scales, self.totals, self.factors = packed[1:]
        self._block = _block(self.in_features)

    def forward(self, inputs: Tensor) -> Tensor:
        (*shape, width), weight = inputs.shape, self.weight
        if width != self.in_features or not (inputs.is_cpu and weight.is_cpu):
            raise ValueError(f"an int8 layer takes {self.in_features} inputs, on the CPU")
        if inputs.dtype != torch.float32 or not inputs.is_contiguous():
            inputs = inputs.float().contiguous()
        out = torch.empty((*shape, self.out_features), dtype=torch.float32)
        if not kernels.available():
            return self._in_torch(inputs.view(-1, width)).view_as(out)
        given = inputs, math.prod(shape), width, self._block, self.factors
        own = weight, self.totals, self.scales, self.bias, self.out_features
        if not kernels.run("product", *given, *own, out):
            raise torch.OutOfMemoryError
        return out

    def _in_torch(self, rows: Tensor) -> Tensor:
        whole, scales = quantise(rows, self.factors)
        parts = (each.transpose(1, 2).reshape(-1, whole.shape[1]) for each in self.weight.split(16))
        sums = torch.cat([whole.float() @ part.float().T for part in parts], 1)
        out = (sums * self.scales * scales[:, None])[:, : self.out_features]
        return (out if self.bias is None else out + self.bias).contiguous()


def pack(weights: Tensor, balanced: bool = True) -> list[Tensor]:
    """Of [outputs, inputs]. The first step is taken only if `balanced`."""
    sizes = sum(each.float().square().sum(0) for each in weights.split(1024)) ** 0.5
    sizes = torch.as_tensor(sizes if balanced else torch.ones(weights.shape[1]).float())
    balance = (sizes / sizes.mean().clamp_min(1e-30)).clamp_min(0.01).sqrt()
    # Without random signs, the rotation would gather a constant input in one channel.
    factors = pad(balance, (0, -len(balance) % PANEL), value=1)
    factors *= torch.from_numpy(signs("rotation", len(factors))[:, 0])
    parts = [
        quantise(pad(each.float(), (0, 0, 0, -len(each) % PANEL)), 1 / factors)
        for each in weights.split(1024)
    ]
    depth = padded(weights.shape[1])
    return [
        torch.cat([whole.view(-1, PANEL, depth // 4, 4).transpose(1, 2) for whole, _ in parts]),
        # The Hadamard matrix has entries of ±1, and so multiplies the product by its size.
        torch.cat([scales for _, scales in parts]) / _block(depth),
        torch.cat([whole.sum(1, dtype=torch.int32) for whole, _ in parts]),
        factors,
    ]


def quantise(rows: Tensor, factors: Tensor) -> tuple[Tensor, Tensor]:
    """The rotated rows as whole numbers from -127 to 127, and the scale of each."""
    (count, width), block = rows.shape, _block(rows.shape[1])
    if kernels.available():
        whole = torch.empty(count, padded(width), dtype=torch.int8)
        scales = torch.empty(count, dtype=torch.float32)
        kernels.run("quantise", rows.contiguous(), count, width, block, factors, whole, scales)
        return whole, scales
    rotated = pad(rows, (0, -width % PANEL)) * factors
    for power in range(block.bit_length() - 1):
        first, second = rotated.view(count, -1, 2, 1 << power).unbind(2)
        rotated = torch.stack([first + second, first - second], 2).flatten(1)
    peaks = rotated.abs().amax(1, keepdim=True)
    steps = peaks.new_tensor(127) / peaks.clamp_min(1e-30)
    return (rotated * steps).round().to(torch.int8), peaks[:, 0] / 127


def padded(count: int) -> int:
    return count + -count % PANEL


def _block(width: int) -> int:
    """The largest power of two that divides the padded width."""
    return min(padded(width) & -padded(width), _LARGEST_BLOCK)
