"""What a decoding rule may look at to choose a token."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from stylesteer.engine.arrays import Ints
from stylesteer.engine.neighbours import keys_of
from stylesteer.engine.request import Request
from stylesteer.models.language_model import LanguageModel


@dataclass(frozen=True)
class Penalty:
    """Keskar et al.'s repetition penalty, over the prompt and the output so far."""

    strength: float = 1.0
    exempt: frozenset[int] = frozenset()

    @cached_property
    def exempt_ids(self) -> Ints:
        return np.array([*self.exempt], np.int64)


@dataclass
class Row:
    index: int
    request: Request
    tokens: list[int] = field(default_factory=list)
    history: list[Tensor] = field(default_factory=list)  # pieces of [tokens, hidden size]


@dataclass
class Step:
    """Some rows, each waiting for its next token."""

    model: LanguageModel
    rows: list[Row]
    final: Tensor  # [rows, hidden size]
    tapped: Tensor  # [rows, taps, hidden size]
    unmasked: Tensor | None  # as `final`
    peek: Callable[[Tensor], Tensor]  # [rows, k] tokens -> [rows, k, 1 + taps, hidden size]
    penalty: Penalty
    # [rows, the longest]: each prompt and output, filled up with a token that it has.
    texts: Callable[[], Ints]
    product: Callable[[Tensor], Tensor]  # with the head's matrix, as the back end computes it
    # Stays on the device, so that the check costs no synchronisation of its own.
    finite: Tensor | bool = True

    def head(self, hidden: Tensor) -> Tensor:
        """[rows, ..., hidden size] -> [rows, ..., vocabulary], in float32, before `model.cap`."""
        logits = self.product(hidden).float()
        self.finite = self.finite & logits.sum().isfinite()
        return logits

    def logits(self) -> Tensor:
        """With each row's datastore mixed in, if it has one. Its key is the last tap."""
        logits, places = self.model.cap(self.head(self.final)), defaultdict(list)
        for place, row in enumerate(self.rows):
            if row.request.retrieval:
                places[row.request.retrieval].append(place)
        for retrieval, rows in places.items():
            keys = keys_of(self.model, self.tapped[rows, -1])
            texts = [(*self.rows[n].request.prompt, *self.rows[n].tokens) for n in rows]
            logits[rows] = retrieval.mix(logits[rows], keys, texts)
        return logits

    def penalise(self, scores: Tensor) -> Tensor:
        """Apply the repetition penalty to [rows, vocabulary], in place."""
        if (strength := self.penalty.strength) == 1:
            return scores
        texts = self.texts()
        factors = np.where(np.isin(texts, self.penalty.exempt_ids), 1, strength)
        factor = torch.from_numpy(factors).to(scores.dtype).to(scores.device)
        tokens = torch.from_numpy(texts).to(scores.device)
        # A token that occurs twice is written twice, with the same value.
        old = scores.gather(1, tokens)
        return scores.scatter_(1, tokens, torch.where(old < 0, old * factor, old / factor))
