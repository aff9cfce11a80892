"""Run the model on the rows in flight. The loop decides which rows those are."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from itertools import chain, compress, pairwise
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from stylesteer.engine.adapters import factors_of
from stylesteer.engine.arrays import Bools, DeviceArray, Ints, cells
from stylesteer.engine.backend import Flight, Pass, Runs
from stylesteer.engine.backends.torch.attention import packed_attention
from stylesteer.engine.backends.torch.cache import Packing
from stylesteer.engine.backends.torch.forwards import replaced
from stylesteer.engine.backends.torch.masking import MaskTable
from stylesteer.engine.backends.torch.vectors import VectorTable
from stylesteer.engine.interventions import Lora
from stylesteer.engine.request import Prefix, Request

if TYPE_CHECKING:
    from stylesteer.engine.backends.torch.backend import TorchBackend


class TorchFlight(Flight):
    """Rows fill the first slots of the cache with no gaps, so attention works on a slice."""

    def __init__(
        self,
        backend: "TorchBackend",
        slots: int,
        capacity: int,
        prefix_capacity: int = 0,
        prefix_slots: int = 1,
        taps: Sequence[nn.Module] = (),
        adapter: Lora | None = None,
    ) -> None:
        model = backend.model
        self._model, self._taps = model, taps
        self._forwards = backend.forwards(taps, factors_of(model, adapter))
        self._cache = backend.cache(slots, capacity)
        self._prefix_cache = backend.cache(prefix_slots, prefix_capacity)
        self._masks = MaskTable(model, prefix_slots)
        self._vectors = VectorTable(model)
        self._prefixes: list[Prefix | None] = [None] * prefix_slots
        empty = torch.zeros(0, model.head.in_features).to(model.head.weight.device, model.dtype)
        self._prefix_states = [empty] * prefix_slots
        self._prefix_lengths = np.zeros(prefix_slots, np.int64)
        self._prefix_of = np.zeros(0, np.int64)  # by row
        self._lengths = np.zeros(0, np.int64)  # by row: tokens after the prefix
        self._styles = np.zeros(0)  # by row
        self._vector_of = np.zeros(0, np.int64)  # by row

    def __len__(self) -> int:
        return len(self._lengths)

    def step(self, runs: Runs, groups: Sequence[Sequence[Request]], history: bool) -> Pass:
        states, prompts = [self.advance(runs)] if len(self) else [], []
        for requests in groups:
            found = self.add(requests, every_token=history, share=not history)
            if history:
                parts = found.split([len(request.own) for request in requests])
                for request, own in zip(requests, parts, strict=True):
                    shared = self._prefix_states[self._prefixes.index(request.prefix)]
                    prompts.append([shared, own[:, 0].clone()])
                found = torch.stack([own[-1] for own in parts])
            states.append(found)
        return Pass(torch.cat(states), prompts)

    def add(
        self, requests: Sequence[Request], every_token: bool = False, share: bool = False
    ) -> Tensor:
        """Read the prompts into new rows, and return the states of their last tokens.

        With `share`, a request that reads like the one before it skips all but its last token.
        """
        prefix_of = self._place([request.prefix for request in requests])
        lengths = np.array([len(request.own) for request in requests])
        rows = np.arange(len(requests)) + len(self)
        self._prefix_of = np.concatenate([self._prefix_of, prefix_of])
        self._lengths = np.concatenate([self._lengths, lengths])
        self._styles = np.append(self._styles, [each.style for each in requests])
        vectors = [self._vectors.number(each.vector) for each in requests]
        self._vector_of = np.append(self._vector_of, vectors)
        # Several candidates for one sentence read its prompt once, and copy the cache.
        twins = np.array([False, *(share and a.reads_like(b) for a, b in pairwise(requests))])
        readers, columns = cells(rows[~twins], lengths[~twins])
        tokens = torch.tensor([token for each in compress(requests, ~twins) for token in each.own])
        wanted = None if every_token else lengths[~twins].cumsum() - 1
        steered = columns == self._lengths[readers] - 1
        states = self._run_rows(tokens, readers, columns, columns, steered, wanted)
        if not twins.any():
            return states
        leaders = np.maximum.accumulate(np.where(twins, 0, rows))
        self._cache.move(leaders[twins].tolist(), rows[twins].tolist(), int(lengths.max()))
        tokens = torch.tensor([each.own[-1] for each in compress(requests, twins)])
        last = self._run_rows(tokens, rows[twins], lengths[twins] - 1, lengths[twins] - 1, True)
        return torch.cat([states, last])[np.argsort(np.argsort(twins, kind="stable")).tolist()]

    def advance(self, runs: Runs) -> Tensor:
        rows, ranks = cells(np.arange(len(self)), runs.counts)
        columns = self._lengths[rows] + ranks
        self._lengths = self._lengths + runs.counts
        return self._run_rows(torch.from_numpy(runs.tokens), rows, columns, columns, runs.steered)

    def take_back(self, rows: Ints | int, counts: Ints | int) -> None:
        self._lengths[rows] -= counts

    def peek(self, start: int, steered: Bools, candidates: Tensor) -> Tensor:
        count, width = candidates.shape
        rows, ranks = cells(np.arange(count) + start, np.full(count, width))
        offsets, steered = self._lengths[rows], steered[rows - start]
        states = self._run_rows(candidates.flatten(), rows, offsets + ranks, offsets, steered)
        return states.unflatten(0, (count, width))

    def keep(self, rows: Ints) -> None:
        if len(targets := np.flatnonzero(rows != np.arange(len(rows)))):
            sources = rows[targets]
            self._cache.move(sources.tolist(), targets.tolist(), int(self._lengths[sources].max()))
        self._prefix_of, self._lengths = self._prefix_of[rows], self._lengths[rows]
        self._styles, self._vector_of = self._styles[rows], self._vector_of[rows]

    def _place(self, prefixes: list[Prefix]) -> Ints:
        """The slot of each prefix, computing those that are not there yet."""
        slot_of = {prefix: slot for slot, prefix in enumerate(self._prefixes) if prefix}
        busy = {*self._prefix_of.tolist(), *(slot_of.get(prefix) for prefix in prefixes)}
        free = (slot for slot in range(len(self._prefixes)) if slot not in busy)
        new = {prefix: next(free) for prefix in dict.fromkeys(prefixes) if prefix not in slot_of}
        for prefix, slot in new.items():
            self._prefixes[slot] = prefix
            self._prefix_lengths[slot] = len(prefix.tokens)
            self._masks.put(slot, prefix.mask)
            self._prefix_states[slot] = self._prefix_states[slot][:0]
        if tokens := list(chain.from_iterable(prefix.tokens for prefix in new)):
            new_slots = np.array(list(new.values()))
            slots, columns = cells(new_slots, self._prefix_lengths[new_slots])
            cache, none = self._prefix_cache, np.zeros_like(slots)
            packing = Packing(cache, cache, slots, columns, columns, none, none)
            styles = [prefix.style for prefix in new for _ in prefix.tokens]
            inputs = self._inputs(torch.tensor(tokens), styles)
            final = self._forward(inputs, columns, slots, packing, None)[:, 0]
            parts = final.split([len(prefix.tokens) for prefix in new])
            for slot, part in zip(new.values(), parts, strict=True):
                self._prefix_states[slot] = part.clone()
        slot_of |= new
        return np.array([slot_of[prefix] for prefix in prefixes])

    def _run_rows(
        self,
        tokens: Tensor,
        rows: Ints,
        columns: Ints,
        offsets: Ints,
        steered: Bools | bool,
        wanted: Ints | None = None,
    ) -> Tensor:
        prefixes = self._prefix_of[rows]
        starts = self._prefix_lengths[prefixes]
        packing = Packing(self._cache, self._prefix_cache, rows, columns, offsets, prefixes, starts)
        inputs = self._inputs(tokens, self._styles[rows].tolist())
        with self._vectors.applied(self._vector_of[rows] * steered):
            return self._forward(inputs, starts + offsets, prefixes, packing, wanted)

    def _inputs(self, tokens: Tensor, styles: Iterable[float]) -> dict[str, Tensor]:
        tokens = tokens.to(self._model.device)[None]
        if self._model.embed is None:
            return {"input_ids": tokens}
        values = torch.tensor([[*styles]], dtype=self._model.dtype, device=tokens.device)
        return {"inputs_embeds": self._model.embed(tokens, values)}

    def _forward(
        self,
        inputs: dict[str, Tensor],
        positions: Ints,
        prefixes: Ints,
        packing: Packing,
        wanted: Ints | None,
    ) -> Tensor:
        model, device = self._model, self._model.device
        index = None if wanted is None else DeviceArray(wanted)
        tapped: dict[nn.Module, Tensor] = {}

        def pick(hidden: Tensor) -> Tensor:
            hidden = hidden[0] if index is None else hidden[0, index.on(hidden.device)]
            return hidden.to(model.head.weight.device)

        def tap(module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
            tapped[module] = pick(inputs[0])

        # Everything is undone after each pass, so the model is as it was found between results.
        with ExitStack() as stack:
            # The kernels write float32, into buffers that a caller's autocast would halve.
            stack.enter_context(torch.autocast("cpu", enabled=False))
            stack.enter_context(packed_attention(model))
            stack.enter_context(replaced(self._forwards))
            stack.enter_context(self._masks.applied(prefixes))
            for module in self._taps:
                stack.enter_context(module.register_forward_pre_hook(tap))
            final = model.decoder(
                **inputs,
                position_ids=torch.from_numpy(positions).to(device)[None],
                use_cache=False,
                packing=packing,
            ).last_hidden_state
        return torch.stack([pick(final), *(tapped[module] for module in self._taps)], 1)
