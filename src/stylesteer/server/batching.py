"""One thread runs the models. Waiting requests of the same kind are sent to it as one batch."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_LARGEST_BATCH = 64
# Requests that were sent together arrive one by one. A batch starts once they pause this long.
_PAUSE_SECONDS, _MOST_PAUSES = 0.03, 10


@dataclass(eq=False)
class _Ticket:
    kind: Hashable
    work: Callable[[list[Any]], Sequence[Any]]
    items: Sequence[Any]
    answer: "asyncio.Future[list[Any]]"


class Batcher:
    def __init__(self) -> None:
        self._waiting: list[_Ticket] = []
        self._thread = ThreadPoolExecutor(1, "models")
        self._serving: asyncio.Task[None] | None = None

    async def submit(
        self, kind: Hashable, work: Callable[[list[T]], Sequence[R]], items: Sequence[T]
    ) -> list[R]:
        """`work` gives a result for each item, and is the same for all tickets of a kind."""
        ticket = _Ticket(kind, work, items, asyncio.get_running_loop().create_future())
        self._waiting.append(ticket)
        if not self._serving or self._serving.done():
            self._serving = asyncio.create_task(self._serve())
        try:
            return await ticket.answer
        finally:
            if ticket in self._waiting:  # Its client has left.
                self._waiting.remove(ticket)

    async def call(self, work: Callable[[], R]) -> R:
        """For work that shares no batch."""
        return (await self.submit(object(), lambda _: [work()], [None]))[0]

    async def _serve(self) -> None:
        while self._waiting:
            for _ in range(_MOST_PAUSES):
                count = len(self._waiting)
                await asyncio.sleep(_PAUSE_SECONDS)
                if len(self._waiting) <= count:
                    break
            batch, size = [], 0
            for ticket in [each for each in self._waiting if each.kind == self._waiting[0].kind]:
                if size < _LARGEST_BATCH:
                    self._waiting.remove(ticket)
                    batch.append(ticket)
                    size += len(ticket.items)
            await self._run(batch)

    async def _run(self, batch: Sequence[_Ticket]) -> None:
        if not (batch := [ticket for ticket in batch if not ticket.answer.done()]):
            return
        loop, items = asyncio.get_running_loop(), [e for ticket in batch for e in ticket.items]
        try:
            results = iter(await loop.run_in_executor(self._thread, batch[0].work, items))
        except Exception as error:
            if len(batch) > 1:  # One client's bad text must not fail the others.
                for ticket in batch:
                    await self._run([ticket])
            elif not batch[0].answer.done():
                batch[0].answer.set_exception(error)
            return
        for ticket in batch:
            own = [*islice(results, len(ticket.items))]
            if not ticket.answer.done():
                ticket.answer.set_result(own)
