"""The style model: all that is learnt from examples of two or more styles.

A workflow job fits it on a benchmark's splits and `learn` on a user's files, and a pack holds it on
disk. So what the tables measure is what users get.
"""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np

from stylesteer.base.errors import UserError
from stylesteer.base.settings import CountOrAll, Name, limit, parse, unknown
from stylesteer.models.loaded import Models
from stylesteer.rewriting.prompt import Prompt
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.settings import INSTRUCTION
from stylesteer.steering.artefact import Arrays, Artefact, FolderArtefact, TrainingData
from stylesteer.steering.component import COMPONENTS, A, Style, StylePair
from stylesteer.steering.datastore.settings import Search
from stylesteer.steering.datastore.unnamed import UnnamedFolder
from stylesteer.steering.ranking import RANKINGS


def artefact_kinds() -> dict[str, type[Artefact]]:
    """All that can be learnt, by name."""
    kinds: dict[str, type[Artefact]] = {Selector.name: Selector}
    for needs in (part.needs for parts in (COMPONENTS, RANKINGS) for part in parts.values()):
        for kind in needs:
            parse(Name, getattr(kind, "name", ""), f"The name of {kind.__name__}")
            if kinds.setdefault(kind.name, kind) is not kind:
                raise UserError(f"Two artefacts are named '{kind.name}'. Rename one.")
    return kinds


@dataclass
class StyleModel:
    """Lists have an entry for each style. What it lacks, it learns from its examples when asked."""

    styles: list[str]
    descriptions: list[str]  # the styles in the prompt's words
    examples: list[list[str]] | None
    validation: list[list[str]] | None = None  # on which datastores are tuned
    # How many examples an artefact learns from, by its `sentences`. By default, all.
    sentences: dict[str, CountOrAll] = field(default_factory=dict)
    search: Search = field(default_factory=Search)
    # By sweep, source style and target style.
    tuned_k: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)
    tuned_scale: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)
    # By artefact and a style's place.
    arrays: dict[tuple[str, int], Arrays] = field(default_factory=dict)
    folders: dict[tuple[str, int], Path | UnnamedFolder] = field(default_factory=dict)

    def place(self, style: str) -> int:
        folded = [each.casefold() for each in self.styles]
        if style.casefold() not in folded:
            raise UserError(unknown("style", style, self.styles))
        return folded.index(style.casefold())

    def has(self, kind: type[Artefact]) -> bool:
        return (kind.name, 0) in self.arrays or (kind.name, 0) in self.folders

    def fit(
        self, kinds: Iterable[type[Artefact]], models: Models, instruction: str = INSTRUCTION
    ) -> None:
        """Learn those of `kinds` that it lacks, that a pack can hold and that need no training."""
        for kind in kinds:
            if not (self.has(kind) or kind.trained or issubclass(kind, FolderArtefact)):
                with models.with_gradients() if kind.gradients else nullcontext(models) as own:
                    learnt = kind.fit(self._training_data(kind, own, instruction))
                if len(learnt) != len(self.styles):
                    raise UserError(f"{kind.__name__}.fit must give one for each style.")
                arrays = {(kind.name, n): each.arrays() for n, each in enumerate(learnt)}
                every = (array for each in arrays.values() for array in each.values())
                if kind.gradients and any(np.isnan(array).any() for array in every):
                    raise UserError(f"Learning {kind.name} gave NaN. Try it with dtype float32.")
                self.arrays |= arrays

    def fit_folder(
        self, kind: type[FolderArtefact], place: int, models: Models, folder: Path | UnnamedFolder
    ) -> None:
        kind.write(self._training_data(kind, models), place, folder)
        self.folders[kind.name, place] = folder

    def pair(
        self, source: int, target: int, models: Models, seed: int, opposite: bool = False
    ) -> StylePair:
        def style(place: int) -> Style:
            examples = self.examples[place] if self.examples else []
            shown = examples[limit(self.sentences.get(Selector.sentences, "all"))]
            learnt = partial(self._learnt, place, models)
            return Style(place, self.descriptions[place], examples, shown, learnt)

        def tuned(values: dict[str, Any]) -> dict[str, Any]:
            first, second = self.styles[source], self.styles[target]
            return {name: each[first][second] for name, each in values.items() if first in each}

        k, scale = tuned(self.tuned_k), tuned(self.tuned_scale)
        return StylePair(style(source), style(target), models, seed, k, opposite, scale)

    def _learnt(self, place: int, models: Models, kind: type[A]) -> A:
        key = kind.name, place
        if not issubclass(kind, FolderArtefact):
            self.fit([kind], models)
            return kind(**cast(Any, self.arrays[key]))
        if key not in self.folders:
            self.fit_folder(kind, place, models, UnnamedFolder(kind.name))
        return kind(self.folders[key])

    def _training_data(
        self, kind: type[Artefact], models: Models, instruction: str = INSTRUCTION
    ) -> TrainingData:
        if self.examples is None:
            raise UserError(f"Learning {kind.name} needs example sentences, and there are none.")
        texts = [each[limit(self.sentences.get(kind.sentences, "all"))] for each in self.examples]

        def loss(texts: Sequence[str], answers: Sequence[str], source: int, target: int) -> Any:
            from stylesteer.rewriting.answer_loss import answer_loss  # which imports torch

            words = self.descriptions[source], self.descriptions[target]
            prompt = Prompt(models.language.tokenizer, instruction, *words)
            return answer_loss(models.language, prompt, texts, answers)

        validation = self.validation or [[] for _ in texts]
        return TrainingData(texts, validation, models, self.search, loss)
