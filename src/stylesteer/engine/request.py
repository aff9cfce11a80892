"""What the engine is asked for, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from stylesteer.engine.interventions import Contrast, Lora, Mask, Mixture, SteeringVector

Stop = Literal["eos", "answer", "length"]


@dataclass(frozen=True)
class Request:
    prompt: tuple[int, ...]
    max_new_tokens: int = 0
    # How many leading tokens other requests have too. It must leave one token or more.
    shared: int = 0
    mask: Mask | None = None
    vector: SteeringVector | None = None
    style: float = 0  # for a model that takes a style value
    retrieval: Mixture | Contrast | None = None
    seed: int = 0
    # Told the new tokens so far; true once the answer is complete.
    answered: Callable[[list[int]], bool] | None = None
    adapter: Lora | None = None

    @cached_property
    def own(self) -> tuple[int, ...]:
        return self.prompt[self.shared :]

    @cached_property
    def prefix(self) -> "Prefix":
        return Prefix(self.prompt[: self.shared], self.mask, self.style if self.shared else 0)

    def vector_after(self, novel: int) -> SteeringVector | None:
        """The vector in force once `novel` new tokens are not among the prompt's own."""
        return (
            None
            if self.vector and self.vector.budget and novel >= self.vector.budget
            else self.vector
        )

    def reads_like(self, other: "Request") -> bool:
        """Whether both have the same keys and values, but for the prompt's last token."""
        return (self.own, self.prefix, self.style) == (other.own, other.prefix, other.style)


@dataclass(frozen=True)
class Prefix:
    """The mask acts on prompt positions too, so only rows with equal masks share a prefix."""

    tokens: tuple[int, ...]
    mask: Mask | None
    style: float


@dataclass(frozen=True)
class Completion:
    tokens: list[int]  # with the token that ended it
    stop: Stop
