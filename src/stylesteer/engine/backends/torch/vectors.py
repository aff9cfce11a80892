"""Add a different steering vector to each token of a packed forward pass."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from stylesteer.engine.arrays import DeviceArray, Ints
from stylesteer.engine.interventions import SteeringVector
from stylesteer.models.language_model import LanguageModel


class VectorTable:
    """Numbers each vector that it meets. Number 0 adds nothing."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self._numbers: dict[SteeringVector | None, int] = {None: 0}
        self._modules: list[list[nn.Module]] = [[]]  # by number
        self._tables: dict[nn.Module, Tensor] = {}  # [numbers, width], moved to where they are used

    def number(self, vector: SteeringVector | None) -> int:
        if vector and vector not in self._numbers:
            self._numbers[vector] = len(self._modules)
            modules = self._model.blocks if vector.site == "stream" else self._model.ffn_outputs
            rows = {m: row for m, row in zip(modules, vector.values, strict=True) if row.any()}
            for module in rows.keys() - self._tables.keys():
                shape = len(self._modules), vector.values.shape[1]
                self._tables[module] = torch.zeros(shape, dtype=self._model.dtype)
            for module, table in self._tables.items():
                row = rows.get(module, np.zeros(table.shape[1]))
                self._tables[module] = torch.cat([table, torch.from_numpy(row).to(table)[None]])
            self._modules.append(list(rows))
        return self._numbers[vector]

    @contextmanager
    def applied(self, numbers: Ints) -> Iterator[None]:
        """Add vector `numbers[t]` to token t."""
        rows = DeviceArray(numbers)

        def add(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            table = self._tables[module] = self._tables[module].to(inputs[0].device)
            inputs[0].add_(table.index_select(0, rows.on(table.device)))

        with ExitStack() as hooks:
            for module in {each for number in np.unique(numbers) for each in self._modules[number]}:
                hooks.enter_context(module.register_forward_pre_hook(add))
            yield
