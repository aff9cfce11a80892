"""Bytes to text, and text to lines."""

import codecs
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from stylesteer.base.errors import UserError

# UTF-32 comes first because its little-endian mark begins with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b", b"%PDF-", b"PAR1", b"\xd0\xcf\x11\xe0")
_UNDECODED = re.compile("[\udc80-\udcff]")
_SNIFFED = 4096
_BLOCK = 1 << 20


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode the file `name`, and end its lines with `\\n`.

    Without `encoding`: what a byte-order mark says, else UTF-8 or UTF-16, else Windows-1252.
    """
    if data.startswith(_ARCHIVES):
        raise _not_text(name)
    try:
        text = data.decode(encoding or _guess_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        if _CONTROL.search(data[:_SNIFFED].decode("latin-1")) and "16" not in error.encoding:
            raise _not_text(name) from None
        raise _bad_byte(name, line) from None
    _check_is_text(text, name)
    return _tidied(text)


def stream_lines(path: Path, name: str, longest: int) -> Iterator[str]:
    """The lines that `decode` would give, from a file of any size. None may pass `longest`."""
    with path.open("rb") as file:
        head = sample = file.read(_BLOCK)
        if head.startswith(_ARCHIVES):
            raise _not_text(name)
        # Only a block with more than ASCII tells the encodings apart.
        while sample.isascii() and b"\0" not in sample and (block := file.read(_BLOCK)):
            sample = block
        sample += file.readline(_BLOCK)
    encoding = _guess_encoding(sample)
    _check_is_text(head[: 4 * _SNIFFED].decode(encoding, "replace"), name)
    with path.open(encoding=encoding, errors="surrogateescape") as text:
        for number in count(1):
            try:
                raw = text.readline(longest + 2)
            except UnicodeError:
                raise _bad_byte(name, number) from None
            if not (line := _tidied(raw)):
                return
            if _UNDECODED.search(line):
                raise _bad_byte(name, number)
            if len(line := line.removesuffix("\n")) > longest or len(raw) == longest + 2:
                raise too_long(f"{name}, line {number}", longest)
            yield line


def too_long(place: str, limit: int) -> UserError:
    return UserError(f"{place}: over the limit of {limit:,} characters. Break it up.")


def _check_is_text(text: str, name: str) -> None:
    head = text[:_SNIFFED]
    if len(_CONTROL.findall(head)) > max(1, len(head) // 100):
        raise _not_text(name)


def _tidied(text: str) -> str:
    # Joined files carry marks in the middle, scraped ones a stray NUL, DOS ones a final Ctrl-Z.
    text = text.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF or CR, keeping blank lines.

    `str.splitlines` also splits at form feeds and U+2028, which would shift aligned files.
    """
    lines = re.split(r"\r\n?|\n", text)
    return lines if lines[-1] else lines[:-1]


def _guess_encoding(data: bytes) -> str:
    for marks, encoding in _MARKS:
        if data.startswith(marks):
            return encoding
    # Unmarked UTF-16 in a Latin script has a zero in every other byte.
    even, odd = data[:_SNIFFED:2], data[1:_SNIFFED:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) <= len(low) / 20:
            return encoding
    # Accented Windows-1252 is almost never valid UTF-8 by chance. A file that is mostly valid is
    # damaged UTF-8, and falling back would garble all of it.
    text = data.decode("utf-8", "surrogateescape")
    invalid = len(_UNDECODED.findall(text))
    if not invalid:
        return "utf-8"
    valid = len(re.findall(r"[^\x00-\x7f]", text)) - invalid
    return "utf-8" if valid >= invalid else "cp1252"


def _bad_byte(name: str, line: int) -> UserError:
    return UserError(
        f"{name}, line {line}: a byte is not valid in the encoding of the rest of the file. "
        "Save the file as UTF-8."
    )


def _not_text(name: str) -> UserError:
    return UserError(
        f"{name} is not a text file. Unpack it, or save it as plain text or CSV in UTF-8."
    )
