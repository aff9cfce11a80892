"""What is known of one direction, and the task that it makes of a sentence and an attempt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from stylesteer.base.arrays import Floats
from stylesteer.base.fingerprints import fingerprint
from stylesteer.base.storage import seed_for
from stylesteer.engine.mask import Mask
from stylesteer.rewriting.method import Attempt
from stylesteer.rewriting.rewriter import Task
from stylesteer.steering.datastore.interpolation import Retrieval
from stylesteer.steering.datastore.store import Datastore
from stylesteer.steering.settings import MaskSettings, ShiftSettings, VectorSettings
from stylesteer.steering.statistics import Statistics

if TYPE_CHECKING:  # Slow to import, and most methods do without.
    from stylesteer.rewriting.selector import Embedder, Selector


@dataclass
class Guide:
    """A part that no method needs may be missing. Pairs are of source and target."""

    words: tuple[str, str]
    seed: int
    statistics: tuple[Statistics, Statistics] | None = None
    tuned_k: Mapping[str, int] = field(default_factory=dict)  # by mask selector
    store: Datastore | None = None
    examples: Sequence[str] = ()  # of the target
    embedder: "Embedder | None" = None
    selector: "Selector | None" = None  # toward the target
    _built: dict[object, Any] = field(default_factory=dict, init=False)

    def task(self, text: str, attempt: Attempt, number: int) -> Task:
        """`number` counts the sentence's attempts, so that its samples differ."""
        retrieval, push = None, attempt.vector or attempt.shift
        if attempt.retrieval:
            assert self.store
            retrieval = Retrieval.of(self.store, attempt.retrieval)
        return Task(
            text,
            *self.words,
            attempt.decoding,
            mask=self.mask(attempt.mask) if attempt.mask else None,
            seed=seed_for(self.seed, number) if number and attempt.decoding.samples else self.seed,
            retrieval=retrieval,
            push=self._build(push) if push else None,
            examples=self._nearest(text, attempt.examples),
        )

    def k(self, settings: MaskSettings) -> int:
        return self.tuned_k[settings.tuned_as] if settings.tuned_as else settings.k or 0

    def mask(self, settings: MaskSettings) -> Mask:
        return self._build(settings, self.k(settings), self.seed)

    def _build(self, settings: MaskSettings | ShiftSettings | VectorSettings, *more: int) -> Any:
        assert self.statistics
        if settings not in self._built:
            self._built[settings] = settings.build(*self.statistics, *more)
        return self._built[settings]

    @cached_property
    def _example_embeddings(self) -> Floats:
        assert self.embedder
        return self.embedder(self.examples)

    def _nearest(self, text: str, count: int) -> tuple[str, ...]:
        """The nearest comes last, next to the sentence."""
        if not count or not self.examples:
            return ()
        assert self.embedder
        order = np.argsort(-self._example_embeddings @ self.embedder([text])[0], kind="stable")
        nearest = (self.examples[place] for place in order[: count + 1])
        return tuple(e for e in nearest if fingerprint(e) != fingerprint(text))[:count][::-1]
