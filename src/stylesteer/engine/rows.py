"""The texts of the rows in flight, as arrays: a step costs the same few calls for any number."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from torch import Tensor

from stylesteer.engine.arrays import Bools, Ints, cells
from stylesteer.engine.backend import Runs
from stylesteer.engine.request import Completion, Request, Stop
from stylesteer.engine.step import Row

_STOPS: tuple[Stop, ...] = ("eos", "answer", "length")
_GOING = -1
_FIELDS = ("index", "shared", "prompt", "length", "most", "budget", "endings", "drafted")


class Rows:
    """A row is known by its place, which changes when others finish."""

    def __init__(self, waiting: dict[int, Request], slots: int, stop_ids: frozenset[int]) -> None:
        self._requests, self._stop_ids = dict(waiting), np.array([*stop_ids], np.int64)
        width = max(len(each.prompt) + max(1, each.max_new_tokens) for each in waiting.values())
        self._table = np.zeros(0, [(name, np.int64) for name in _FIELDS])
        self._texts = np.zeros((slots, width), np.int32)  # the prompt, the output, and any draft
        # At each token: how many new ones so far are not in the sentence. Only for a budget.
        self._novel = np.zeros((slots, width), np.int32)
        kinds = dict.fromkeys(each.endings for each in waiting.values() if each.answered)
        self._endings = {kind: number for number, kind in enumerate(kinds)}
        self._is_ending = [None if each is None else _flags(each) for each in kinds]
        self.history: dict[int, list[Tensor]] = {}  # by the request's index

    def __len__(self) -> int:
        return len(self._table)

    @property
    def indices(self) -> Ints:
        return self._table["index"]

    def add(self, indices: Sequence[int]) -> None:
        requests = [self._requests[index] for index in indices]
        new = np.array([*map(self._entry, indices, requests)], self._table.dtype)
        places = np.arange(len(new)) + len(self)
        prompts = np.fromiter(chain.from_iterable(each.prompt for each in requests), np.int32)
        self._texts[cells(places, new["prompt"])] = prompts
        self._novel[places] = 0
        self._table = np.concatenate([self._table, new])

    def _entry(self, index: int, request: Request) -> tuple[int, ...]:
        length, budget = len(request.prompt), (request.vector and request.vector.budget) or 0
        endings = self._endings[request.endings] if request.answered else -1
        most = length + request.max_new_tokens
        return index, request.shared, length, length, most, budget, endings, 0

    def draft(self, guesses: Sequence[Sequence[int]]) -> None:
        drafted = self._table["drafted"]
        drafted[:] = [*map(len, guesses)]
        for rank in range(drafted.max()):
            places = np.flatnonzero(drafted > rank)
            tokens = np.array([guesses[place][rank] for place in places.tolist()])
            self._write(places, self._table["length"][places] + rank, tokens)

    def asked(self) -> tuple[Ints, Ints]:
        """The place and the length of each text that needs a next token: a row as it is, and as it
        would be after each drafted token."""
        places, ranks = cells(np.arange(len(self)), self._table["drafted"] + 1)
        return places, self._table["length"][places] + ranks

    def runs(self) -> Runs:
        places, ends = self.asked()
        tokens = self._texts[places, ends - 1].astype(np.int64)
        return Runs(tokens, self._table["drafted"] + 1, self.steered(places, ends))

    def steered(self, places: Ints, ends: Ints) -> Bools:
        budgets = self._table["budget"][places]
        return (budgets == 0) | (self._novel[places, ends - 1] < budgets)

    def texts(self, places: Ints, ends: Ints) -> Ints:
        """[texts, the longest]. A shorter one is filled up with its first token."""
        texts = self._texts[places, : ends.max()].astype(np.int64)
        return np.where(np.arange(texts.shape[1]) < ends[:, None], texts, texts[:, :1])

    def objects(self, places: Ints, ends: Ints) -> list[Row]:
        """For the rules and the drafts that are written in Python."""
        spans = np.array([self.indices[places], places, self._table["prompt"][places], ends])
        return [
            Row(n, self._requests[n], self._texts[e, start:end].tolist(), self.history.get(n, []))
            for n, e, start, end in spans.T.tolist()
        ]

    def extend(self, chosen: Ints) -> tuple[dict[int, Completion], Ints]:
        """By the tokens chosen for `asked`, up to the first that was not drafted. Returns the
        finished rows by place, and how many drafted tokens of each row were wrong."""
        lengths, left = self._table["length"], self._table["drafted"].copy()
        self._table["drafted"] = 0
        places, at = np.arange(len(self)), (left + 1).cumsum() - left - 1
        finished = {}
        while len(places):
            tokens, columns = chosen[at[places]], lengths[places]
            guessed = (left[places] > 0) & (self._texts[places, columns] == tokens)
            self._write(places, columns, tokens)
            lengths[places] += 1
            stops = self._stops(places, tokens)
            for done in (stops != _GOING).nonzero()[0].tolist():
                place = int(places[done])
                finished[place] = Completion(self._output(place), _STOPS[stops[done]])
            places = places[guessed & (stops == _GOING)]
            left[places] -= 1
            at[places] += 1
        return finished, left

    def drop(self, finished: Sequence[int]) -> Ints:
        """Fill the gaps from the end, so that few rows move. Returns each row's former place."""
        going = np.ones(len(self), bool)
        going[finished] = False
        for index in self.indices[finished].tolist() if self.history else ():
            del self.history[index]
        order = np.arange(going.sum())
        gaps = np.flatnonzero(~going[: len(order)])
        order[gaps] = np.flatnonzero(going[len(order) :]) + len(order)
        self._texts[gaps], self._novel[gaps] = self._texts[order[gaps]], self._novel[order[gaps]]
        self._table = self._table[order]
        return order

    def _write(self, places: Ints, columns: Ints, tokens: Ints) -> None:
        self._texts[places, columns] = tokens
        if (counted := self._table["budget"][places] != 0).any():
            places, columns, tokens = places[counted], columns[counted], tokens[counted]
            rows, span = self._table[places][:, None], np.arange(self._texts.shape[1])
            own = (rows["shared"] <= span) & (span < rows["prompt"])
            known = (own & (self._texts[places] == tokens[:, None])).any(1)
            self._novel[places, columns] = self._novel[places, columns - 1] + ~known

    def _stops(self, places: Ints, tokens: Ints) -> Ints:
        """Places in `_STOPS`. A request's `answered` is asked only where it may be true."""
        lengths, kinds = self._table["length"][places], self._table["endings"][places]
        stops = np.where(lengths >= self._table["most"][places], _STOPS.index("length"), _GOING)
        ended = (tokens[:, None] == self._stop_ids).any(1)
        stops[ended] = _STOPS.index("eos")
        for kind, endings in enumerate(self._is_ending):
            possible = ~ended & (kinds == kind)
            if endings is not None:
                before = self._texts[places, np.maximum(lengths - 2, self._table["prompt"][places])]
                possible &= endings.take(before, mode="clip") | endings.take(tokens, mode="clip")
            at = possible.nonzero()[0]
            for number, row in zip(at.tolist(), self.objects(places[at], lengths[at]), strict=True):
                if row.request.answered and row.request.answered(row.tokens):
                    stops[number] = _STOPS.index("answer")
        return stops

    def _output(self, place: int) -> list[int]:
        row = self._table[place]
        return self._texts[place, row["prompt"] : row["length"]].tolist()


def _flags(tokens: frozenset[int]) -> Bools:
    """By token. The last is false, and stands for all the later ones."""
    flags = np.zeros(max(tokens, default=0) + 2, bool)
    flags[[*tokens]] = True
    return flags
