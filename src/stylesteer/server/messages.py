"""The bodies of requests and answers."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from stylesteer.files.text import SURROGATE
from stylesteer.rewriting.paragraphs import LONGEST_SENTENCE


def _whole(text: str) -> str:
    if SURROGATE.search(text):
        raise ValueError("the text has half of an emoji")
    return text


def _filled(text: str) -> str:
    if not text.strip():
        raise ValueError("there is no text")
    return " ".join(text.split())


Text = Annotated[str, AfterValidator(_whole)]
Name = Annotated[str, Field(max_length=200)]
OneSentence = Annotated[
    str, Field(max_length=LONGEST_SENTENCE, description="One sentence."), AfterValidator(_filled)
]
Style = Annotated[Name, Field(description="The target style.")]


class ToPack(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pack: Name | None = Field(
        default=None, description="By default, the first that has the styles."
    )


class Options(ToPack):
    to: Style
    source: Name | None = Field(
        default=None, description="The text's style. By default it is found."
    )
    method: Name | None = Field(default=None, description="By default, the pack's usual one.")
    strength: float | None = Field(
        default=None, ge=0, le=1, description="From 0 to 1, for the default method."
    )
    alternatives: int = Field(default=0, description="How many other rewrites to give, 10 at most.")
    format: Literal["lines", "prose", "markdown", "html"] = Field(
        default="prose", description="lines, prose, markdown or html."
    )
    keep: list[Name] = Field(
        default=[], max_length=100, description="Terms that must stay as they are."
    )


class Texts(Options):
    texts: list[Text] = Field(max_length=1000, description="Up to 1000 texts.")


class Document(Options):
    text: Text = Field(description="One text, of any number of sentences.")


class Rewrite(BaseModel):
    input: str
    output: str
    flag: str = Field(description="Empty, or why the output should be looked at.")
    alternatives: list[str] | None = Field(
        default=None, description="Only where they were asked for."
    )


class Rewrites(BaseModel):
    results: list[Rewrite]


class Comparison(ToPack):
    text: OneSentence
    to: Style
    methods: list[Name] = Field(
        default=["prompt", "sneuron", "vector", "checked"],
        max_length=8,
        description="Up to 8 methods.",
    )


class Scored(Rewrite):
    method: str
    scores: dict[str, Any] = Field(description="As `stylesteer score --json` gives them.")


class Compared(BaseModel):
    results: list[Scored]


class Sentence(ToPack):
    text: OneSentence


class Switch(Sentence):
    to: Style
    off: list[tuple[int, int]] = Field(description="The layer and index of each neuron.")


class Switched(BaseModel):
    before: str = Field(description="The rewrite with the plain prompt.")
    after: str = Field(description="The same, with the neurons off.")
