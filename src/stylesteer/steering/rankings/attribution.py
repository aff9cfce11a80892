"""The neurons that help the model to copy one style and not another, by a gradient.

It uses only what `stylesteer.plugins` has, so a copy under other names works as a plug-in.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from stylesteer.base.registry import register
from stylesteer.steering.artefact import Artefact, TrainingData
from stylesteer.steering.ranking import Grid, Ranking, top

# It names no style, so one pass over each style serves every direction.
INSTRUCTION = (
    "Please transfer the following sentence into another style and maintain the meaning of the "
    "sentence."
)
# Of each style. A batch is measured in characters, so long sentences take no more time or memory.
_BATCHES, _CHARACTERS = 8, 600


@dataclass(frozen=True)
class Effects(Artefact):
    """The gradient of the log-probability of copying a style's sentences, with respect to a gain
    on each neuron. Both are [layers, FFN width]."""

    name = "attribution"
    gradients = True

    mean: np.ndarray  # over batches
    variance: np.ndarray  # of that mean

    @classmethod
    def fit(cls, data: TrainingData) -> Sequence["Effects"]:
        effects = []
        for texts in data.texts:
            found = np.stack([_gradient(data, e) for e in islice(_batches(texts), _BATCHES)])
            effects.append(cls(found.mean(0), found.var(0) / max(1, len(found) - 1)))
        return effects


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in (each[:_CHARACTERS] for each in texts):
        if sum(map(len, batch)) + len(text) > _CHARACTERS:
            yield batch
            batch = []
        batch.append(text)
    yield batch


def _gradient(data: TrainingData, texts: Sequence[str]) -> np.ndarray:
    import torch

    def multiply(gain: torch.Tensor, module: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        return inputs[0] * gain.to(inputs[0])

    model = data.models.language
    gains = [torch.ones(model.shape.ffn_width, requires_grad=True) for _ in model.ffn_outputs]
    with ExitStack() as hooks:
        for layer, gain in zip(model.ffn_outputs, gains, strict=True):
            hooks.enter_context(layer.register_forward_pre_hook(partial(multiply, gain)))
        loss = data.answer_loss(INSTRUCTION, texts, texts)
        return torch.stack(torch.autograd.grad(-loss, gains)).numpy()


@register("attribution")
class Attribution(Ranking):
    needs = (Effects,)
    grid = Grid(k=[30, 100, 300, 1000], scale=[0.5, 0.7, 0.85])

    def select(self, style: Effects, other: Effects, k: int) -> np.ndarray:
        # Less its standard error, so that a few sentences cannot put a neuron at the top.
        return top(np.abs(style.mean - other.mean) - np.sqrt(style.variance + other.variance), k)

    def scales(self, style: Effects, other: Effects, scale: float) -> np.ndarray:
        """Those that favour the other style go up by as much as the rest go down."""
        return np.where(style.mean > other.mean, scale, 2 - scale)
