"""Look inside a style model: its neurons, and what a sentence does to them."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from stylesteer.base.arrays import Neurons
from stylesteer.base.errors import UserError
from stylesteer.engine.interventions import Mask
from stylesteer.models.families import Shape
from stylesteer.models.loaded import Models
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.style_model import StyleModel
from stylesteer.steering.component import Component, StylePair
from stylesteer.steering.components.mask import Deactivation
from stylesteer.steering.neurons.describing import Neuron, describe
from stylesteer.steering.neurons.masks import SWITCHED_OFF, style_mask
from stylesteer.steering.neurons.reading import read
from stylesteer.steering.statistics import Statistics

_STRONGEST = 3  # neurons named for each word and style


class Inside:
    def __init__(
        self, style_model: StyleModel, models: Models, mask: Deactivation = SWITCHED_OFF
    ) -> None:
        self._styles, self.models = style_model, models
        places = range(len(style_model.styles))
        pairs = {
            style: [style_model.pair(own, other, models, 0) for other in places if other != own]
            for own, style in enumerate(style_model.styles)
        }
        self.masks = {style: style_mask(own, mask) for style, own in pairs.items()}
        self._statistics = {style: own[0].source.learnt(Statistics) for style, own in pairs.items()}

    @cached_property
    def neurons(self) -> list[Neuron]:
        examples = dict(zip(self._styles.styles, self._styles.examples or (), strict=False))
        return describe(self.models.language, self.masks, self._statistics, examples)

    def excitation(self, text: str) -> list[dict[str, Any]]:
        """For each word: where it is, and what it does to each style's neurons.

        `level` is 0 if they are as active as they usually are in the other styles, and 1 if as
        in their own. `neurons` are those that the word moves furthest that way.
        """
        every = np.logical_or.reduce([*self.masks.values()])
        [reading] = read(self.models.language, [text], every)
        ends = [0, *(end for _, end in reading.spans)]
        words: list[dict[str, Any]] = [
            {"word": text[start:end], "styles": {}, "before": text[last:start]}
            for last, (start, end) in zip(ends, reading.spans, strict=False)
        ]
        for style, mask in self.masks.items():
            own, places = self._statistics[style].mean[mask], np.argwhere(mask)
            others = [e.mean[mask] for name, e in self._statistics.items() if name != style]
            usual = np.mean(others, 0)
            # A neuron that is picked by its effect may mark its style by being less active.
            lifts = (reading.means[:, mask[every]] - usual) * np.sign(own - usual)
            for word, lift in zip(words, lifts, strict=True):
                level = lift.sum() / max(np.abs(own - usual).sum(), 1e-6)
                strongest = places[np.argsort(-lift)[:_STRONGEST]].tolist()
                word["styles"][style] = {"level": round(float(level), 2), "neurons": strongest}
        return words


class _Off(Component):
    """Not registered, since its neurons are picked by hand and no config names it."""

    name = "mask"
    provides = "mask"

    places: tuple[tuple[int, int], ...]

    def check(self, shape: Shape) -> None:
        for layer, index in self.places:
            if not (0 <= layer < shape.layers and 0 <= index < shape.ffn_width):
                raise UserError(
                    f"There is no neuron {index} in layer {layer}. The model has "
                    f"{shape.layers} layers of {shape.ffn_width}, counted from 0."
                )

    def prepare(self, pair: StylePair) -> Mask:
        shape = pair.models.language.shape
        neurons: Neurons = np.zeros((shape.layers, shape.ffn_width), bool)
        for place in self.places:
            neurons[place] = True
        return Mask(neurons)


def with_neurons_off(method: Method, places: Iterable[tuple[int, int]], shape: Shape) -> Method:
    """`places` has the layer and index of each neuron."""
    off = _Off(places=tuple(places))
    off.check(shape)
    return method.model_copy(update={"mask": off})
