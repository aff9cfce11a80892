"""The rows in flight, in a flat cache in which nothing ever moves."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from stylesteer.engine.arrays import Bools, Ints, cells
from stylesteer.engine.backend import Flight, Pass, Runs, gains_of
from stylesteer.engine.backends.cuda.choosing import Chooser, upload
from stylesteer.engine.backends.cuda.graphs import Graphs
from stylesteer.engine.backends.cuda.kernels.table import ENTRY, TOKEN
from stylesteer.engine.backends.cuda.network import Network
from stylesteer.engine.backends.cuda.slots import Slots
from stylesteer.engine.interventions import Lora, SteeringVector
from stylesteer.engine.request import Prefix, Request
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.sizing import Sizes
from stylesteer.engine.step import Penalty
from stylesteer.models.language_model import LanguageModel

Entries = NDArray[Any]  # of the type ENTRY


def body_capacity(requests: Sequence[Request]) -> int:
    return max(len(each.own) for each in requests) - 1


class CudaFlight(Flight):
    """A pass has one token of each row, and after those any new prefixes and prompts."""

    def __init__(
        self,
        model: LanguageModel,
        requests: Sequence[Request],
        sizes: Sizes,
        taps: Sequence[nn.Module],
        adapter: Lora | None,
    ) -> None:
        self._model, self._sizes, self._body = model, sizes, body_capacity(requests)
        self._output = sizes.capacity - self._body
        self._first_body = sizes.prefixes * sizes.prefix_capacity
        self._first_output = self._first_body + sizes.rows * self._body
        spare = self._first_output + sizes.rows * self._output  # the place of a graph's padding
        vectors = 1 + min(sizes.rows, len({each.vector for each in requests} - {None}))
        positions = sizes.prefix_capacity + sizes.capacity
        self._network = Network(model, spare + 1, positions, sizes.prefixes, vectors, taps, adapter)
        self._prefixes = Slots[Prefix](sizes.prefixes)
        self._bodies = Slots[tuple[Prefix, tuple[int, ...]]](sizes.rows)
        self._vectors = Slots[SteeringVector | None](vectors)  # Line 0 adds nothing.
        self._history: dict[tuple[str, int], Tensor] = {}  # of prefixes and bodies, by slot

        self._rows = np.zeros(0, ENTRY)  # the entry of each row's last token
        self._table = torch.zeros(0)  # the same on the device, after a step
        padding = np.zeros(1, ENTRY)
        padding["place"] = spare
        self._graphs = Graphs(self._network, _numbers(padding)[0], model.device)
        self._chooser = Chooser(model, self._network.texts, self._prefixes.keys)

    def step(self, runs: Runs, groups: Sequence[Sequence[Request]], history: bool) -> Pass:
        assert len(runs.tokens) == len(self._rows), "nothing is drafted for this back end"
        self._rows["token"] = runs.tokens
        self._rows["position"] += 1
        self._rows["place"] += 1
        entries, old = _steered(self._rows, runs.steered), len(self._rows)
        with torch.cuda.device_of(self._network.texts):
            if not (requests := [*chain(*groups)]) and self._graphs.take(old):
                self._table, states = self._graphs(_numbers(entries))
                return Pass(states)
            parts = self._add(requests) if requests else {}
            entries = np.concatenate([entries, self._rows[old:], *(e for e, _ in parts.values())])
            table, count = upload(_numbers(entries), self._model.device), len(self._rows)
            self._table = table[:count]
            states = self._network(table, len(table) if history else count)
        if not history:
            return Pass(states)
        lengths = {(kind, slot): n for kind, (_, by) in parts.items() for slot, n in by.items()}
        finals = states[count:, 0].split([*lengths.values()]) if lengths else ()
        self._history |= {key: each.clone() for key, each in zip(lengths, finals, strict=True)}
        prompts = [
            [self._history["prefix", row["gains"]], self._history["body", row["body_slot"]], last]
            for row, last in zip(self._rows[old:], states[old:count, :1].clone(), strict=True)
        ]
        return Pass(states[:count], prompts)

    def peek(self, start: int, steered: Bools, candidates: Tensor) -> Tensor:
        count, width = candidates.shape
        entries = np.repeat(_steered(self._rows[start : start + count], steered), width)
        entries["position"] += 1
        entries["place"] += 1 + np.tile(np.arange(width), count)
        ends = self._first_output + (entries["output_slot"] + 1) * self._output
        assert (entries["place"] < ends).all(), "a rule must say in `needs` how far it looks ahead"
        table = upload(_numbers(entries), self._model.device)
        table[:, TOKEN.value] = candidates.flatten()
        with torch.cuda.device_of(table):
            return self._network(table, len(table)).unflatten(0, (count, width))

    def take_back(self, rows: Ints | int, counts: Ints | int) -> None:
        self._rows["position"][rows] -= counts
        self._rows["place"][rows] -= counts

    def keep(self, rows: Ints) -> None:
        self._rows = self._rows[rows]

    def choose(
        self, rule: DecodingRule, penalty: Penalty, start: int, states: Tensor
    ) -> Tensor | None:
        with torch.cuda.device_of(states):
            return self._chooser(rule, penalty, self._table[start : start + len(states)], states)

    def _add(self, requests: Sequence[Request]) -> dict[str, tuple[Entries, dict[int, int]]]:
        """Returns the prefixes and the bodies that are not in the cache yet: their tokens'
        entries, and their lengths by slot."""
        rows, new = self._rows, np.zeros(len(requests), ENTRY)
        prefixes = [each.prefix for each in requests]
        new["gains"], unread_prefixes = self._prefixes.assign(prefixes, rows["gains"])
        for place in unread_prefixes:
            mask = prefixes[place].mask
            line = self._network.gains[:, int(new["gains"][place])].fill_(1)
            if mask:
                line.copy_(upload(gains_of(self._model, mask).numpy(), line.device))
        # Several candidates for one sentence read its prompt once.
        bodies = [(each.prefix, each.own[:-1]) for each in requests]
        new["body_slot"], unread_bodies = self._bodies.assign(bodies, rows["body_slot"])
        free = np.setdiff1d(np.arange(self._sizes.rows), rows["output_slot"], assume_unique=True)
        new["output_slot"] = free[: len(new)]
        self._add_vectors(requests, new)

        facts = [(e.prompt[-1], e.shared, len(e.prompt) - 1, e.seed) for e in requests]
        new["token"], new["prefix_end"], new["body_end"], new["seed"] = np.array(facts, np.int64).T
        new["position"] = new["body_end"]
        new["place"] = self._first_output + new["output_slot"] * self._output
        new["prefix"] = new["gains"] * self._sizes.prefix_capacity
        new["body"] = self._first_body + new["body_slot"] * self._body - new["prefix_end"]
        new["output"] = new["place"] - new["body_end"]
        self._rows = np.concatenate([rows, new])
        return {
            "prefix": _part(
                new[unread_prefixes], "prefix", [prefixes[e].tokens for e in unread_prefixes]
            ),
            "body": _part(new[unread_bodies], "body", [bodies[e][1] for e in unread_bodies]),
        }

    def _add_vectors(self, requests: Sequence[Request], new: Entries) -> None:
        vectors = [None, *(each.vector for each in requests)]
        busy = self._rows["stream_vector"] + self._rows["ffn_vector"]
        slots, unknown = self._vectors.assign(vectors, busy)
        for place in unknown:
            if vector := vectors[place]:
                values = upload(vector.values, self._model.device)
                width = self._model.head.in_features
                width = width if vector.site == "stream" else self._model.shape.ffn_width
                self._network.vectors[:, int(slots[place]), :width] = values
        in_stream = np.array([bool(each and each.site == "stream") for each in vectors])
        new["stream_vector"], new["ffn_vector"] = (slots * in_stream)[1:], (slots * ~in_stream)[1:]


def _part(
    rows: Entries, name: str, texts: Sequence[tuple[int, ...]]
) -> tuple[Entries, dict[int, int]]:
    """The prefix or the body of each of these rows."""
    lengths = np.array([*map(len, texts)], np.int64)
    owners, columns = cells(np.arange(len(rows)), lengths)
    entries = _steered(rows[owners], False)
    entries["token"] = np.fromiter(chain.from_iterable(texts), np.int64)
    entries["position"] = columns + (entries["prefix_end"] if name == "body" else 0)
    entries["place"] = entries[name] + entries["position"]
    slots = rows["body_slot" if name == "body" else "gains"]
    return entries, dict(zip(slots.tolist(), lengths.tolist(), strict=True))


def _steered(entries: Entries, steered: Bools | bool) -> Entries:
    entries = entries.copy()
    entries["stream_vector"] *= steered
    entries["ffn_vector"] *= steered
    return entries


def _numbers(entries: Entries) -> Ints:
    return entries.view(np.int64).reshape(len(entries), -1)
