"""A method is data: what is done to the model, and how tokens are chosen."""

from functools import cache
from importlib.resources import files
from itertools import count
from typing import Annotated, Literal, Self

import yaml
from pydantic import Field, PositiveInt, field_validator, model_validator

from stylesteer.base.settings import Name, Settings, parse
from stylesteer.engine.settings import Decoding, Dtype, GreedySettings
from stylesteer.knnlm.settings import RetrievalSettings
from stylesteer.steering.settings import MaskSettings, ShiftSettings, VectorSettings

Need = Literal["statistics", "store", "examples", "selector"]
# The needs that the sentence encoder serves.
EMBEDDING: set[Need] = {"examples", "selector"}

SELECTOR = "intfloat/e5-small-v2"

# From Table 9 of Lai et al.
INSTRUCTION = (
    "Please transfer the following {source} style sentence into a {target} style sentence and "
    "maintain the meaning of the sentence."
)


class Attempt(Settings):
    """One way to generate one output."""

    mask: MaskSettings | None = None
    vector: VectorSettings | None = None
    shift: ShiftSettings | None = None
    # How many of the most similar target-style sentences go in the prompt.
    examples: int = Field(default=0, ge=0, le=32)
    decoding: Decoding = GreedySettings()
    # Mix in a datastore of the target style.
    retrieval: RetrievalSettings | None = None

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.retrieval and not self.decoding.takes_datastore:
            raise ValueError(f"retrieval does not go with {self.decoding.name}; remove either")
        if self.vector and self.shift:
            raise ValueError("vector does not go with shift; remove either")
        return self


class Choice(Settings):
    """Make candidates a round at a time, and keep the one that the selector rates highest."""

    rounds: tuple[Annotated[tuple[Attempt, ...], Field(min_length=1)], ...] = Field(min_length=1)
    n: PositiveInt | None = None  # the most candidates
    # The merit at which no further round is made.
    enough: float | None = Field(default=None, ge=0, le=1)
    least_style: float = Field(default=0.1, ge=0, le=1)
    least_meaning: float = Field(default=0.3, ge=0, le=1)

    @model_validator(mode="after")
    def _check_n(self) -> Self:
        if self.n and self.n > (most := sum(map(len, self.rounds))):
            raise ValueError(f"n is {self.n}, but the method has only {most} candidates")
        return self


class Method(Attempt):
    # Either of these stands instead of all other keys.
    choose: Choice | None = None
    control: Literal["copy", "unrelated", "reference"] | None = None  # needs no model

    @model_validator(mode="after")
    def _check_alone(self) -> Self:
        if len(self.model_dump(exclude_defaults=True)) > 1:
            if self.control:
                raise ValueError("a control uses no model; remove its other keys")
            if self.choose:
                raise ValueError("with choose, the other keys belong in its rounds")
        return self

    @property
    def rounds(self) -> list[list[Attempt]]:
        if not self.choose:
            return [[self]]
        allowed = iter(range(self.choose.n) if self.choose.n else count())
        rounds = [[a for a, _ in zip(each, allowed, strict=False)] for each in self.choose.rounds]
        return [each for each in rounds if each]

    @property
    def attempts(self) -> list[Attempt]:
        return [attempt for each in self.rounds for attempt in each]

    @property
    def needs(self) -> set[Need]:
        found: dict[Need, object] = {
            "statistics": any(each.mask or each.vector or each.shift for each in self.attempts),
            "store": any(each.retrieval for each in self.attempts),
            "examples": any(each.examples for each in self.attempts),
            "selector": self.choose,
        }
        return {need for need, wanted in found.items() if wanted}


class Generation(Settings):
    """What all the methods of a run have in common, so that they can be compared."""

    instruction: str = INSTRUCTION
    repetition_penalty: float = Field(default=1.0, gt=0)
    dtype: Dtype = "auto"

    @field_validator("instruction")
    @classmethod
    def _names_the_target(cls, instruction: str) -> str:
        if "{target}" not in instruction:
            raise ValueError("write {target} where the target style goes")
        return instruction


@cache
def built_in_methods() -> dict[str, Method]:
    text = files("stylesteer.rewriting").joinpath("methods.yaml").read_text(encoding="utf-8")
    return parse(dict[Name, Method], yaml.safe_load(text), "methods.yaml")
