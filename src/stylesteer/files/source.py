"""A user's file, and how it is to be read."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from stylesteer.files import charsets, text
from stylesteer.files.snapshots import Snapshot

LONGEST_TEXT = 20_000
LONGEST_ROW = 1_000_000
MARKUP = ("markdown", "html")


class Saved(NamedTuple):
    """How a file of text was saved, and so how it is written back."""

    encoding: str = "utf-8"
    mark: str = ""  # the byte-order mark
    newline: str = "\n"  # of its first line


@dataclass(frozen=True)
class Source:
    file: Snapshot
    given_encoding: str | None = None
    encoding_option: str = "--encoding"  # for messages
    sheet: str | None = None
    likely_sheets: tuple[str, ...] = ()  # tried before the others
    longest: int = LONGEST_TEXT  # of a text
    format: str | None = None  # of a file of text

    @property
    def name(self) -> str:
        return self.file.name

    @cached_property
    def encoding(self) -> str:
        """One that reads a byte-order mark as a character, so that it restores the same bytes."""
        with self.file.open() as file:
            given = self.given_encoding or (
                charsets.declared(file) if self.format == "html" else None
            )
            found = text.encoding_of(file, self.name, given, self.encoding_option)
        if found in ("utf-16", "utf-32"):
            is_big = self.file.read_at(0, 4).startswith((codecs.BOM_BE, codecs.BOM_UTF32_BE))
            return f"{found}-{'be' if is_big else 'le'}"
        return found.removesuffix("-sig")

    @cached_property
    def head(self) -> str:
        """The start of the text, exactly."""
        with io.TextIOWrapper(self.file.open(), self.encoding, "replace", "") as file:
            return file.read(100_000)

    @property
    def saved(self) -> Saved:
        first = io.StringIO(self.head, newline="").readline()
        newline = first[len(first.rstrip("\r\n")) :] or "\n"
        return Saved(self.encoding, "\ufeff" * first.startswith("\ufeff"), newline)

    def lines(self, longest: int | None = LONGEST_ROW) -> Iterator[str]:
        """Without their ends, from a file of any size. None may pass `longest`."""
        return (line.rstrip("\r\n") for line in text.cleaned(self.exact_lines(longest)))

    def exact_lines(self, longest: int | None) -> Iterator[str]:
        with self.file.open() as file:
            option = self.encoding_option
            yield from text.decoded_lines(file, self.name, self.encoding, option, longest, "")
