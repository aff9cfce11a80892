"""The settings that say where a corpus lies and how it is laid out."""

import codecs
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BeforeValidator, Discriminator, Field, PositiveInt, Tag, model_validator

from stylesteer.base.settings import Settings

T = TypeVar("T")
OfficialSplit = Literal["train", "validation", "test"]
# A name in the header, or a position from 1 in a table that has no header.
Column = PositiveInt | str


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _as_labels(given: Any) -> Any:
    # YAML reads the labels 0 and true as a number and a boolean; a table's cells are text.
    return [str(label) for label in _as_list(given)]


def _known_encoding(given: Any) -> Any:
    try:
        codecs.lookup(str(given or "utf-8"))
    except LookupError:
        raise ValueError(f"'{given}' is not an encoding; try utf-8 or cp1252") from None
    return given


OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
Labels = Annotated[tuple[str, ...], BeforeValidator(_as_labels)]


class File(Settings):
    """A corpus file. A bare string stands for its `path`."""

    path: str = Field(min_length=1)
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None = None
    encoding: Annotated[str | None, BeforeValidator(_known_encoding)] = None
    bundled: bool = False

    @model_validator(mode="before")
    @classmethod
    def _accept_a_bare_path(cls, given: Any) -> Any:
        return {"path": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _download_nothing_unchecked(self) -> Self:
        if self.url and not self.sha256:
            raise ValueError(f"a file with a url needs its sha256; run `sha256sum {self.path}`")
        return self


class HubDataset(Settings):
    """The arguments of `datasets.load_dataset`."""

    path: str
    name: str | None = None
    split: str = "train"
    revision: str | None = None


class Dataset(Settings):
    """What is downloaded of a Hub dataset."""

    hub: HubDataset
    columns: tuple[str, ...]

    @classmethod
    def of(cls, hub: HubDataset | None, columns: Iterable[Column]) -> Self | None:
        return cls(hub=hub, columns=tuple(map(str, columns))) if hub else None


class Range(Settings):
    """Inclusive bounds; either may be left open."""

    min: float | None = None
    max: float | None = None


class LineSource(Settings):
    """One file per style, with one sentence a line."""

    files: dict[str, File] = Field(min_length=1)
    aligned: bool = False
    references: dict[str, OneOrMore[File]] = Field(default_factory=dict)
    label_prefix: bool = False
    split: OfficialSplit = "train"

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if self.aligned and len(self.files) != 2:
            raise ValueError("aligned needs a file for each of the two styles")
        if set(self.references) - set(self.files):
            raise ValueError("list each file of references under the style that it rewrites")
        return self

    def named_styles(self) -> set[str]:
        return set(self.files)


class TableSource(Settings):
    """A delimited file or a Hub dataset.

    Either each style has its own column (`columns`), or one `text` column holds both and a
    `label` or a `score` tells them apart.
    """

    table: File | None = None
    hub: HubDataset | None = None
    quoted: bool = True
    columns: dict[str, Column] = Field(default_factory=dict)
    references: dict[str, OneOrMore[Column]] = Field(default_factory=dict)
    text: Column | None = None
    label: Column | None = None
    labels: dict[str, Labels] = Field(default_factory=dict)
    score: Column | None = None
    thresholds: dict[str, Range] = Field(default_factory=dict)
    quantiles: dict[str, Range] = Field(default_factory=dict)
    split: OfficialSplit = "train"
    split_column: Column | None = None

    @model_validator(mode="after")
    def _check_layout(self) -> Self:
        if (self.table is None) == (self.hub is None):
            raise ValueError("give exactly one of files, table and hub")
        if sum(map(bool, (self.columns, self.label, self.score))) != 1:
            raise ValueError(
                "give exactly one of the keys columns, label and score, which say what style a "
                "row has"
            )
        if bool(self.columns) == bool(self.text):
            raise ValueError("the key text is needed with label or score, and only with those")
        if self.labels and not self.label:
            raise ValueError("with the key labels, also give label: the column that holds them")
        if sum(map(bool, (self.thresholds, self.quantiles))) != bool(self.score):
            raise ValueError("give score with exactly one of the keys thresholds and quantiles")
        bounds = [bound for span in self.quantiles.values() for bound in (span.min, span.max)]
        if any(bound is not None and not 0 <= bound <= 1 for bound in bounds):
            raise ValueError("quantiles lie between 0 and 1")
        if self.columns and set(self.references) - set(self.columns):
            raise ValueError("list each column of references under the style that it rewrites")
        if self.split_column and self.split != "train":
            raise ValueError("give split or split_column, not both")
        kinds = {type(column) for column in self.named_columns()}
        if len(kinds) > 1 or (self.hub and int in kinds):
            raise ValueError("name every column, or number every column of a file with no header")
        return self

    def named_styles(self) -> set[str]:
        return {*self.columns, *self.references, *self.labels, *self.thresholds, *self.quantiles}

    @property
    def dataset(self) -> Dataset | None:
        return Dataset.of(self.hub, self.named_columns())

    def named_columns(self) -> list[Column]:
        references = [column for columns in self.references.values() for column in columns]
        columns = [*self.columns.values(), self.text, self.label, self.score, self.split_column]
        return list(dict.fromkeys(column for column in columns + references if column))


def _kind(given: Any) -> str:
    has_files = isinstance(given, LineSource) or (isinstance(given, Mapping) and "files" in given)
    return "lines" if has_files else "table"


Source = Annotated[
    Annotated[LineSource, Tag("lines")] | Annotated[TableSource, Tag("table")], Discriminator(_kind)
]
