"""A method is data: what is done to the model, and how tokens are chosen."""

from functools import cache
from importlib.resources import files
from typing import Literal, Self

import yaml
from pydantic import Field, field_validator, model_validator

from stylesteer.decoding.settings import Decoding, Dtype, GreedySettings
from stylesteer.knn.settings import RetrievalSettings
from stylesteer.schema import Name, Settings, parse
from stylesteer.steering.settings import MaskSettings

# From Table 9 of Lai et al.
INSTRUCTION = (
    "Please transfer the following {source} style sentence into a {target} style sentence and "
    "maintain the meaning of the sentence."
)


class Method(Settings):
    mask: MaskSettings | None = None
    decoding: Decoding = GreedySettings()
    # Mix in a datastore of the target style.
    retrieval: RetrievalSettings | None = None
    # An output that needs no model, instead of all the above.
    control: Literal["copy", "unrelated", "reference"] | None = None

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.control and set(self.model_dump(exclude_defaults=True)) != {"control"}:
            raise ValueError("a control uses no model; remove its other keys")
        if self.retrieval and not self.decoding.takes_datastore:
            raise ValueError(f"retrieval does not go with {self.decoding.name}; remove either")
        return self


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
