"""Bytes to text, and text to lines."""

import codecs
import io
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from stylesteer.base.errors import UserError

# What no valid text holds: an undecoded byte, or half of an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode the file `name`, and end its lines with `\\n`."""
    return "".join(_decoded_lines(io.BytesIO(data), name, encoding))


def stream_lines(path: Path, name: str, longest: int | None = None) -> Iterator[str]:
    """The lines of a file of any size, without their ends. None may pass `longest`."""
    with path.open("rb") as file:
        for line in _decoded_lines(file, name, longest=longest):
            yield line.removesuffix("\n")


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF or CR, keeping blank lines.

    `str.splitlines` also splits at form feeds and U+2028, which would shift aligned files.
    """
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def too_long(place: str, limit: int) -> UserError:
    return UserError(f"{place}: over the limit of {limit:,} characters. Break it up.")


def _decoded_lines(
    file: BinaryIO, name: str, encoding: str | None = None, longest: int | None = None
) -> Iterator[str]:
    encoding = encoding or _encoding(file)
    file.seek(0)
    head = file.read(4096).decode(encoding, "replace")
    if head.startswith("%PDF-") or len(_CONTROL.findall(head)) > max(1, len(head) // 100):
        raise UserError(
            f"{name} is not a text file. Unpack it, or save it as plain text or CSV in UTF-8."
        )
    file.seek(0)
    number = 1
    try:
        with io.TextIOWrapper(file, encoding, "surrogateescape") as text:
            while line := text.readline(longest + 1 if longest else -1):
                if SURROGATE.search(line):  # Strict decoding would not tell which line it is.
                    raise UnicodeError
                if longest and len(line.removesuffix("\n")) > longest:
                    raise too_long(f"{name}, line {number}", longest)
                # Joined files have marks inside, scraped ones a stray NUL, DOS ones a final Ctrl-Z.
                if line := line.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a"):
                    yield line
                number += 1
    except UnicodeError:
        raise UserError(
            f"{name}, line {number}: a byte is not valid in the encoding of the rest of the file. "
            "Save the file as UTF-8."
        ) from None


def _encoding(file: BinaryIO) -> str:
    """What a byte-order mark says. Else UTF-8, unless most of what is beyond ASCII is invalid."""
    start = file.read(4)
    for encoding in ("utf-32", "utf-16"):  # The mark of the first begins with that of the second.
        if start.startswith(tuple("\ufeff".encode(f"{encoding}-{end}") for end in ("le", "be"))):
            return encoding
    zeros = [not byte for byte in start]  # Unmarked UTF-16 has one beside each Latin letter.
    if zeros in ([False, True] * 2, [True, False] * 2):
        return "utf-16-be" if zeros[0] else "utf-16-le"
    file.seek(0)
    valid_bytes = beyond_ascii = 0
    for text in codecs.iterdecode(iter(partial(file.read, 1 << 20), b""), "utf-8", "ignore"):
        valid_bytes += len(text.encode())
        beyond_ascii += len(text) - len(text.encode("ascii", "ignore"))
    # Windows-1252 would garble all of a UTF-8 file that has one damaged byte.
    return "utf-8-sig" if beyond_ascii >= file.tell() - valid_bytes else "cp1252"
