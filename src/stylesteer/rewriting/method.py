"""A method is data: components that steer the model, and a rule that chooses tokens."""

import random
from collections.abc import Mapping, Sequence
from itertools import combinations, count
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, PositiveInt, TypeAdapter, model_validator

from stylesteer.base.errors import UserError
from stylesteer.base.registry import parts_in
from stylesteer.base.settings import Settings, unknown
from stylesteer.base.storage import seed_for
from stylesteer.engine.rule import Decoding
from stylesteer.engine.rules.greedy import Greedy
from stylesteer.models.families import Shape
from stylesteer.rewriting.selector import Selector
from stylesteer.rewriting.settings import PromptKind
from stylesteer.steering.artefact import Artefact
from stylesteer.steering.component import COMPONENTS, Component
from stylesteer.steering.ranking import Sweep


class Attempt(Settings):
    """One way to generate one output. Every other key names a component."""

    model_config = ConfigDict(extra="allow")

    decoding: Decoding = Greedy()
    prompt: PromptKind = "quoted"
    repetition_penalty: float | None = Field(default=None, gt=0)  # the run's, if None

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        found = {key: value for key, value in given.items() if key in cls.model_fields}
        for key in (key for key in given if key not in found):
            if key not in COMPONENTS:
                problem = unknown("key", str(key), [*COMPONENTS, *cls.model_fields])
                raise ValueError(f"{problem}, or load the plug-in that has it")
            if str(given[key]) not in ("None", "0"):  # Either says that the method lacks it.
                kind = dict[str, COMPONENTS[key]]  # type: ignore[valid-type]
                found |= TypeAdapter(kind).validate_python({key: given[key]})
        return found

    @model_validator(mode="after")
    def _check_components(self) -> Self:
        for first, second in combinations(self.components, 2):
            if first.provides == second.provides:
                raise ValueError(f"{first.name} does not go with {second.name}; remove either")
        for each in self.components:
            if each.provides == "retrieval" and not self.decoding.takes_datastore:
                raise ValueError(
                    f"{each.name} does not go with {self.decoding.name}; remove either"
                )
        return self

    @property
    def components(self) -> list[Component]:
        return list((self.model_extra or {}).values())


class Choice(Settings):
    """Make candidates a round at a time, and keep the one that the selector rates highest."""

    rounds: tuple[Annotated[tuple[Attempt, ...], Field(min_length=1)], ...] = Field(min_length=1)
    n: PositiveInt | None = None  # the most candidates
    # The merit at which no further round is made.
    enough: float | None = Field(default=None, ge=0, le=1)
    least_style: float = Field(default=0.1, ge=0, le=1)
    least_meaning: float = Field(default=0.3, ge=0, le=1)
    # With it, a candidate must pass every check of meaning.
    least_entailment: float | None = Field(default=None, ge=0, le=1)
    keep_styled: bool = False  # A source that already has the target style is returned as it is.
    tidy: bool = False  # Candidates get the capitals and end marks of the target's examples.
    # How much style a candidate needs before no further round is made.
    strength: float | None = Field(default=None, ge=0, le=1)

    @model_validator(mode="after")
    def _check_n(self) -> Self:
        if self.n and self.n > (most := sum(map(len, self.rounds))):
            raise ValueError(f"n is {self.n}, but the method has only {most} candidates")
        return self


class Method(Attempt):
    # Each of these stands instead of all other keys.
    choose: Choice | None = None
    control: Literal["copy", "unrelated", "reference"] | None = None  # needs no model
    outputs: Annotated[str, Field(min_length=1)] | None = None  # a table of someone's rewrites

    @model_validator(mode="after")
    def _check_alone(self) -> Self:
        own = (getattr(self, key) != each.default for key, each in Attempt.model_fields.items())
        steers = self.components or any(own)
        if self.outputs and (steers or self.choose or self.control):
            raise ValueError("a method with outputs reads them from a file; remove its other keys")
        if self.control and (steers or self.choose):
            raise ValueError("a control uses no model; remove its other keys")
        if self.choose and steers:
            raise ValueError(
                "a method with choose has no other keys; move them to the candidates under "
                "choose.rounds"
            )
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
    def all_components(self) -> list[Component]:
        return [component for attempt in self.attempts for component in attempt.components]

    @property
    def artefacts(self) -> list[type[Artefact]]:
        """What must be learnt for it."""
        kinds = [kind for each in self.all_components for kind in each.artefacts]
        return list(dict.fromkeys([*kinds, *([Selector] if self.choose else [])]))

    @property
    def samples(self) -> bool:
        """Whether another seed gives other outputs."""
        return self.control == "unrelated" or any(part.samples for part in parts_in(self))

    @property
    def sweeps(self) -> list[Sweep]:
        """Those that must choose a k for it."""
        return [each.sweep for each in self.all_components if each.sweep]

    @property
    def needs_training(self) -> bool:
        """Whether it needs something that is learnt from gradients, which takes minutes."""
        return any(kind.trained or kind.gradients for kind in self.artefacts)

    @property
    def needs_adapter(self) -> bool:
        return any(kind.trained for kind in self.artefacts)

    @property
    def uses_checker(self) -> bool:
        return bool(self.choose and self.choose.least_entailment is not None)

    @property
    def uses_encoder(self) -> bool:
        learns_with_it = any(kind.uses_encoder for kind in self.artefacts)
        return learns_with_it or any(each.uses_encoder for each in self.all_components)

    def control_output(self, text: str, examples: Sequence[str], seed: int, key: str) -> str:
        """Of `copy` or `unrelated`. `key` names the sentence for its draw among the `examples`."""
        if self.control == "unrelated":
            return random.Random(seed_for(seed, key)).choice(examples)
        return text

    def check(self, shape: Shape, where: str) -> None:
        """Refuse settings that do not suit a model of this shape."""
        try:
            for attempt in self.attempts:
                attempt.decoding.check(shape)
                for component in attempt.components:
                    component.check(shape)
        except UserError as error:
            raise UserError(f"{where}: {error}") from None
