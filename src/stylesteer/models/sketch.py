"""Recognise a model by all of its weights, in whichever precision it is loaded.

Each tensor is rounded to bfloat16 and summed in 64 ways with random signs. The distance between
two such sketches estimates the distance between the tensors.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.models.adapters import strengths

if TYPE_CHECKING:
    from stylesteer.models.language_model import LanguageModel

_SIDE = 8
_SAMPLED = 64
_AT_ONCE = 1 << 20
# As shares of a tensor's norm: what the order of summing can change, and what rounding twice can.
_SUMMING, _ROUNDING = 1e-5, 1e-2


@dataclass(frozen=True)
class Original:
    """What a layer in int8 keeps, as its `original`, of the weights that it was made from."""

    SIZE: ClassVar[int] = 144  # numbers, which fill whole cache lines

    row: Floats
    diagonal: Floats

    @classmethod
    def of(cls, weights: Tensor) -> Self:
        return cls(np.array(_row(weights), np.float32), _diagonal(weights))

    @classmethod
    def read(cls, numbers: Floats, side: int) -> Self:
        """`side` is the shorter one of the weights."""
        row, rest = np.split(numbers, [2 + _SIDE**2])
        return cls(row, rest[: min(side, _SAMPLED)])

    def numbers(self) -> Floats:
        return np.resize(np.concatenate([self.row, self.diagonal]), self.SIZE)


def sample_weights(model: "LanguageModel") -> Floats:
    """A few of the FFNs' weights: all that a pack with no sketch knows its model by."""

    def sample(layer: Any) -> Floats | None:
        if original := getattr(getattr(layer, "base_layer", layer), "original", None):
            return original.diagonal
        weights = getattr(layer, "weight", None)
        # A quantised layer may hold its weights under another name, or packed in another shape.
        plain = weights is not None and weights.dim() == 2 and weights.is_floating_point()
        return _diagonal(layer.weight) if plain else None

    found = [each for each in map(sample, model.ffn_outputs) if each is not None]
    layers = len(model.ffn_outputs)
    return np.stack(found) if len(found) == layers else np.zeros((layers, 1), np.float32)


@torch.inference_mode()
def sketch(model: "LanguageModel") -> Floats:
    """A row for each tensor: its norm, whether it has been rounded to float16, and its sums."""
    with torch.autocast("cpu", enabled=False):
        return np.array([*_rows(model)], np.float32)


def same_weights(first: Floats, second: Floats) -> bool:
    if first.shape != second.shape:
        return False
    distance = np.sqrt(np.square(first[:, 2:] - second[:, 2:], dtype=np.float64).mean(1))
    # By way of float16, some weights end at a neighbour of the bfloat16 that they round to at once.
    share = np.where(first[:, 1] == second[:, 1], _SUMMING, _ROUNDING)
    return bool((distance <= share * first[:, 0]).all())


def _rows(model: "LanguageModel") -> Iterator[Any]:
    for module in (model.decoder, model.head):
        originals = {
            f"{name}.weight".lstrip("."): each.original
            for name, each in module.named_modules()
            if isinstance(getattr(each, "original", None), Original)
        }
        for name, weights in sorted(module.state_dict().items()):
            if name in originals:
                yield originals[name].row
            elif isinstance(weights, Tensor) and weights.numel():
                yield _row(weights)
    if adapters := strengths(model.network):
        yield _row(torch.tensor(adapters))


def _diagonal(weights: Tensor) -> Floats:
    return weights.detach().diagonal()[:_SAMPLED].float().cpu().numpy()


def _row(tensor: Tensor) -> list[float]:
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
    """By its values, since a checkpoint in float16 may be loaded in float32."""
    sample = matrix[:: max(1, matrix.numel() >> 16)].float()
    return torch.equal(sample, sample.half().float()) and not torch.equal(
        sample, sample.bfloat16().float()
    )


def signs(seed: str, count: int) -> Floats:
    """[count, _SIDE]. From a hash, since packs outlive the generators of NumPy and torch."""
    bits = np.unpackbits(np.frombuffer(hashlib.shake_128(seed.encode()).digest(count), np.uint8))
    return 2 * bits.reshape(count, _SIDE).astype(np.float32) - 1
