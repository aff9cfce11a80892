"""Rewrite many sentences, each in its own way, in as few batches as possible."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from stylesteer.base.shorthand import spelt_out
from stylesteer.base.storage import seed_for
from stylesteer.engine.interventions import Lora, Mask, Mixture, SteeringVector
from stylesteer.engine.loop import Engine
from stylesteer.engine.request import Completion, Request, Stop
from stylesteer.engine.rule import DecodingRule
from stylesteer.engine.step import Penalty
from stylesteer.rewriting.answer import ENDINGS
from stylesteer.rewriting.driver import DriverPrompt
from stylesteer.rewriting.prompt import CarefulPrompt, EditorPrompt, Prompt
from stylesteer.rewriting.saved import SavedCompletions
from stylesteer.rewriting.settings import Generation, PromptKind
from stylesteer.scores.form import surface_flaw
from stylesteer.steering.component import Demonstrations

_PROMPTS = {
    "quoted": Prompt,
    "editor": EditorPrompt,
    "careful": CarefulPrompt,
    "driver": DriverPrompt,
}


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
    adapter: Lora | None = None
    prompt: PromptKind = "quoted"
    repetition_penalty: float | None = None  # the run's, if None
    demonstrations: Demonstrations = ()

    def prompt_for(self, tokenizer: Any, instruction: str) -> Prompt:
        prompt = _PROMPTS[self.prompt](tokenizer, instruction, self.source, self.target)
        prompt.demonstrations = self.demonstrations
        return prompt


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
        self._prompts: dict[object, Prompt] = {}

    def rewrite(
        self, tasks: Sequence[Task], finished: Callable[[int], object] = lambda count: None
    ) -> list[Rewrite]:
        """`finished` is told how many more tasks are done. Equal tasks are generated once."""
        groups: dict[object, dict[Task, int]] = defaultdict(lambda: defaultdict(int))
        for task in tasks:
            groups[task.decoding, _PROMPTS[task.prompt].quoted, task.repetition_penalty][task] += 1
        done: dict[Task, Rewrite] = {}
        for counts in groups.values():
            unique = list(counts)
            for index, completion in self._generate(unique):
                task = unique[index]
                done[task] = self.read(task, completion)
                finished(counts[task])
        return [done[task] for task in tasks]

    def request(self, task: Task) -> Request:
        prompt = self._prompt(task)
        tokens, shared = prompt.encode(task.text, task.examples)
        return Request(
            tokens,
            max_new_tokens=prompt.most_tokens(task.text, self._model.context_length - len(tokens)),
            shared=shared,
            mask=task.mask if task.mask and task.mask.size else None,
            vector=task.vector,
            retrieval=task.retrieval,
            adapter=task.adapter,
            source=spelt_out(task.text),
            seed=seed_for(task.seed, task.text),
            answered=partial(self._answered, prompt, task.text),
            endings=self._endings if prompt.quoted and not self._abandon else None,
        )

    def read(self, task: Task, completion: Completion) -> Rewrite:
        raw = self._model.decode(completion.tokens)
        prompt, stop = self._prompt(task), completion.stop
        if stop == "length" and prompt.whole(raw):
            stop = "answer"
        output = prompt.answer(raw, task.text, finished=stop != "length")
        return Rewrite(output, raw, stop, len(completion.tokens))

    def is_name(self, word: str) -> bool:
        """A word that takes fewer tokens with its capital usually has one."""
        capital, small = self._model.tokenizer([f" {word}", f" {word.lower()}"])["input_ids"]
        return len(capital) < len(small)

    def penalty(self, task: Task) -> Penalty:
        strength = task.repetition_penalty or self._settings.repetition_penalty
        if strength == 1 or not self._prompt(task).quoted:
            return Penalty(strength)
        # The prompt holds quotes and line breaks, and penalising them would keep answers from
        # ending. Were `."` spared and not `.`, they would end at their first full stop.
        texts = self._model.token_texts
        marks = {texts[token].rstrip(ENDINGS) for token in self._endings}
        marks = {mark for mark in marks if mark.strip() and not any(map(str.isalnum, mark))}
        spared = {token for token, text in enumerate(texts) if text in marks}
        return Penalty(strength, self._endings | spared | self._model.stop_ids)

    def _prompt(self, task: Task) -> Prompt:
        key = task.prompt, task.source, task.target, task.demonstrations
        if key not in self._prompts:
            self._prompts[key] = task.prompt_for(self._model.tokenizer, self._settings.instruction)
        return self._prompts[key]

    def _generate(self, tasks: list[Task]) -> Iterator[tuple[int, Completion]]:
        """The tasks must share one decoding rule and penalty."""
        requests, first = [*map(self.request, tasks)], tasks[0]
        penalty = self.penalty(first)
        if self._saved is None:
            return self._engine.generate(requests, first.decoding, penalty)
        return self._saved.generate(self._engine, requests, first.decoding, penalty)

    @cached_property
    def _endings(self) -> frozenset[int]:
        return self._model.tokens_with(ENDINGS)

    def _answered(self, prompt: Prompt, source: str, tokens: list[int]) -> bool:
        if self._abandon and prompt.quoted:
            flaw = surface_flaw(source, self._model.decode(tokens), cut=False)
            if flaw in ("loop", "run-on"):
                return True
        # Whether a quote opens or closes may show only in the token after it.
        if prompt.quoted and self._endings.isdisjoint(tokens[-2:]):
            return False
        return prompt.ended(self._model.decode(tokens), source)
