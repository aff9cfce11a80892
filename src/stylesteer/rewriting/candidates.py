"""Run methods on sentences. One that chooses makes candidates until one is good enough."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from stylesteer.base.storage import seed_for
from stylesteer.engine.interventions import Lora, Mask, SteeringVector
from stylesteer.engine.rule import DECODINGS
from stylesteer.rewriting.checks.reasons import Candidate, verdicts
from stylesteer.rewriting.choosing import Rating, already_styled, may_help, presented, rate
from stylesteer.rewriting.method import Attempt, Method
from stylesteer.rewriting.rewriter import Rewrite, Rewriter, Task
from stylesteer.scores.form import words
from stylesteer.steering.component import Component, StylePair

# Further rounds of sampling, if a method's own candidates give too few alternatives.
_SAMPLED_ROUNDS = 3


@dataclass(frozen=True)
class Input:
    """A sentence, and how it is to be rewritten."""

    text: str
    method: Method
    pair: StylePair
    alternatives: int = 0
    # Why a candidate cannot stand in the sentence's document.
    faults: Callable[[str], tuple[str, ...]] = lambda output: ()


@dataclass(frozen=True)
class Output(Rewrite):
    """`tokens` counts those of every candidate."""

    candidates: int
    flagged: bool  # No candidate was acceptable, and the output is the source.
    reasons: tuple[str, ...] = ()  # why the best of them was not
    alternatives: tuple[str, ...] = ()

    def record(self) -> dict[str, Any]:
        """What a run stores."""
        return {k: v for k, v in vars(self).items() if k not in ("reasons", "alternatives")}


def rewrite_all(
    rewriter: Rewriter,
    inputs: Sequence[Input],
    finished: Callable[[int], object] = lambda count: None,
) -> list[Output]:
    """`finished` is told how many more attempts have been made, or are no longer needed."""
    try:
        _embed([(each, each.text) for each in inputs])
        pools = [_Pool(each) for each in inputs]
        while wanted := [(pool, task) for pool in pools for task in pool.next_round()]:
            rewrites = rewriter.rewrite([task for _, task in wanted], finished)
            made = [(pool, pool.add(e)) for (pool, _), e in zip(wanted, rewrites, strict=True)]
            _rate([(p, e) for p, e in made if p.input.method.choose], rewriter.is_name)
    finally:  # A server must not keep users' texts in the cache, even after an error.
        for embed in {each.pair.models.embed for each in inputs if each.method.uses_encoder}:
            embed.forget()
    finished(sum(max(0, len(pool.input.method.attempts) - len(pool.rewrites)) for pool in pools))
    return [pool.output() for pool in pools]


def task_for(text: str, attempt: Attempt, pair: StylePair, number: int = 0) -> Task:
    """`number` counts the sentence's attempts, so that its samples differ."""
    seed = seed_for(pair.seed, number) if number and attempt.decoding.samples else pair.seed
    how: dict[str, Any] = {each.provides: _steer(each, pair, text) for each in attempt.components}
    how |= {"prompt": attempt.prompt, "repetition_penalty": attempt.repetition_penalty}
    how |= {"demonstrations": pair.demonstrations}
    styles = pair.source.description, pair.target.description
    return Task(text, *styles, attempt.decoding, seed=seed, **how)


def _steer(component: Component, pair: StylePair, text: str) -> Any:
    kinds = {"mask": Mask, "vector": SteeringVector, "examples": tuple, "adapter": Lora}
    found, kind = component.steer(pair, text), kinds.get(component.provides, object)
    if not isinstance(found, kind):
        raise component.error(f"must give a {kind.__name__}, not {type(found).__name__}.")
    if isinstance(found, Mask | SteeringVector):
        model = pair.models.language
        array = found.neurons if isinstance(found, Mask) else found.values
        stream = isinstance(found, SteeringVector) and found.site == "stream"
        shape = model.shape.layers, model.head.in_features if stream else model.shape.ffn_width
        if array.shape != shape:
            raise component.error(f"must give an array of the shape {shape}, not {array.shape}.")
    return found


