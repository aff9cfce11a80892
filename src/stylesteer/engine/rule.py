"""What a decoding rule is. Planning a run must not import torch, so rules import it lazily."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, ClassVar

from pydantic import BeforeValidator, SerializeAsAny

from stylesteer.base.registry import Part, Registry
from stylesteer.models.families import Shape

if TYPE_CHECKING:
    from torch import Tensor, nn

    from stylesteer.engine.step import Step
    from stylesteer.models.language_model import LanguageModel


@dataclass(frozen=True)
class Needs:
    """The engine computes and keeps only what the rule asks for."""

    taps: Sequence["nn.Module"] = ()  # modules whose input the rule reads
    unmasked: bool = False  # the same text through the model without its mask
    history: bool = False  # the final hidden state of every token so far
    lookahead: int = 0  # how many candidates it peeks at
    # Whether it may be asked about drafted tokens. It must then keep no state, and be cheap.
    drafts: bool = False


class DecodingRule(Part):
    takes_datastore: ClassVar[bool] = True

    def check(self, shape: Shape) -> None:
        """Raise a `UserError` if the settings do not suit a model of this shape."""

    def needs(self, model: "LanguageModel") -> Needs:
        return Needs()

    @abstractmethod
    def choose(self, step: "Step") -> "Tensor":
        """One token for each row. A row's choice must not depend on the other rows."""


DECODINGS = Registry(DecodingRule, "decoding rule", "stylesteer.engine.rules")  # type: ignore[type-abstract]
Decoding = Annotated[SerializeAsAny[DecodingRule], BeforeValidator(DECODINGS.parse)]
