"""A benchmark entry: two styles, their corpus, and what judges them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, PositiveInt, model_validator

from stylesteer.data.sources import Source
from stylesteer.data.text import decode
from stylesteer.errors import UserError
from stylesteer.schema import Name, Settings, parse, unknown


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
    max_symbols: float = Field(default=0.25, ge=0, le=1)


class Benchmark(Settings):
    """One entry. docs/corpora.md describes every key."""

    name: Name
    styles: tuple[Name, Name]
    sources: tuple[Source, ...]
    descriptions: dict[str, str] = Field(default_factory=dict)
    corpus: str = ""
    credit: str = ""
    terms: str = ""
    stand_in_for: str | None = None
    request: str | None = None
    offensive: tuple[str, ...] = ()
    cased: bool = False
    classifier: Classifier | None = None
    cleaning: Cleaning = Cleaning()
    train: PositiveInt | None = None
    validation: PositiveInt = 50
    test: PositiveInt = 100

    @model_validator(mode="before")
    @classmethod
    def _call_the_corpus_by_name(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and not given.get("corpus"):
            return {**given, "corpus": str(given.get("name", ""))}
        return given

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
            if strangers := styles - set(self.styles):
                raise ValueError(f"{key}: {unknown('style', min(strangers), self.styles)}")
        if self.classifier and len(set(self.classifier.labels.values())) != 2:
            raise ValueError("classifier.labels: give each of the two styles its own label")
        return self


def load_benchmark(entry: str | Mapping[str, Any], library: Path) -> Benchmark:
    """Load an inline mapping, a name under `library` such as `open/toxicity`, or a YAML file."""
    if isinstance(entry, Mapping):
        return parse(Benchmark, entry, f"benchmark {entry.get('name', '')}".strip())
    path = _find(entry, library)
    try:
        given = yaml.safe_load(decode(path.read_bytes(), str(path)))
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"Cannot read {path} as YAML: {error}") from None
    if not isinstance(given, Mapping):
        raise UserError(f"{path} must hold one benchmark: the keys name, styles and sources.")
    return parse(Benchmark, given, str(path))


def _find(entry: str, library: Path) -> Path:
    for path in (library / f"{entry}.yaml", Path(entry).expanduser()):
        if path.is_file():
            return path
    if entry.endswith((".yaml", ".yml")):
        raise UserError(f"There is no benchmark file {Path(entry).absolute()}. Check the path.")
    known = (path.relative_to(library).with_suffix("") for path in library.rglob("*.yaml"))
    raise UserError(unknown("benchmark", entry, (name.as_posix() for name in known)))
