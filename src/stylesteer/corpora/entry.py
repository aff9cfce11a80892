"""What every corpus entry has, and loading one from YAML."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import yaml
from pydantic import model_validator

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Name, Settings, parse, unknown
from stylesteer.corpora.sources import Dataset, File
from stylesteer.files.text import decode

# The keys that are only prose, so that changing them prepares nothing again.
PROSE = {"descriptions", "corpus", "credit", "terms", "stand_in_for", "request", "offensive"}


class Entry(Settings):
    word: ClassVar[str] = ""  # for messages, if not the name of the class

    name: Name
    descriptions: dict[str, str] = {}  # of styles, for prompts and raters
    corpus: str = ""
    credit: str = ""
    terms: str = ""
    stand_in_for: str | None = None
    request: str | None = None
    offensive: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _call_the_corpus_by_name(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and not given.get("corpus"):
            return {**given, "corpus": str(given.get("name", ""))}
        return given

    def describe(self, style: str) -> str:
        return self.descriptions.get(style, style)

    def files(self) -> list[File]:
        """Every file that it reads, once each. Hub datasets have none."""
        raise NotImplementedError

    def datasets(self) -> list[Dataset]:
        return []


E = TypeVar("E", bound=Entry)


def load_entry(kind: type[E], entry: Any, library: Path) -> E:
    """Load an inline mapping, a name under `library` such as `open/toxicity`, or a YAML file."""
    word = kind.word or kind.__name__.lower()
    if isinstance(entry, Mapping):
        return parse(kind, entry, f"{word} {entry.get('name', '')}".strip())
    if not isinstance(entry, str):
        raise UserError(
            f"config: give a {word} as the name of a built-in one, a YAML file or a mapping, "
            f"not {entry!r}"
        )
    path = _find(entry, library, word)
    try:
        given = yaml.safe_load(decode(path.read_bytes(), str(path)))
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"Cannot read {path} as YAML: {error}") from None
    if not isinstance(given, Mapping):
        raise UserError(f"{path} must hold one {word}, as keys such as `name`.")
    return parse(kind, given, str(path))


def _find(entry: str, library: Path, word: str) -> Path:
    for path in (library / f"{entry}.yaml", Path(entry).expanduser()):
        if path.is_file():
            return path
    if entry.endswith((".yaml", ".yml")):
        raise UserError(f"There is no {word} file {Path(entry).absolute()}. Check the path.")
    known = (path.relative_to(library).with_suffix("") for path in library.rglob("*.yaml"))
    raise UserError(unknown(word, entry, (name.as_posix() for name in known)))
