"""Recognise a model by a sketch of each of its tensors, in whichever precision it is loaded."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.arrays import Floats
from stylesteer.models.adapters import strengths
from stylesteer.models.language_model import LanguageModel
from stylesteer.models.tensor_sketch import Original, diagonal_sample, sketch_row

# Tolerances, as shares of a tensor's norm: for the order of summing, and for rounding twice.
_SUMMING, _ROUNDING = 1e-5, 1e-2


def sample_weights(model: LanguageModel) -> Floats:
    """A few of the FFNs' weights. Older packs have no sketch, and know their model by these."""

    def sample(layer: Any) -> Floats | None:
        if original := getattr(getattr(layer, "base_layer", layer), "original", None):
            return original.diagonal
        weights = getattr(layer, "weight", None)
        # A quantised layer may hold its weights under another name, or packed in another shape.
        plain = weights is not None and weights.dim() == 2 and weights.is_floating_point()
        return diagonal_sample(layer.weight) if plain else None

    found = [each for each in map(sample, model.ffn_outputs) if each is not None]
    layers = len(model.ffn_outputs)
    return np.stack(found) if len(found) == layers else np.zeros((layers, 1), np.float32)


@torch.inference_mode()
def sketch(model: LanguageModel) -> Floats:
    """A row for each tensor: its norm, whether it has been rounded to float16, and its sums."""
    with torch.autocast("cpu", enabled=False):
        return np.array([*_rows(model)], np.float32)


def same_weights(first: Floats, second: Floats) -> bool:
    if first.shape != second.shape:
        return False
    distance = np.sqrt(np.square(first[:, 2:] - second[:, 2:], dtype=np.float64).mean(1))
    # Rounding to float16 and then to bfloat16 can differ from rounding straight to bfloat16.
    share = np.where(first[:, 1] == second[:, 1], _SUMMING, _ROUNDING)
    return bool((distance <= share * first[:, 0]).all())


def _rows(model: LanguageModel) -> Iterator[Any]:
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
                yield sketch_row(weights)
    if adapters := strengths(model.network):
        yield sketch_row(torch.tensor(adapters))
