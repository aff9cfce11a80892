"""A few numbers that identify a tensor, in whichever precision it is loaded.

The tensor is rounded to bfloat16 and summed in 64 ways with random signs. The distance between
two such sketches estimates the distance between the tensors.
"""

import hashlib
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.arrays import Floats

_SIDE = 8
_SAMPLED = 64
_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Original:
    """What a layer in int8 keeps, as its `original`, of the weights that it was made from."""

    SIZE: ClassVar[int] = 144  # numbers, which fill whole cache lines

    row: Floats
    diagonal: Floats

    @classmethod
    def of(cls, weights: Tensor) -> Self:
        return cls(np.array(sketch_row(weights), np.float32), diagonal_sample(weights))

    @classmethod
    def read(cls, numbers: Floats, side: int) -> Self:
        """`side` is the shorter one of the weights."""
        row, rest = np.split(numbers, [2 + _SIDE**2])
        return cls(row, rest[: min(side, _SAMPLED)])

    def numbers(self) -> Floats:
        return np.resize(np.concatenate([self.row, self.diagonal]), self.SIZE)


def diagonal_sample(weights: Tensor) -> Floats:
    return weights.detach().diagonal()[:_SAMPLED].float().cpu().numpy()


def sketch_row(tensor: Tensor) -> list[float]:
    matrix = tensor.reshape(len(tensor) if tensor.dim() > 1 else 1, -1)
    height, width = matrix.shape
    right = torch.from_numpy(signs("columns", width)).to(matrix.device)
    parts = []
    for block in matrix.split(max(1, _AT_ONCE // width)):
        block = block.bfloat16().float()
        parts.append(torch.cat([block.norm(dim=1, keepdim=True), block @ right], 1))
    rows = torch.cat(parts).cpu().double().numpy()
    sums = signs("rows", height).T @ rows[:, 1:]
    return [float(np.linalg.norm(rows[:, 0])), _was_float16(matrix), *sums.ravel()]


def _was_float16(matrix: Tensor) -> bool:
    """Judged by its values, since a checkpoint in float16 may be loaded in float32."""
    sample = matrix[:: max(1, matrix.numel() >> 16)].float()
    return torch.equal(sample, sample.half().float()) and not torch.equal(
        sample, sample.bfloat16().float()
    )


def signs(seed: str, count: int) -> Floats:
    """[count, _SIDE]. From a hash, since NumPy's and torch's generators may change."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(seed.encode()).digest(count), np.uint8))
    return 2 * bits.reshape(count, _SIDE).astype(np.float32) - 1
