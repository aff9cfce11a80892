"""Decoding rules as users name them in config and with `--set`. Imports no torch."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from pydantic import BeforeValidator, Field

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Settings, unknown
from stylesteer.engine.layers import Layers

if TYPE_CHECKING:
    from stylesteer.engine.rule import Rule

Dtype = Literal["auto", "float32", "bfloat16", "float16"]
Share = Annotated[float, Field(gt=0, le=1)]


class _RuleSettings(Settings):
    code: ClassVar[tuple[str, ...]]  # the files that its outputs depend on, besides the engine's
    samples: ClassVar[bool] = False
    takes_datastore: ClassVar[bool] = True


class GreedySettings(_RuleSettings):
    code = ("engine/rules/greedy.py",)
    name: Literal["greedy"] = "greedy"

    def rule(self) -> "Rule":
        from stylesteer.engine.rules.greedy import Greedy

        return Greedy()


class NucleusSettings(_RuleSettings):
    code = ("engine/rules/nucleus.py",)
    samples = True
    name: Literal["nucleus"] = "nucleus"
    p: Share = 0.95
    temperature: float = Field(default=1.0, gt=0)

    def rule(self) -> "Rule":
        from stylesteer.engine.rules.nucleus import Nucleus

        return Nucleus(self.p, self.temperature)


def _check_layers(given: Any) -> Any:
    numbers = isinstance(given, list | tuple) and all(str(each).isdecimal() for each in given)
    if not numbers and given not in ("style", "low", "high"):
        raise ValueError(f"give style, low, high or a list such as [26, 27], not {given!r}")
    return given


class DolaSettings(_RuleSettings):
    code = ("engine/rules/layer_contrast.py", "engine/layers.py")
    takes_datastore = False  # The earlier layers have no keys to be mixed with.
    name: Literal["dola"] = "dola"
    layers: Annotated[Layers, BeforeValidator(_check_layers)] = "style"
    alpha: Share = 0.1
    final_norm: bool = False
    true_jsd: bool = False

    def rule(self) -> "Rule":
        from stylesteer.engine.rules.layer_contrast import LayerContrast

        return LayerContrast(self.layers, self.alpha, self.final_norm, self.true_jsd)


class ModelContrastSettings(_RuleSettings):
    code = ("engine/rules/model_contrast.py", "engine/rules/layer_contrast.py")
    name: Literal["model-contrast"] = "model-contrast"
    alpha: Share = 0.1

    def rule(self) -> "Rule":
        from stylesteer.engine.rules.model_contrast import ModelContrast

        return ModelContrast(self.alpha)


class SearchSettings(_RuleSettings):
    code = ("engine/rules/contrastive_search.py",)
    name: Literal["contrastive-search"] = "contrastive-search"
    k: int = Field(default=4, ge=1, le=64)
    alpha: float = Field(default=0.6, ge=0, le=1)

    def rule(self) -> "Rule":
        from stylesteer.engine.rules.contrastive_search import ContrastiveSearch

        return ContrastiveSearch(self.k, self.alpha)


_AnyRule = GreedySettings | NucleusSettings | DolaSettings | ModelContrastSettings | SearchSettings
DECODINGS: dict[str, type[_AnyRule]] = {
    kind.model_fields["name"].default: kind for kind in get_args(_AnyRule)
}


def decoding_named(name: str) -> type[_AnyRule]:
    if name not in DECODINGS:
        raise UserError(unknown("decoding", name, DECODINGS))
    return DECODINGS[name]


def _named(given: Any) -> Any:
    """Accept a bare name for a rule with its defaults."""
    given = {"name": given} if isinstance(given, str) else given
    if isinstance(given, dict) and str(given.get("name")) not in DECODINGS:
        raise ValueError(unknown("decoding name", str(given.get("name", "")), DECODINGS))
    return given


Decoding = Annotated[_AnyRule, Field(discriminator="name"), BeforeValidator(_named)]
