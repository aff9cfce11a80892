"""The one generation loop: keep the batch full, let the rule choose, hand back finished rows."""

import logging
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import torch
from torch import Tensor

from stylesteer.base.errors import UserError
from stylesteer.engine.batch import Batch
from stylesteer.engine.drafting import drafts
from stylesteer.engine.neighbours import key_module
from stylesteer.engine.request import Completion, Prefix, Request, Stop
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.engine.sharing import with_shared_starts
from stylesteer.engine.sizing import Sizes, choose_sizes
from stylesteer.engine.step import Penalty, Row, Step
from stylesteer.models.language_model import LanguageModel

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Engine:
    model: LanguageModel
    # The most rows in flight; sized from memory when None.
    batch_size: int | None = None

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
        sizes = choose_sizes(self.model, [*waiting.values()], needs, self.batch_size)
        while waiting:
            try:
                for index, done in _Run(self.model, waiting, rule, needs, penalty, sizes).results():
                    del waiting[index]
                    yield index, done
            except torch.OutOfMemoryError:
                if sizes.rows == 1:
                    raise UserError(
                        f"{self.model.name} ran out of memory on a single row. Give it more "
                        "memory, or shorten the prompt or the output."
                    ) from None
                # Outputs do not depend on the batch, so unfinished rows simply start again.
                sizes = sizes.halved()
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
        model: LanguageModel,
        waiting: dict[int, Request],
        rule: DecodingRule,
        needs: Needs,
        penalty: Penalty,
        sizes: Sizes,
    ) -> None:
        self.model, self.rule, self.sizes = model, rule, sizes
        self.needs, self.penalty = needs, penalty
        self.queue = deque(Row(index, request) for index, request in waiting.items())
        self.rows: list[Row] = []
        batch = partial(
            Batch, model, sizes.rows, sizes.capacity, sizes.prefix_capacity, sizes.prefixes
        )
        self.batches = [batch(self.needs.taps, self.queue[0].request.adapter)]
        self.batches += [batch()] if self.needs.unmasked else []

    def results(self) -> Iterator[tuple[int, Completion]]:
        while self.rows or self.queue:
            yield from self._step()

    @torch.inference_mode()
    def _step(self) -> list[tuple[int, Completion]]:
        guesses = drafts(self.rows, self.sizes.free_tokens) if self.rows else []
        passes = [self._advance(guesses)] if self.rows else []
        # Waiting for several free slots keeps the prompts' matrix products large.
        if self.queue and self.sizes.rows - len(self.rows) >= self.sizes.rows / 8:
            while newcomers := self._admit():
                passes.append(self._prefill(newcomers))
        guesses += [()] * (len(self.rows) - len(guesses))
        # The rule sees a row once for each drafted token too, as the row would be by then.
        asked = [
            replace(row, tokens=[*row.tokens, *guess[:count]]) if count else row
            for row, guess in zip(self.rows, guesses, strict=True)
            for count in range(len(guess) + 1)
        ]
        tokens = iter(self._choose(asked, [torch.cat(each) for each in zip(*passes, strict=True)]))

        finished = {}
        for place, (row, guess) in enumerate(zip(self.rows, guesses, strict=True)):
            if stop := self._extend(place, guess, [*islice(tokens, len(guess) + 1)]):
                finished[place] = (row.index, Completion(row.tokens, stop))
        if finished:
            self._drop(set(finished))
        return list(finished.values())

    def _extend(self, place: int, guess: Sequence[int], chosen: list[int]) -> Stop | None:
        """By the chosen tokens, up to the first that was not guessed."""
        row = self.rows[place]
        for count, token in enumerate(chosen):
            row.tokens.append(token)
            if stop := self._stop(row):
                return stop
            if count < len(guess) and token != guess[count]:
                for batch in self.batches:
                    batch.take_back(place, len(guess) - count)
                break
        return None

    def _advance(self, guesses: list[tuple[int, ...]]) -> list[Tensor]:
        runs = [(row.tokens[-1], *guess) for row, guess in zip(self.rows, guesses, strict=True)]
        states = [batch.advance(runs) for batch in self.batches]
        if self.needs.history:
            for row, final in zip(self.rows, states[0][:, :1], strict=True):
                row.history.append(final.clone())
        return states

    def _admit(self) -> list[Row]:
        """Take from the queue what fits the free slots and one forward pass."""
        newcomers: list[Row] = []
        prefixes = {row.request.prefix for row in self.rows}
        tokens = 0
        while self.queue and len(self.rows) < self.sizes.rows and tokens < self.sizes.tokens:
            request = self.queue[0].request
            if request.prefix not in prefixes:
                if len(prefixes) == self.sizes.prefixes:
                    break
                tokens += request.shared
            prefixes.add(request.prefix)
            twin = (
                newcomers and not self.needs.history and request.reads_like(self.rows[-1].request)
            )
            tokens += 1 if twin else len(request.own)
            newcomers.append(self.queue.popleft())
            self.rows.append(newcomers[-1])
        return newcomers

    def _prefill(self, rows: list[Row]) -> list[Tensor]:
        requests = [row.request for row in rows]
        batch = self.batches[0]
        states = [batch.add(requests, every_token=self.needs.history, share=not self.needs.history)]
        if self.needs.history:
            prompts = states[0].split([len(request.own) for request in requests])
            for row, own in zip(rows, prompts, strict=True):
                row.history = [batch.prefix_states(row.request.prefix), own[:, 0].clone()]
            states = [torch.stack([own[-1] for own in prompts])]
        if self.needs.unmasked:
            plain = [replace(each, mask=None, vector=None) for each in requests]
            states.append(self.batches[1].add(plain, share=True))
        return states

    def _choose(self, rows: list[Row], states: list[Tensor]) -> list[int]:
        chosen = []
        # Logits are far wider than anything else, so the rule sees a few rows at a time.
        count = max(1, self.sizes.logit_rows // states[0].shape[1])
        for start in range(0, len(rows), count):
            part = slice(start, start + count)
            step = Step(
                self.model,
                rows[part],
                final=states[0][part, 0],
                tapped=states[0][part, 1:],
                unmasked=states[1][part, 0] if self.needs.unmasked else None,
                peek=partial(self.batches[0].peek, start),
                penalty=self.penalty,
            )
            tokens = self.rule.choose(step)
            if not isinstance(tokens, Tensor) or tokens.shape != (len(step.rows),):
                raise self.rule.error("must give a tensor of the shape [rows].")
            chosen.append(tokens.where(torch.as_tensor(step.finite), -1))
        result = torch.cat(chosen).tolist()  # the step's one wait for the device
        if -1 in result:
            raise UserError(
                f"{self.model.name} gave NaN or infinite logits. Its weights may be damaged, or "
                f"{self.model.dtype} may have too small a range for it."
            )
        return result

    def _stop(self, row: Row) -> Stop | None:
        if row.tokens[-1] in self.model.stop_ids:
            return "eos"
        if row.request.answered and row.request.answered(row.tokens):
            return "answer"
        return "length" if len(row.tokens) >= row.request.max_new_tokens else None

    def _drop(self, finished: set[int]) -> None:
        """Fill the gaps from the end, so that few rows move."""
        count = len(self.rows) - len(finished)
        movers = (place for place in range(count, len(self.rows)) if place not in finished)
        order = [next(movers) if place in finished else place for place in range(count)]
        self.rows = [self.rows[place] for place in order]
        for batch in self.batches:
            batch.keep(order)
