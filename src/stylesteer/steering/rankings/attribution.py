"""The neurons that help the model to copy one style and not another, by a gradient.

It uses only what `stylesteer.plugins` has, so a copy under other names works as a plug-in.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations
from typing import Any

import numpy as np

from stylesteer.base.registry import register
from stylesteer.steering.artefact import Artefact, TrainingData
from stylesteer.steering.ranking import Grid, Ranking, top

# Of each style. A batch is measured in characters, so long sentences take no more time or memory.
_BATCHES, _CHARACTERS = 8, 600


@dataclass(frozen=True)
class Effects(Artefact):
    """Gradients of the log-probability that the model copies a sentence, with respect to a gain on
    each neuron. They are [target styles, layers, FFN width], each in the prompt for that target."""

    name = "attribution"
    gradients = True

    place: np.ndarray  # of this style among the targets
    source: np.ndarray  # for this style's sentences
    target: np.ndarray  # for the target's
    error: np.ndarray  # the standard error of their difference, over batches

    @classmethod
    def fit(cls, data: TrainingData) -> Sequence["Effects"]:
        shape, count = data.models.language.shape, len(data.texts)
        found = np.zeros((count, 3, count, shape.layers, shape.ffn_width), np.float32)
        for source, target in permutations(range(count), 2):
            sides = []
            for texts in (data.texts[source], data.texts[target]):
                batches = islice(_batches(texts), _BATCHES)
                sides.append(np.stack([_gradient(data, e, source, target) for e in batches]))
            variance = sum(each.var(0) / max(1, len(each) - 1) for each in sides)
            found[source, :, target] = sides[0].mean(0), sides[1].mean(0), np.sqrt(variance)
        return [cls(np.array([place]), *each) for place, each in enumerate(found)]


def _batches(texts: Sequence[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    for text in (each[:_CHARACTERS] for each in texts):
        if sum(map(len, batch)) + len(text) > _CHARACTERS:
            yield batch
            batch = []
        batch.append(text)
    yield batch


def _gradient(data: TrainingData, texts: Sequence[str], source: int, target: int) -> np.ndarray:
    import torch

    def multiply(gain: torch.Tensor, module: Any, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        return inputs[0] * gain.to(inputs[0])

    model = data.models.language
    gains = [torch.ones(model.shape.ffn_width, requires_grad=True) for _ in model.ffn_outputs]
    with ExitStack() as hooks:
        for layer, gain in zip(model.ffn_outputs, gains, strict=True):
            hooks.enter_context(layer.register_forward_pre_hook(partial(multiply, gain)))
        loss = data.answer_loss(texts, texts, source, target)
        return torch.stack(torch.autograd.grad(-loss, gains)).numpy()


@register("attribution")
class Attribution(Ranking):
    needs = (Effects,)
    grid = Grid(k=[10, 30, 100, 300], scale=[0, 0.5, 0.75])

    def select(self, style: Effects, other: Effects, k: int) -> np.ndarray:
        # Less the error, so that a few sentences cannot put a neuron at the top.
        return top((style.source - style.target - style.error)[other.place[0]], k)
