"""A benchmark entry: two styles, their corpus, and what judges them."""

from itertools import permutations
from pathlib import Path
from typing import Any, Self

from pydantic import Field, PositiveInt, model_validator

from stylesteer.base.language_names import ENGLISH, Language
from stylesteer.base.settings import Name, Settings, unknown
from stylesteer.corpora.entry import Entry, load_entry
from stylesteer.corpora.sources import Dataset, File, LineSource, Source, TableSource

Direction = tuple[str, str, str]  # benchmark, source style, target style


class Classifier(Settings):
    """A pretrained style classifier. `labels` maps each style to its name in `id2label`."""

    model: str
    labels: dict[str, str]


class Cleaning(Settings):
    """How sentences are normalised, and which are dropped (Lai et al., Appendix A)."""

    detokenize: bool = False
    recase: bool = False
    placeholders: tuple[str, ...] = ()
    max_length: PositiveInt = 120
    judge_length: PositiveInt | None = None  # the longest that a judge may still learn from
    max_symbols: float = Field(default=0.25, ge=0, le=1)


class Benchmark(Entry):
    """One entry. docs/corpora.md describes every key."""

    styles: tuple[Name, Name]
    sources: tuple[Source, ...]
    language: Language = ENGLISH
    cased: bool = False
    opposite: bool | None = None  # whether the styles are opposite opinions; by default, by name
    systems: str | dict[str, Any] | None = None  # published outputs for its test sentences
    classifier: Classifier | None = None
    cleaning: Cleaning = Cleaning()
    train: PositiveInt | None = None
    validation: PositiveInt = 50
    test: PositiveInt = 100

    @property
    def directions(self) -> list[Direction]:
        return [(self.name, *pair) for pair in permutations(self.styles, 2)]

    def files(self) -> list[File]:
        files: list[File] = []
        for source in self.sources:
            if isinstance(source, LineSource):
                files += source.files.values()
                files += (file for rewrites in source.references.values() for file in rewrites)
            elif source.table:
                files.append(source.table)
        return list(dict.fromkeys(files))

    def datasets(self) -> list[Dataset]:
        tables = (source for source in self.sources if isinstance(source, TableSource))
        return [source.dataset for source in tables if source.dataset]

    @model_validator(mode="after")
    def _check_styles(self) -> Self:
        # Styles name files, and some file systems ignore case.
        if self.styles[0].casefold() == self.styles[1].casefold():
            raise ValueError("styles: give two different names")
        if not self.sources:
            raise ValueError("sources: give at least one")
        named = {
            "descriptions": set(self.descriptions),
            "offensive": set(self.offensive),
            "classifier.labels": set(self.classifier.labels if self.classifier else ()),
            **{f"sources.{i}": source.named_styles() for i, source in enumerate(self.sources)},
        }
        for key, styles in named.items():
            if unknown_styles := styles - set(self.styles):
                raise ValueError(f"{key}: {unknown('style', min(unknown_styles), self.styles)}")
        if self.classifier and len(set(self.classifier.labels.values())) != 2:
            raise ValueError("classifier.labels: give each of the two styles its own label")
        if self.language != ENGLISH and (self.cleaning.detokenize or self.cleaning.recase):
            raise ValueError("cleaning: detokenize and recase follow English rules; remove them")
        return self


def load_benchmark(entry: Any, library: Path) -> Benchmark:
    return load_entry(Benchmark, entry, library)
