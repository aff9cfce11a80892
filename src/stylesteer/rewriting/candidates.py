"""Run methods on sentences. One that chooses makes candidates until one is good enough."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from stylesteer.rewriting.facts import lost_facts
from stylesteer.rewriting.guide import Guide
from stylesteer.rewriting.method import EMBEDDING, Method
from stylesteer.rewriting.rewriter import Rewrite, Rewriter, Task
from stylesteer.scores.form import surface_flaw


@dataclass(frozen=True)
class Order:
    text: str
    method: Method
    guide: Guide


@dataclass(frozen=True)
class Outcome(Rewrite):
    """`tokens` counts those of every candidate."""

    candidates: int
    flagged: bool  # No candidate was acceptable, and the output is the source.


def fulfil(
    rewriter: Rewriter,
    orders: Sequence[Order],
    finished: Callable[[int], object] = lambda count: None,
) -> list[Outcome]:
    """`finished` is told how many more attempts have been made, or are no longer needed."""
    pools = [_Pool(order) for order in orders]
    _embed([(pool, pool.order.text) for pool in pools])
    while wanted := [(pool, task) for pool in pools for task in pool.next_round()]:
        rewrites = rewriter.rewrite([task for _, task in wanted], finished)
        made = [(pool, each) for (pool, _), each in zip(wanted, rewrites, strict=True)]
        _embed([(pool, each.output) for pool, each in made])
        for pool, each in made:
            pool.add(each, rewriter.is_name)
    finished(sum(len(pool.order.method.attempts) - len(pool.rewrites) for pool in pools))
    return [pool.outcome() for pool in pools]


def merit(style: float, meaning: float) -> float:
    return style * meaning


@dataclass
class _Pool:
    order: Order
    rounds: int = 0
    rewrites: list[Rewrite] = field(default_factory=list)
    merits: dict[Rewrite, float] = field(default_factory=dict)  # of the acceptable ones

    def next_round(self) -> list[Task]:
        order, choice = self.order, self.order.method.choose
        enough = choice.enough if choice else None
        satisfied = enough is not None and any(each >= enough for each in self.merits.values())
        if satisfied or self.rounds == len(order.method.rounds):
            return []
        attempts = enumerate(order.method.rounds[self.rounds], len(self.rewrites))
        self.rounds += 1
        return [order.guide.task(order.text, attempt, number) for number, attempt in attempts]

    def add(self, rewrite: Rewrite, is_name: Callable[[str], bool]) -> None:
        self.rewrites.append(rewrite)
        source, guide, choice = self.order.text, self.order.guide, self.order.method.choose
        if not choice or surface_flaw(source, rewrite.output, rewrite.stop == "length"):
            return
        assert guide.embedder and guide.selector
        before, after = guide.embedder([source, rewrite.output])
        style, meaning = guide.selector.style(after), guide.selector.meaning(before, after)
        # A copy is an answer only for a sentence that already has the target style.
        least_style = max(choice.least_style, 0.5 * (rewrite.output == source))
        passes = style >= least_style and meaning >= choice.least_meaning
        if passes and not lost_facts(source, rewrite.output, is_name):
            self.merits[rewrite] = merit(float(style), float(meaning))

    def outcome(self) -> Outcome:
        flagged = bool(self.order.method.choose and not self.merits)
        # Rounded, so that an embedding's last bits do not decide between equal texts.
        best = max(self.merits, key=lambda e: round(self.merits[e], 4), default=self.rewrites[0])
        if flagged:
            best = replace(best, output=self.order.text, raw="", stop="answer")
        tokens = sum(each.tokens for each in self.rewrites)
        return Outcome(best.output, best.raw, best.stop, tokens, len(self.rewrites), flagged)


def _embed(texts: Sequence[tuple[_Pool, str]]) -> None:
    """In one batch, ahead of the single calls."""
    for embedder in {pool.order.guide.embedder for pool, _ in texts}:
        if embedder:
            embedder([t for pool, t in texts if pool.order.method.needs & EMBEDDING])
