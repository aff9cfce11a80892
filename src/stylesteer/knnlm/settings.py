"""The `knn` section of config. Imports no torch."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_serializer, model_validator

from stylesteer.base.settings import CountOrAll, Name, Settings
from stylesteer.steering.datastore.settings import ContrastSettings, Search, Weight


class Training(Settings):
    optimizer: Literal["nag", "adam"] = "adam"
    learning_rate: float = Field(default=1e-4, gt=0)
    warmup: NonNegativeInt = 0  # steps
    decay: NonNegativeInt = 0  # steps after the warm-up in which the rate falls to 0; 0 for never
    epochs: PositiveInt = 100
    patience: PositiveInt = 10
    batch_tokens: PositiveInt = 3072
    batches: PositiveInt = 1  # in a step, shared out between the devices


Rate = Annotated[float, Field(ge=0, lt=1)]


class Dropout(Settings):
    residual: Rate = 0.1  # on the embeddings, and on what each part of a block adds
    attention: Rate = 0.1
    relu: Rate = 0
    softmax: Rate = 0  # on the adaptive softmax's input, and inside its rarer bands


class Backbone(Settings):
    """With `model`, a pretrained one. Without, the paper's transformer, at the size given."""

    name: Name
    model: str | None = None
    # Of a pretrained model: how many blocks, from the top, are trained.
    blocks: CountOrAll = "all"
    # And how many take the style. With 0 the embeddings do.
    style_blocks: NonNegativeInt = 0
    dtype: Literal["float32", "fastest"] = "float32"  # of training on a CPU
    layers: PositiveInt = 16
    width: int = Field(default=1024, ge=16, multiple_of=2)
    style_width: PositiveInt = 96
    heads: PositiveInt = 8
    ffn_width: PositiveInt = 4096
    cutoffs: tuple[PositiveInt, PositiveInt] = (20000, 60000)
    context: int = Field(default=512, ge=64)
    dropout: Dropout = Dropout()
    pretraining: Training = Training(
        optimizer="nag", learning_rate=1, warmup=16_000, decay=270_000, patience=5, batches=24
    )
    finetuning: Training = Training()

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.width % self.heads or self.style_width % self.heads:
            raise ValueError(f"heads ({self.heads}) must divide both width and style_width")
        if self.cutoffs[0] >= self.cutoffs[1]:
            raise ValueError("the second of the cutoffs must be larger than the first")
        if self.model and self.dropout != Dropout():
            raise ValueError("a pretrained model keeps its own dropout; remove that key")
        if self.style_blocks and not self.model:
            raise ValueError("style_blocks is only for a pretrained model; remove that key")
        return self

    @model_serializer(mode="wrap")
    def _without_later_defaults(self, write: Callable[[Self], dict[str, Any]]) -> dict[str, Any]:
        """Checkpoints are keyed by this dump, so later keys appear only where they are set."""
        written = write(self)
        for key in ("dropout", "style_blocks", "dtype"):
            if getattr(self, key) == Backbone.model_fields[key].default:
                written.pop(key, None)
        return written


ARCHITECTURES = ("baseline", "style")


class Variant(Settings):
    """One trained network."""

    backbone: str
    architecture: Literal["baseline", "style"]
    corpus: str = ""  # that it was fine-tuned on

    @property
    def name(self) -> str:
        return ".".join(filter(None, [self.backbone, self.architecture, self.corpus]))

    @property
    def parent(self) -> "Variant":
        return Variant(backbone=self.backbone, architecture=self.architecture)


class Documents(Settings):
    """How many, from the start of each split."""

    pretraining: CountOrAll = "all"
    train: CountOrAll = "all"
    validation: CountOrAll = "all"
    test: CountOrAll = "all"


MOST_PROMPTS = 1000
PAPERS_WEIGHT = 0.8


class Curve(Settings):
    prompts: PositiveInt = 32  # of each style, and no more than the continuations have
    weights: list[Weight] = [0.1, 0.2, 0.4]  # besides each rule's own


class Continuations(Settings):
    prompts: int = Field(default=10, ge=1, le=MOST_PROMPTS)  # of each style
    new_tokens: PositiveInt = 24
    weight: Weight = Field(default=PAPERS_WEIGHT, alias="lambda")
    p: float = Field(default=0.9, gt=0, le=1)
    contrast: ContrastSettings = ContrastSettings()
    curve: Curve = Curve()


class Survey(Settings):
    raters: PositiveInt = 11
    share: float = Field(default=0.2, gt=0, le=1)
    prompts: CountOrAll = "all"  # of each style
    answers: str = "answers"


class Knn(Settings):
    pretraining: Any
    corpora: list[Any] = Field(min_length=1)
    backbones: list[Backbone] = Field(min_length=1)
    documents: Documents = Documents()
    search: Search = Search()
    continuations: Continuations = Continuations()
    survey: Survey = Survey()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if len({each.name.casefold() for each in self.backbones}) < len(self.backbones):
            raise ValueError("backbones: give each its own name")
        return self
