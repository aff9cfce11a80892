"""Apply a different mask to each token of a packed forward pass."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from stylesteer.engine.arrays import DeviceArray, Ints
from stylesteer.engine.backend import gains_of
from stylesteer.engine.interventions import Mask
from stylesteer.models.language_model import LanguageModel


class MaskTable:
    """One mask in each of `slots` places.

    A neuron is scaled at the input of the FFN's output matrix. That equals scaling its
    activation, in gated and plain FFNs alike.
    """

    def __init__(self, model: LanguageModel, slots: int) -> None:
        self._model, self._slots = model, slots
        self._gains: dict[int, Tensor] = {}  # by layer: [slots, FFN width]
        self._touched = np.zeros((slots, model.shape.layers), bool)

    def put(self, slot: int, mask: Mask | None) -> None:
        shape, gains = self._model.shape, gains_of(self._model, mask) if mask else None
        for layer in np.flatnonzero(self._touched[slot]).tolist():
            self._gains[layer][slot] = 1
        self._touched[slot] = mask.neurons.any(1) if mask else False
        if gains is None:
            return
        for layer in np.flatnonzero(self._touched[slot]).tolist():
            if layer not in self._gains:
                size, device = (self._slots, shape.ffn_width), self._model.devices[layer]
                self._gains[layer] = torch.ones(size, dtype=self._model.dtype, device=device)
            self._gains[layer][slot] = gains[layer]

    @contextmanager
    def applied(self, slots: Ints) -> Iterator[None]:
        """Mask token t with the mask in `slots[t]`."""
        used = np.unique(slots)
        rows = DeviceArray(used if len(used) == 1 else slots)

        def scale(gains: Tensor, module: nn.Module, inputs: tuple[Tensor]) -> None:
            inputs[0].mul_(gains.index_select(0, rows.on(gains.device)).to(inputs[0].device))

        with ExitStack() as hooks:
            for layer in np.flatnonzero(self._touched[used].any(0)).tolist():
                hook = partial(scale, self._gains[layer])
                hooks.enter_context(self._model.ffn_outputs[layer].register_forward_pre_hook(hook))
            yield
