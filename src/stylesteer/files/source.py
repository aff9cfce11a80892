"""A user's file, and how it is to be read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from stylesteer.files import text

LONGEST_TEXT = 20_000
LONGEST_ROW = 1_000_000


@dataclass(frozen=True)
class Source:
    path: Path
    name: str  # for messages
    given_encoding: str | None = None
    sheet: str | None = None
    likely_sheets: tuple[str, ...] = ()  # tried before the others
    longest: int = LONGEST_TEXT  # of a text

    @cached_property
    def encoding(self) -> str:
        with self.path.open("rb") as file:
            return text.encoding_of(file, self.name, self.given_encoding, "--encoding")

    def lines(self, longest: int | None = LONGEST_ROW) -> Iterator[str]:
        return text.stream_lines(self.path, self.name, longest, self.encoding)
