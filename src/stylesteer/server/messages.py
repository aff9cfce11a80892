"""The bodies of requests and answers."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from stylesteer.base.settings import unknown
from stylesteer.files.text import SURROGATE
from stylesteer.packs.paragraphs import LONGEST_SENTENCE


def _whole(text: str) -> str:
    if SURROGATE.search(text):
        raise ValueError("has half of an emoji")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("is blank")
    return " ".join(text.split())


def _optional(description: str, default: Any = None, **limits: Any) -> Any:
    return Field(default, description=description, **limits)


Text = Annotated[str, AfterValidator(_whole)]
Name = Annotated[str, Field(max_length=200)]
_EXAMPLE = "gonna be late, sorry"
OneSentence = Annotated[
    str,
    Field(
        max_length=LONGEST_SENTENCE,
        description=f"One sentence, of up to {LONGEST_SENTENCE} characters.",
        examples=[_EXAMPLE],
    ),
    AfterValidator(_filled),
]
Format = Literal["lines", "prose", "markdown", "html"]
Style = Annotated[Name, Field(description="The target style.", examples=["formal"])]
Notes = Annotated[list[str], Field(description="Why to doubt the rewrite, in sentences.")]


class ToPack(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pack: Name | None = _optional("By default, the first that has the styles.")

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"has the {unknown('key', ascii(key)[1:-1], cls.model_fields)}")
        return given


class Options(ToPack):
    to: Style
    source: Name | None = _optional("The text's style. By default it is found.")
    method: Name | None = _optional("By default, the pack's usual one.")
    strength: float | None = _optional("From 0 to 1, for the default method.", ge=0, le=1)
    alternatives: int = _optional("How many other rewrites to give, 10 at most.", 0)
    format: Format = _optional("lines, prose, markdown or html.", "prose")
    keep: list[Name] = _optional("Terms that must stay as they are.", [], max_length=100)


class Texts(Options):
    texts: list[Text] = Field(
        max_length=1000, description="Up to 1000 texts.", examples=[[_EXAMPLE]]
    )


class Document(Options):
    text: Text = Field(description="One text, of any number of sentences.", examples=[_EXAMPLE])


class Rewrite(BaseModel):
    input: str
    output: str
    flag: str = Field(description="Empty, or why the output should be looked at.")
    alternatives: list[str] | None = _optional("Only where they were asked for.")


class Counted(Rewrite):
    left_alone: dict[str, int] | None = _optional(
        "Only where text was left alone: how much, by kind."
    )


class Rewrites(BaseModel):
    results: list[Counted]


class Comparison(ToPack):
    text: OneSentence
    to: Style
    methods: list[Name] = _optional(
        "Up to 9 methods.", ["prompt", "sneuron", "vector", "checked"], max_length=9
    )


class Scored(Rewrite):
    method: str
    scores: dict[str, Any] = Field(description="As `stylesteer score --json` gives them.")
    why_zero: str = Field(description="Empty, or why the faithful score is 0.")
    notes: Notes


class Compared(BaseModel):
    results: list[Scored]


class Sentence(ToPack):
    text: OneSentence


class Excitation(Sentence):
    ranking: str = Field("sneuron", description="How neurons are picked: one of the pack's.")


class Switch(Sentence):
    to: Style
    off: list[tuple[int, int]] = Field(
        description="The layer and index of each neuron.", examples=[[[0, 0]]]
    )


class Switched(BaseModel):
    before: str = Field(description="The rewrite with the method prompt.")
    after: str = Field(description="The same, with the neurons off.")
    before_notes: Notes
    after_notes: Notes
