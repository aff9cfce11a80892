"""The one generation loop: keep the batch full, let the rule choose, hand back finished rows."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from stylesteer.base.batches import JOB_BATCHES, JobBatches
from stylesteer.base.errors import UserError
from stylesteer.base.settings import BackendName
from stylesteer.engine.arrays import Ints
from stylesteer.engine.backend import Backend
from stylesteer.engine.backends.choice import check_backend, choose_backend
from stylesteer.engine.drafting import drafts
from stylesteer.engine.neighbours import key_module
from stylesteer.engine.request import Completion, Prefix, Request
from stylesteer.engine.rows import Rows
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.engine.sharing import with_shared_starts
from stylesteer.engine.sizing import Sizes, choose_sizes
from stylesteer.engine.step import Penalty, Step
from stylesteer.models.language_model import LanguageModel

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Engine:
    model: LanguageModel
    # The most rows in flight; sized from memory when None.
    batch_size: int | None = None
    backend: BackendName = "auto"
    job: JobBatches | None = field(default_factory=JOB_BATCHES.get, compare=False)

    def __post_init__(self) -> None:
        check_backend(self.model, self.backend)

    @property
    def fixes_batches(self) -> bool:
        """On a GPU or in 16 bits, nothing has shown that an output is free of its batch mates. So
        there a job's batches follow from its requests and its config alone."""
        exposed = self.model.device.type == "cuda" or self.model.dtype.itemsize < 4
        return exposed and self.job is not None

    def generate(
        self, requests: Sequence[Request], rule: DecodingRule, penalty: Penalty | None = None
    ) -> Iterator[tuple[int, Completion]]:
        """Yield each request's index and completion, in the order in which they finish."""
        for request in requests:
            check_fits(self.model, request)
        ordered = _in_working_order(with_shared_starts(requests))
        needs = rule.needs(self.model)
        if any(request.retrieval for request in requests):
            needs = replace(needs, taps=[*needs.taps, key_module(self.model)], drafts=False)
        # An adapter changes the layers themselves, so a batch has only one.
        for adapter in dict.fromkeys(request.adapter for request in requests):
            waiting = {index: each for index, each in ordered if each.adapter == adapter}
            yield from self._generate(waiting, rule, needs, penalty or Penalty())

    def _generate(
        self, waiting: dict[int, Request], rule: DecodingRule, needs: Needs, penalty: Penalty
    ) -> Iterator[tuple[int, Completion]]:
        model, requests, fixed = self.model, [*waiting.values()], self.fixes_batches
        backend = choose_backend(model, self.backend, rule, needs, penalty, requests[0].adapter)
        limits = backend.limits(requests, needs)
        rows = self.batch_size or (self.job.rows if self.job else None)
        sizes = choose_sizes(model, requests, needs, limits, rows, fixed)
        if self.job and fixed:
            self.job.note([{"backend": backend.name, "rule": rule.name, **asdict(sizes)}])
        while waiting:
            try:
                for index, done in _Run(backend, waiting, rule, needs, penalty, sizes).results():
                    del waiting[index]
                    yield index, done
            except torch.OutOfMemoryError:
                if sizes.rows == 1:
                    raise UserError(
                        f"{model.name} ran out of memory on a single row. Give it more "
                        "memory, or shorten the prompt or the output."
                    ) from None
                if fixed:
                    raise UserError(
                        f"{model.name} ran out of memory with {sizes.rows} rows at a time. A job "
                        "does not change its batches by itself, since its outputs could change. "
                        f"Set jobs.batch_size to {sizes.rows // 2}, or give it more memory."
                    ) from None
                sizes = sizes.halved()  # Unfinished rows start again.
                log.warning("Out of memory; going on with %d rows at a time.", sizes.rows)

    def complete(
        self, requests: Sequence[Request], rule: DecodingRule, penalty: Penalty | None = None
    ) -> list[Completion]:
        done = dict(self.generate(requests, rule, penalty))
        return [done[index] for index in range(len(requests))]


def check_fits(model: LanguageModel, request: Request) -> None:
    if not request.own:
        raise UserError("The prompt has no tokens.")
    if len(request.prompt) + request.max_new_tokens > model.context_length:
        raise UserError(
            f"A prompt of {len(request.prompt)} tokens and {request.max_new_tokens} new ones "
            f"exceed the {model.context_length} that {model.name} can hold. Shorten either."
        )


def _in_working_order(requests: Sequence[Request]) -> list[tuple[int, Request]]:
    """By prefix, so that each is computed once; then long rows first, so the batch ends evenly."""
    ranks: dict[Prefix, int] = {}
    keys = [
        (ranks.setdefault(each.prefix, len(ranks)), -len(each.own), each.own) for each in requests
    ]
    return sorted(enumerate(requests), key=lambda item: keys[item[0]])


