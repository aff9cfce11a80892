"""Index arrays for tokens that are laid end to end."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


def cells(slots: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """The slot and the column of every token, when sequences are laid end to end."""
    starts = (lengths.cumsum() - lengths).repeat(lengths)
    return slots.repeat(lengths), np.arange(len(starts)) - starts


class DeviceArray:
    """An array that is copied to each device once, however many layers use it."""

    def __init__(self, array: NDArray[Any]) -> None:
        self._array = array
        self._copies: dict[torch.device, Tensor] = {}

    def on(self, device: torch.device) -> Tensor:
        if device not in self._copies:
            self._copies[device] = torch.from_numpy(self._array).to(device)
        return self._copies[device]
