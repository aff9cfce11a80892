"""Recognise a model by all of its weights, in whichever precision it is loaded.

Each tensor is rounded to bfloat16 and summed in 64 ways with random signs. The distance between
two such sketches estimates the distance between the tensors.
"""

import hashlib
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.models.adapters import strengths
from stylesteer.models.language_model import LanguageModel

_SIDE = 8
_AT_ONCE = 1 << 20
# As shares of a tensor's norm: what the order of summing can change, and what rounding twice can.
_SUMMING, _ROUNDING = 1e-5, 1e-2


@torch.inference_mode()
def sketch(model: LanguageModel) -> Floats:
    """A row for each tensor: its norm, whether it has been rounded to float16, and its sums."""
    return np.array([_row(each) for each in _tensors(model) if each.numel()], np.float32)


def same_weights(first: Floats, second: Floats) -> bool:
    if first.shape != second.shape:
        return False
    distance = np.sqrt(np.square(first[:, 2:] - second[:, 2:], dtype=np.float64).mean(1))
    # By way of float16, some weights end at a neighbour of the bfloat16 that they round to at once.
    share = np.where(first[:, 1] == second[:, 1], _SUMMING, _ROUNDING)
    return bool((distance <= share * first[:, 0]).all())


def _tensors(model: LanguageModel) -> Iterator[Tensor]:
    for module in (model.decoder, model.head):
        weights = module.state_dict()
        yield from (weights[name] for name in sorted(weights) if isinstance(weights[name], Tensor))
    yield torch.tensor(strengths(model.network))


def _row(tensor: Tensor) -> list[float]:
    matrix = tensor.reshape(len(tensor) if tensor.dim() > 1 else 1, -1)
    height, width = matrix.shape
    right = torch.from_numpy(_signs("columns", width)).to(matrix.device)
    parts = []
    for block in matrix.split(max(1, _AT_ONCE // width)):
        block = block.bfloat16().float()
        parts.append(torch.cat([block.norm(dim=1, keepdim=True), block @ right], 1))
    rows = torch.cat(parts).cpu().double().numpy()
    sums = _signs("rows", height).T @ rows[:, 1:]
    return [float(np.linalg.norm(rows[:, 0])), _was_float16(matrix), *sums.ravel()]


def _was_float16(matrix: Tensor) -> bool:
    """By its values, since a checkpoint in float16 may be loaded in float32."""
    sample = matrix[:: max(1, matrix.numel() >> 16)].float()
    return torch.equal(sample, sample.half().float()) and not torch.equal(
        sample, sample.bfloat16().float()
    )


def _signs(seed: str, count: int) -> Floats:
    """[count, _SIDE]. From a hash, since packs outlive the generators of NumPy and torch."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(seed.encode()).digest(count), np.uint8))
    return 2 * bits.reshape(count, _SIDE).astype(np.float32) - 1