class _Run:
    """One attempt at the waiting requests, with one allocation of the caches."""

    def __init__(
        self,
        backend: Backend,
        waiting: dict[int, Request],
        rule: DecodingRule,
        needs: Needs,
        penalty: Penalty,
        sizes: Sizes,
    ) -> None:
        self.backend, self.model, self.rule, self.sizes = backend, backend.model, rule, sizes
        self.needs, self.penalty, self.queue = needs, penalty, deque(waiting.items())
        self.rows = Rows(waiting, sizes.rows, self.model.stop_ids)
        requests = [*waiting.values()]
        self.retrieves = any(each.retrieval for each in requests)
        numbers: dict[Prefix, int] = {}
        self.prefix_of = np.zeros(max(waiting) + 1, np.int64)  # by the request's index
        self.prefix_of[[*waiting]] = [numbers.setdefault(e.prefix, len(numbers)) for e in requests]
        self.flights = [backend.flight(requests, sizes, needs.taps, requests[0].adapter)]
        if needs.unmasked:
            self.flights.append(backend.flight([*map(_unsteered, requests)], sizes))

    def results(self) -> Iterator[tuple[int, Completion]]:
        while self.rows or self.queue:
            yield from self._step()

    @torch.inference_mode()
    def _step(self) -> list[tuple[int, Completion]]:
        rows, old = self.rows, len(self.rows)
        if old and self.sizes.free_tokens:
            rows.draft(drafts(rows.objects(*rows.asked()), self.sizes.free_tokens))
        runs, groups = rows.runs(), self._groups()
        main = self.flights[0].step(runs, groups, self.needs.history)
        states = [main.states]
        if self.needs.unmasked:
            plain = [[*map(_unsteered, group)] for group in groups]
            states.append(self.flights[1].step(runs, plain, False).states)
        if self.needs.history:
            indices = rows.indices.tolist()
            for index, final in zip(indices[:old], main.states[:old, :1], strict=True):
                rows.history[index].append(final.clone())
            rows.history |= zip(indices[old:], main.history, strict=True)

        finished, wrong = rows.extend(self._choose(states))
        if len(places := np.flatnonzero(wrong)):
            for flight in self.flights:
                flight.take_back(places, wrong[places])
        done = [(int(rows.indices[place]), finished[place]) for place in sorted(finished)]
        if finished:
            order = rows.drop([*finished])
            for flight in self.flights:
                flight.keep(order)
        return done

    def _groups(self) -> list[list[Request]]:
        """The requests that become rows in this step, for each pass that reads prompts."""
        if self.sizes.one_pass:
            return [group] if (group := self._admit(len(self.rows))) else []
        # Waiting for several free slots keeps the prompts' matrix products large.
        if self.sizes.rows - len(self.rows) < self.sizes.rows / 8:
            return []
        return [*iter(partial(self._admit, 0), [])]

    def _admit(self, tokens: int) -> list[Request]:
        """Take from the queue what fits the free slots, and a pass that has `tokens` already."""
        if not self.queue:
            return []
        indices, group = list[int](), list[Request]()
        prefixes = set(np.unique(self.prefix_of[self.rows.indices]).tolist())
        free = self.sizes.rows - len(self.rows)
        while self.queue and len(group) < free and tokens < self.sizes.tokens:
            index, request = self.queue[0]
            if (prefix := int(self.prefix_of[index])) not in prefixes:
                if len(prefixes) == self.sizes.prefixes:
                    break
                tokens += request.shared
            prefixes.add(prefix)
            twin = group and not self.needs.history and request.reads_like(group[-1])
            tokens += 1 if twin else len(request.own)
            indices.append(index)
            group.append(self.queue.popleft()[1])
        if indices:
            self.rows.add(indices)
        return group

    def _choose(self, states: list[Tensor]) -> Ints:
        chosen, flight = [], self.flights[0]
        # Logits are far wider than anything else, so the rule sees a few rows at a time.
        count = max(1, self.sizes.logit_rows // states[0].shape[1])
        places, ends = self.rows.asked()
        for start in range(0, len(places), count):
            part = slice(start, start + count)
            some, tokens = [each[part] for each in states], None
            if not self.retrieves:
                tokens = flight.choose(self.rule, self.penalty, start, some[0])
            if tokens is None:
                tokens = self._ask_rule(start, places[part], ends[part], some)
            chosen.append(tokens)
        result = torch.cat(chosen).cpu().numpy()  # the step's one wait for the device
        if (result == -1).any():
            raise UserError(
                f"{self.model.name} gave NaN or infinite logits. Its weights may be damaged, or "
                f"{self.model.dtype} may have too small a range for it."
            )
        return result

    def _ask_rule(self, start: int, places: Ints, ends: Ints, states: list[Tensor]) -> Tensor:
        step = Step(
            self.model,
            self.rows.objects(places, ends),
            final=states[0][:, 0],
            tapped=states[0][:, 1:],
            unmasked=states[1][:, 0] if self.needs.unmasked else None,
            peek=partial(self.flights[0].peek, start, self.rows.steered(places, ends)),
            penalty=self.penalty,
            texts=partial(self.rows.texts, places, ends),
            product=self.backend.head,
        )
        tokens = self.rule.choose(step)
        if not isinstance(tokens, Tensor) or tokens.shape != (len(step.rows),):
            raise self.rule.error("must give a tensor of the shape [rows].")
        # A rule that draws in Python has its tokens on the CPU.
        return tokens.to(step.final.device).where(torch.as_tensor(step.finite), -1)


def _unsteered(request: Request) -> Request:
    return replace(request, mask=None, vector=None)