@dataclass
class _Pool:
    """The candidates for one sentence."""

    input: Input
    rounds: int = 0
    rewrites: list[Rewrite] = field(default_factory=list)
    ratings: dict[Rewrite, Rating] = field(default_factory=dict)
    # Fixed once the method would stop, so that asking for alternatives does not change it.
    chosen: Output | None = None

    def next_round(self) -> list[Task]:
        text, method, pair = self.input.text, self.input.method, self.input.pair
        choice, rounds = method.choose, method.rounds
        if choice and choice.keep_styled and already_styled(text, pair, self.ratings.values()):
            self.chosen = self._paid_for(Rewrite(text, "", "answer", 0))
            return []
        satisfied = any(each.suffices for each in self.ratings.values())
        if not self.chosen and (satisfied or self.rounds == len(rounds)):
            self.chosen = self._best()
        missing = self.input.alternatives - len(self._others())
        if self.chosen and (missing <= 0 or self.rounds == len(rounds) + _SAMPLED_ROUNDS):
            return []
        made = self.ratings.values()
        while self.rounds < len(rounds) - 1 and not may_help(rounds[self.rounds], pair, made):
            self.rounds += 1
        sample = rounds[0][0].model_copy(update={"decoding": DECODINGS["nucleus"]()})
        attempts = rounds[self.rounds] if self.rounds < len(rounds) else [sample] * 2 * missing
        self.rounds += 1
        return [
            task_for(text, attempt, pair, number)
            for number, attempt in enumerate(attempts, len(self.rewrites))
        ]

    def add(self, rewrite: Rewrite) -> Rewrite:
        output = presented(rewrite.output, self.input.pair, self.input.method.choose)
        self.rewrites.append(replace(rewrite, output=output))
        return self.rewrites[-1]

    def output(self) -> Output:
        assert self.chosen
        return replace(self.chosen, alternatives=self._others()[: self.input.alternatives])

    def _ranked(self) -> list[Rewrite]:
        return sorted(self.ratings, key=lambda each: self.ratings[each].rank)

    def _best(self) -> Output:
        best = (self._ranked() or self.rewrites)[0]
        if reasons := self.ratings[best].reasons if self.ratings else ():
            best = replace(best, output=self.input.text, raw="", stop="answer")
        return self._paid_for(best, reasons)

    def _paid_for(self, best: Rewrite, reasons: tuple[str, ...] = ()) -> Output:
        tokens, count = sum(each.tokens for each in self.rewrites), len(self.rewrites)
        return Output(best.output, best.raw, best.stop, tokens, count, bool(reasons), reasons)

    def _others(self) -> tuple[str, ...]:
        """The acceptable candidates whose words differ from the output, source and each other."""
        if not self.chosen or not self.input.alternatives:
            return ()
        found = dict.fromkeys((tuple(words(e)) for e in (self.input.text, self.chosen.output)), "")
        for each in self._ranked():
            if not self.ratings[each].reasons:
                found.setdefault(tuple(words(each.output)), each.output)
        return tuple(filter(None, found.values()))


def _rate(made: Sequence[tuple[_Pool, Rewrite]], is_name: Callable[[str], bool]) -> None:
    """Each new candidate, with the models' work in batches."""
    _embed([(pool.input, each.output) for pool, each in made])
    groups: dict[float | None, list[tuple[_Pool, Rewrite]]] = defaultdict(list)
    for pool, each in made:
        assert pool.input.method.choose
        if each not in pool.ratings:
            groups[pool.input.method.choose.least_entailment].append((pool, each))
    for least, group in groups.items():
        candidates = [
            Candidate(pool.input.text, each.output, each.stop == "length", pool.input.pair)
            for pool, each in group
        ]
        found = verdicts(candidates, is_name, least)
        for (pool, each), candidate, verdict in zip(group, candidates, found, strict=True):
            assert pool.input.method.choose
            verdict = replace(verdict, reasons=(*pool.input.faults(each.output), *verdict.reasons))
            pool.ratings[each] = rate(candidate, verdict, pool.input.method.choose)


def _embed(texts: Sequence[tuple[Input, str]]) -> None:
    """Fill the encoder's cache in one batch, so that later calls for single texts are free."""
    wanted = [(each.pair.models.embed, text) for each, text in texts if each.method.uses_encoder]
    for embed in {embed for embed, _ in wanted}:
        embed([text for own, text in wanted if own is embed])
