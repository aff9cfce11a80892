"""Regroup packed tokens by the slot of a cache that they look at, and attend to it."""

import numpy as np
from torch import Tensor

from stylesteer.engine.arrays import DeviceArray, Ints

# Finite, so that a query with nothing to see gets no weight instead of NaN.
_HIDDEN = -1e30


class View:
    """What each packed token may see of one cache.

    Token t looks at slot `slots[t]`, at the columns below `limits[t]` and at `own[t]` if given.
    `offsets[t]` is its position counted from that slot's first column.
    """

    def __init__(self, slots: Ints, limits: Ints, offsets: Ints, own: Ints | None = None) -> None:
        self._slots = slice(int(slots.min()), int(slots.max()) + 1)
        self._span = int(limits.max() if own is None else own.max() + 1)
        groups = slots - self._slots.start
        counts = np.bincount(groups)
        self._grid = (len(counts), int(counts.max()))  # slots x the most tokens of any slot

        order = np.argsort(groups, kind="stable")
        rank = np.empty_like(order)
        rank[order] = np.arange(len(order)) - np.repeat(counts.cumsum() - counts, counts)
        cells = groups * self._grid[1] + rank
        tokens = np.zeros(self._grid[0] * self._grid[1], np.int64)
        tokens[cells] = np.arange(len(cells))
        in_place = np.array_equal(tokens, np.arange(len(cells)))
        self._regroup = None if in_place else (DeviceArray(tokens), DeviceArray(cells))

        columns = np.arange(self._span)
        self._visible = columns < limits[tokens, None]
        self._distance = offsets[tokens, None] - columns
        if own is not None:
            self._visible |= columns == own[tokens, None]
        self._biases: dict[int | None, DeviceArray] = {}

    def _bias(self, window: int | None) -> DeviceArray:
        if window not in self._biases:
            visible = self._visible & (self._distance < window) if window else self._visible
            bias = np.where(visible, np.float32(0), np.float32(_HIDDEN))
            self._biases[window] = DeviceArray(bias.reshape(self._grid[0], 1, self._grid[1], 1, -1))
        return self._biases[window]

    def attend(
        self, query: Tensor, store: Tensor, window: int | None, softcap: float | None
    ) -> tuple[Tensor, Tensor]:
        """The attention output and the log of its normaliser.

        `query` and the output are [tokens, key heads, queries per key head, head size].
        """
        device, (groups, width) = query.device, self._grid
        _, heads, shared, size = query.shape
        keys, values = store[:, self._slots, :, : self._span]
        if self._regroup:
            query = query.index_select(0, self._regroup[0].on(device))
        query = query.view(groups, width, heads, shared, size).transpose(1, 2)
        scores = (query.reshape(groups, heads, -1, size) @ keys.mT).float()
        if softcap:
            scores = scores.div_(softcap).tanh_().mul_(softcap)
        scores.view(groups, heads, width, shared, -1).add_(self._bias(window).on(device))
        weights = scores.softmax(-1)
        # Read off the largest weight, which spares a second pass of exponentials.
        normaliser = scores.amax(-1, keepdim=True) - weights.amax(-1, keepdim=True).log()
        output = weights.to(values.dtype) @ values

        def packed(grid: Tensor) -> Tensor:
            grid = grid.view(groups, heads, width, shared, -1).transpose(1, 2).flatten(0, 1)
            return grid.index_select(0, self._regroup[1].on(device)) if self._regroup else grid

        return packed(output), packed(normaliser)
