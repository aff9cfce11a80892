"""A component is one thing that a method does to steer a model from one style to another."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Protocol, TypeVar

from pydantic import model_serializer

from stylesteer.base.registry import Part, Registry
from stylesteer.base.settings import parse
from stylesteer.models.families import Shape
from stylesteer.models.loaded import Models
from stylesteer.steering.artefact import Artefact
from stylesteer.steering.ranking import Sweep

A = TypeVar("A", bound=Artefact)
Provided = Literal["mask", "vector", "examples", "retrieval", "adapter"]
Demonstrations = tuple[tuple[str, str], ...]  # sentences and their rewrites


class Learnt(Protocol):
    def __call__(self, kind: type[A], /) -> A: ...


@dataclass(frozen=True)
class Style:
    place: int  # among the styles of its style model
    description: str  # its words in the prompt
    examples: Sequence[str]  # none in a pack that was saved without them
    shown: Sequence[str]  # those of them that may go in a prompt
    learnt: Learnt  # gives this style's artefact of a kind


@dataclass(frozen=True)
class StylePair:
    """All that is known for rewriting from one style to another."""

    source: Style
    target: Style
    models: Models
    seed: int
    tuned_k: Mapping[str, int]  # by a sweep's key
    opposite: bool = False  # whether a rewrite should change the opinion of its source
    tuned_scale: Mapping[str, float] = field(default_factory=dict)
    demonstrations: Demonstrations = ()  # for the prompt
    courtesies: tuple[str, ...] = ()  # phrases that a rewrite may add or drop
    _prepared: dict[str, Any] = field(default_factory=dict, init=False)

    def prepared(self, component: "Component") -> Any:
        """The result of `component.prepare`, which is called once."""
        if (key := f"{component.name} {component!r}") not in self._prepared:
            self._prepared[key] = component.prepare(self)
        return self._prepared[key]


class Component(Part):
    # What it gives: a `Mask`, a `SteeringVector`, a tuple of sentences, a `Mixture` or a `Lora`. A
    # method may have one component for each.
    provides: ClassVar[Provided]
    needs: ClassVar[tuple[type[Artefact], ...]] = ()
    uses_encoder: ClassVar[bool] = False

    @classmethod
    def check_declarations(cls) -> None:
        parse(Provided, cls.provides, f"{cls.__name__}.provides")  # type: ignore[arg-type]
        parse(tuple[type[Artefact], ...], cls.needs, f"{cls.__name__}.needs")

    @abstractmethod
    def prepare(self, pair: StylePair) -> Any:
        """What it provides, or else the work that `steer` shares between sentences."""

    def steer(self, pair: StylePair, text: str) -> Any:
        """What to apply to one sentence."""
        return pair.prepared(self)

    def check(self, shape: Shape) -> None:
        """Raise a `UserError` if the settings do not suit a model of this shape."""

    @property
    def artefacts(self) -> tuple[type[Artefact], ...]:
        """What it needs with these settings."""
        return self.needs

    @property
    def sweep(self) -> Sweep | None:
        """The one whose choice it needs, if any."""
        return None

    def columns(self, pair: StylePair) -> dict[str, float]:
        """The values that it adds to each output's record."""
        return {}

    @model_serializer(mode="wrap")
    def _dump(self, dump: Callable[[Any], Any]) -> Any:
        return dump(self)  # Its name is its key in a method.


COMPONENTS = Registry(Component, "component", "stylesteer.steering.components")  # type: ignore[type-abstract]
