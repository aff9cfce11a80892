"""What all the methods of a run have in common, so that they can be compared."""

from typing import Literal

from pydantic import Field, field_validator

from stylesteer.base.settings import BackendSetting, Dtype, Settings

# From Table 9 of Lai et al.
INSTRUCTION = (
    "Please transfer the following {source} style sentence into a {target} style sentence and "
    "maintain the meaning of the sentence."
)

PromptKind = Literal["quoted", "editor", "careful", "driver"]


class Generation(Settings):
    instruction: str = INSTRUCTION
    repetition_penalty: float = Field(default=1.0, gt=0)
    dtype: Dtype = "auto"
    backend: BackendSetting = "auto"

    @field_validator("instruction")
    @classmethod
    def _names_the_target(cls, instruction: str) -> str:
        if "{target}" not in instruction:
            raise ValueError("write {target} where the target style goes")
        return instruction
