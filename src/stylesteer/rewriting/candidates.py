"""Run methods on sentences. One that chooses makes candidates until one is good enough."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from stylesteer.base.storage import seed_for
from stylesteer.engine.interventions import Mask, SteeringVector
from stylesteer.rewriting.facts import lost_facts
from stylesteer.rewriting.method import Attempt, Method
from stylesteer.rewriting.rewriter import Rewrite, Rewriter, Task
from stylesteer.rewriting.selector import Selector
from stylesteer.scores.form import surface_flaw
from stylesteer.steering.component import Component, StylePair


@dataclass(frozen=True)
class Input:
    """A sentence, and how it is to be rewritten."""

    text: str
    method: Method
    pair: StylePair


@dataclass(frozen=True)
class Output(Rewrite):
    """`tokens` counts those of every candidate."""

    candidates: int
    flagged: bool  # No candidate was acceptable, and the output is the source.


def rewrite_all(
    rewriter: Rewriter,
    inputs: Sequence[Input],
    finished: Callable[[int], object] = lambda count: None,
) -> list[Output]:
    """`finished` is told how many more attempts have been made, or are no longer needed."""
    pools = [_Pool(each) for each in inputs]
    _embed([(each, each.text) for each in inputs])
    while wanted := [(pool, task) for pool in pools for task in pool.next_round()]:
        rewrites = rewriter.rewrite([task for _, task in wanted], finished)
        made = [(pool, each) for (pool, _), each in zip(wanted, rewrites, strict=True)]
        _embed([(pool.input, each.output) for pool, each in made])
        for pool, each in made:
            pool.add(each, rewriter.is_name)
    for embed in {each.pair.models.embed for each in inputs if each.method.uses_encoder}:
        embed.forget()
    finished(sum(len(pool.input.method.attempts) - len(pool.rewrites) for pool in pools))
    return [pool.output() for pool in pools]


def task_for(text: str, attempt: Attempt, pair: StylePair, number: int = 0) -> Task:
    """`number` counts the sentence's attempts, so that its samples differ."""
    seed = seed_for(pair.seed, number) if number and attempt.decoding.samples else pair.seed
    steering = {each.provides: _steer(each, pair, text) for each in attempt.components}
    return Task(
        text,
        pair.source.description,
        pair.target.description,
        attempt.decoding,
        seed=seed,
        prompt=attempt.prompt,
        repetition_penalty=attempt.repetition_penalty,
        **steering,
    )


def _steer(component: Component, pair: StylePair, text: str) -> Any:
    kinds: dict[str, type] = {"mask": Mask, "vector": SteeringVector, "examples": tuple}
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
    merits: dict[Rewrite, float] = field(default_factory=dict)  # of the acceptable ones

    def next_round(self) -> list[Task]:
        text, method, pair = self.input.text, self.input.method, self.input.pair
        enough = method.choose.enough if method.choose else None
        satisfied = enough is not None and any(each >= enough for each in self.merits.values())
        if satisfied or self.rounds == len(method.rounds):
            return []
        attempts = enumerate(method.rounds[self.rounds], len(self.rewrites))
        self.rounds += 1
        return [task_for(text, attempt, pair, number) for number, attempt in attempts]

    def add(self, rewrite: Rewrite, is_name: Callable[[str], bool]) -> None:
        self.rewrites.append(rewrite)
        source, pair, choice = self.input.text, self.input.pair, self.input.method.choose
        if not choice or surface_flaw(source, rewrite.output, rewrite.stop == "length"):
            return
        selector, place = pair.target.learnt(Selector), pair.source.place
        before, after = pair.models.embed([source, rewrite.output])
        style, meaning = selector.style(place, after), selector.meaning(place, before, after)
        # A copy is an answer only for a sentence that already has the target style.
        least_style = max(choice.least_style, 0.5 * (rewrite.output == source))
        passes = style >= least_style and meaning >= choice.least_meaning
        if passes and not lost_facts(source, rewrite.output, is_name):
            self.merits[rewrite] = float(style) * float(meaning)

    def output(self) -> Output:
        flagged = bool(self.input.method.choose and not self.merits)
        # Rounded, so that an embedding's last bits do not decide between equal texts.
        best = max(self.merits, key=lambda e: round(self.merits[e], 4), default=self.rewrites[0])
        if flagged:
            best = replace(best, output=self.input.text, raw="", stop="answer")
        tokens = sum(each.tokens for each in self.rewrites)
        return Output(best.output, best.raw, best.stop, tokens, len(self.rewrites), flagged)


def _embed(texts: Sequence[tuple[Input, str]]) -> None:
    """In one batch, ahead of the single calls."""
    wanted = [(each.pair.models.embed, text) for each, text in texts if each.method.uses_encoder]
    for embed in {embed for embed, _ in wanted}:
        embed([text for own, text in wanted if own is embed])
