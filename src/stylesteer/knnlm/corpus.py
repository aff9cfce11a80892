"""A corpus of the kNN-LM: documents with a scalar style, and named subsets of them."""

from typing import Annotated, Self

from pydantic import Field, NonNegativeInt, PositiveInt, StringConstraints, model_validator

from stylesteer.base.settings import Settings, Share, unknown
from stylesteer.corpora.benchmark import Classifier
from stylesteer.corpora.entry import Entry
from stylesteer.corpora.sources import Column, Dataset, File, HubDataset, OfficialSplit, Range

# Like `Name`, but with dots for the paper's toxic-gte-0.5.
SubsetName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")]


class Origin(Settings):
    """Where documents lie. `a.b` names a field within a field of JSON lines or a Hub dataset."""

    lines: File | None = None
    table: File | None = None
    json_lines: File | None = None
    hub: HubDataset | None = None
    quoted: bool = True
    # Its line n rewrites line n of the other aligned sources of its domain.
    aligned: bool = False
    text: Column = "text"
    # The style is in the column `score`, or else is `value` for all.
    score: Column | None = None
    value: float = 0
    domain: str = ""
    split: OfficialSplit | None = None
    # `wikitext` is already in the paper's tokens; `moses` has spaces around its punctuation.
    tokenized: Annotated[str, StringConstraints(pattern="^(wikitext|moses)$")] | None = None

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if sum(map(bool, (self.lines, self.table, self.json_lines, self.hub))) != 1:
            raise ValueError("give exactly one of lines, table, json_lines and hub")
        if self.lines and self.score:
            raise ValueError("a file of lines has no score column; give the key value instead")
        return self

    @property
    def file(self) -> File | None:
        return self.lines or self.table or self.json_lines

    @property
    def columns(self) -> list[Column]:
        return [self.text, *([self.score] if self.score else [])]

    @property
    def dataset(self) -> Dataset | None:
        return Dataset.of(self.hub, self.columns)


class Subset(Settings):
    """The documents that meet every condition given."""

    values: Range = Range()
    quantiles: Range = Range()
    domain: str | None = None
    union: tuple[str, ...] = ()  # of earlier subsets
    as_many_as: str | None = None  # a random sample, of the size of an earlier subset
    datastore: bool = True


class Prompts(Settings):
    source: Origin
    styles: dict[SubsetName, Range] = Field(min_length=1)


class Size(Settings):
    """Roughly, to size a job before the corpus is here. It changes no result."""

    documents: NonNegativeInt
    tokens: PositiveInt  # in a document
    shares: dict[SubsetName, Share] = {}  # of the documents, by subset


class Corpus(Entry):
    """docs/knn.md describes every key."""

    sources: tuple[Origin, ...] = Field(min_length=1)
    # Percentages, for sources with no split of their own. The rest is for training.
    validation: float = Field(default=10, gt=0, lt=50)
    test: float = Field(default=10, gt=0, lt=50)
    subsets: dict[SubsetName, Subset] = {"all": Subset()}
    mixed: str = "all"
    styles: tuple[str, ...] = ()
    placeholders: tuple[str, ...] = ()  # A document that has one is dropped.
    prompts: Prompts | None = None
    prompt_words: PositiveInt = 32  # at most, of the first half of a test document
    classifier: Classifier | None = None
    cased: bool = False
    size: Size | None = None

    def files(self) -> list[File]:
        return list(dict.fromkeys(source.file for source in self._origins if source.file))

    def datasets(self) -> list[Dataset]:
        return [source.dataset for source in self._origins if source.dataset]

    @property
    def _origins(self) -> list[Origin]:
        return [*self.sources, *([self.prompts.source] if self.prompts else [])]

    @property
    def stores(self) -> list[str]:
        return [name for name, subset in self.subsets.items() if subset.datastore]

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        earlier: list[str] = []
        for name, subset in self.subsets.items():
            for other in filter(None, [*subset.union, subset.as_many_as]):
                if other not in earlier:
                    raise ValueError(f"subsets.{name}: {unknown('earlier subset', other, earlier)}")
            earlier.append(name)
        for name in (self.mixed, *self.styles):
            if name not in self.stores:
                raise ValueError(unknown("subset with a datastore", name, self.stores))
        for name in self.size.shares if self.size else ():
            if name not in self.subsets:
                raise ValueError(f"size.shares: {unknown('subset', name, self.subsets)}")
        if {"none", "mixed"} & set(self.subsets):
            raise ValueError("subsets: the names none and mixed are reserved; choose another")
        if len(set(self.styles)) not in (0, 2):
            raise ValueError("styles: name two subsets")
        return self
