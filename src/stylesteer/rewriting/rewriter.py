"""Rewrite many sentences, each in its own way, in as few batches as possible."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from stylesteer.base.storage import seed_for
from stylesteer.engine.interventions import Mask, Mixture, SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.neighbours import with_neighbours
from stylesteer.engine.request import Completion, Request, Stop
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.step import Penalty
from stylesteer.rewriting.answer import ENDINGS, answer_end, clean
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.settings import Generation
from stylesteer.scores.form import surface_flaw


@dataclass(frozen=True)
class Task:
    text: str
    source: str  # the styles, in the prompt's words
    target: str
    decoding: DecodingRule
    mask: Mask | None = None
    seed: int = 0
    retrieval: Mixture | None = None
    vector: SteeringVector | None = None
    examples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rewrite:
    output: str
    raw: str
    stop: Stop
    tokens: int


class Rewriter:
    def __init__(
        self,
        engine: Engine,
        settings: Generation,
        saved: SavedCompletions | None = None,
        abandon: bool = False,
    ) -> None:
        """`abandon` ends an output once it loops or runs on, where it will be rejected anyway."""
        assert not (saved and abandon), "a saved completion must be whole"
        self._abandon = abandon
        self._engine, self._model = engine, engine.model
        self._settings, self._saved = settings, saved
        self._prompts: dict[tuple[str, str], Prompt] = {}

    def rewrite(
        self, tasks: Sequence[Task], finished: Callable[[int], object] = lambda count: None
    ) -> list[Rewrite]:
        """`finished` is told how many more tasks are done. Equal tasks are generated once."""
        groups: dict[DecodingRule, dict[Task, int]] = defaultdict(lambda: defaultdict(int))
        for task in tasks:
            groups[task.decoding][task] += 1
        done: dict[Task, Rewrite] = {}
        for decoding, counts in groups.items():
            unique = list(counts)
            for index, completion in self._generate([*map(self.request, unique)], decoding):
                task = unique[index]
                done[task] = self.read(task, completion)
                finished(counts[task])
        return [done[task] for task in tasks]

    def request(self, task: Task) -> Request:
        tokenizer, styles = self._model.tokenizer, (task.source, task.target)
        if styles not in self._prompts:
            self._prompts[styles] = Prompt(tokenizer, self._settings.instruction, *styles)
        prompt, shared = self._prompts[styles].encode(task.text, task.examples)
        length = len(tokenizer.encode(task.text, add_special_tokens=False))
        return Request(
            prompt,
            # Anything longer would fail the well-formed test, so generating it is waste.
            max_new_tokens=2 * length + 16,
            shared=shared,
            mask=task.mask if task.mask and task.mask.size else None,
            vector=task.vector,
            retrieval=task.retrieval,
            seed=seed_for(task.seed, task.text),
            answered=partial(self._answered, task.text),
        )

    def read(self, task: Task, completion: Completion) -> Rewrite:
        raw = self._model.decode(completion.tokens)
        output = clean(raw, task.text, finished=completion.stop != "length")
        return Rewrite(output, raw, completion.stop, len(completion.tokens))

    def is_name(self, word: str) -> bool:
        """A word that takes fewer tokens with its capital usually has one."""
        capital, small = self._model.tokenizer([f" {word}", f" {word.lower()}"])["input_ids"]
        return len(capital) < len(small)

    @cached_property
    def penalty(self) -> Penalty:
        # The prompt holds quotes and line breaks; penalising them would keep answers from ending.
        return Penalty(self._settings.repetition_penalty, self._endings | self._model.stop_ids)

    def _generate(
        self, requests: list[Request], decoding: DecodingRule
    ) -> Iterator[tuple[int, Completion]]:
        rule = with_neighbours(decoding, requests)
        generate = partial(self._engine.generate, rule=rule, penalty=self.penalty)
        if self._saved is None:
            return generate(requests)
        return self._saved.generate(requests, decoding, self.penalty.strength, generate)

    @cached_property
    def _endings(self) -> frozenset[int]:
        tokenizer = self._model.tokenizer
        texts = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
        return frozenset(i for i, text in enumerate(texts) if any(end in text for end in ENDINGS))

    def _answered(self, source: str, tokens: list[int]) -> bool:
        if self._abandon:
            flaw = surface_flaw(source, self._model.decode(tokens), cut=False)
            if flaw in ("loop", "run-on"):
                return True
        # Whether a quote opens or closes may show only in the token after it.
        if self._endings.isdisjoint(tokens[-2:]):
            return False
        return answer_end(self._model.decode(tokens), source) is not None
