"""What the engine is asked for, and what it gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from stylesteer.engine.interventions import Lora, Mask, Mixture, SteeringVector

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
    retrieval: Mixture | None = None
    seed: int = 0
    # Told the new tokens so far; true once the answer is complete.
    answered: Callable[[list[int]], bool] | None = None
    # If given, `answered` is asked only when one of the last two tokens is among these.
    endings: frozenset[int] | None = None
    adapter: Lora | None = None
    source: str = ""  # the text to rewrite, if that is only a part of the prompt

    @cached_property
    def own(self) -> tuple[int, ...]:
        return self.prompt[self.shared :]

    @cached_property
    def prefix(self) -> "Prefix":
        return Prefix(self.prompt[: self.shared], self.mask, self.style if self.shared else 0)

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
