"""The seam. The loop schedules rows; a back end runs the model on them, and holds their cache."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from stylesteer.base.errors import UserError
from stylesteer.engine.arrays import Bools, Ints
from stylesteer.engine.interventions import Lora, Mask
from stylesteer.engine.request import Request
from stylesteer.engine.rule import DecodingRule, Needs
from stylesteer.engine.sizing import Limits, Sizes
from stylesteer.engine.step import Penalty
from stylesteer.models.language_model import LanguageModel


@dataclass(frozen=True)
class Runs:
    """What each row reads next: its newest token, and then any that are drafted."""

    tokens: Ints  # laid end to end
    counts: Ints  # by row
    steered: Bools  # by token: whether its row's steering vector is still added


@dataclass(frozen=True)
class Pass:
    # [tokens, 1 + taps, hidden size]: the final, normed hidden state, and then the input of each
    # module that is tapped. First come the runs' tokens, then each new prompt's last.
    states: Tensor
    # If asked for: the final hidden states of each new prompt, in pieces of [tokens, hidden size].
    history: Sequence[list[Tensor]] = ()


class Flight(ABC):
    """The rows in flight, and their keys and values."""

    @abstractmethod
    def step(self, runs: Runs, groups: Sequence[Sequence[Request]], history: bool) -> Pass:
        """Append the runs to the rows, and add a row for each request. A group fits one pass."""

    @abstractmethod
    def peek(self, start: int, steered: Bools, candidates: Tensor) -> Tensor:
        """States of alternative next tokens, [rows, k], for the rows from `start`. None is kept."""

    @abstractmethod
    def take_back(self, rows: Ints | int, counts: Ints | int) -> None:
        """Forget some rows' last tokens."""

    @abstractmethod
    def keep(self, rows: Ints) -> None:
        """Make `rows[i]` row i, and drop the rest."""

    def choose(
        self, rule: DecodingRule, penalty: Penalty, start: int, states: Tensor
    ) -> Tensor | None:
        """What the rule would choose for the rows from `start`, if the back end has a faster way.
        A row whose logits are not finite gets -1."""
        return None


@dataclass(frozen=True)
class Backend(ABC):
    name: ClassVar[str]
    model: LanguageModel

    @abstractmethod
    def limits(self, requests: Sequence[Request], needs: Needs) -> Limits: ...

    @abstractmethod
    def flight(
        self,
        requests: Sequence[Request],
        sizes: Sizes,
        taps: Sequence[nn.Module] = (),
        adapter: Lora | None = None,
    ) -> Flight:
        """With no rows yet, and room for any of these requests."""

    def head(self, hidden: Tensor) -> Tensor:
        return self.model.head(hidden)


def gains_of(model: LanguageModel, mask: Mask) -> Tensor:
    if mask.neurons.shape != (model.shape.layers, model.shape.ffn_width):
        raise UserError(f"The mask was made for another model than {model.name}.")
    return torch.from_numpy(mask.gains)
