"""What a decoding rule may look at to choose a token."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from stylesteer.engine.layers import is_plain_linear, linear
from stylesteer.engine.neighbours import keys_of
from stylesteer.engine.request import Request
from stylesteer.models.language_model import LanguageModel


@dataclass(frozen=True)
class Penalty:
    """Keskar et al.'s repetition penalty, over the prompt and the output so far."""

    strength: float = 1.0
    exempt: frozenset[int] = frozenset()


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
    # Stays on the device, so that the check costs no synchronisation of its own.
    finite: Tensor | bool = True

    def head(self, hidden: Tensor) -> Tensor:
        """[rows, ..., hidden size] -> [rows, ..., vocabulary], in float32, before `model.cap`."""
        head = self.model.head
        logits = (linear(head, hidden) if is_plain_linear(head) else head(hidden)).float()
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
        strength, exempt = self.penalty.strength, self.penalty.exempt
        if strength == 1:
            return scores
        seen = [{*row.request.prompt, *row.tokens} - exempt for row in self.rows]
        rows = np.repeat(np.arange(len(seen)), [len(tokens) for tokens in seen])
        tokens = np.array([token for tokens in seen for token in tokens], np.int64)
        cells = tuple(torch.from_numpy(np.stack([rows, tokens])).to(scores.device))
        old = scores[cells]
        scores[cells] = torch.where(old < 0, old * strength, old / strength)
        return scores
