"""Bytes to text, and text to lines."""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from stylesteer.base.errors import UserError
from stylesteer.files import charsets

log = logging.getLogger(__name__)

# What no valid text holds: an undecoded byte, or half of an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes, name: str, encoding: str | None = None, option: str = "") -> str:
    """Decode the file `name`, and end its lines with `\\n`."""
    file = io.BytesIO(data)
    lines = decoded_lines(file, name, encoding_of(file, name, encoding, option), option)
    return "".join(cleaned(lines))


def encoding_of(file: BinaryIO, name: str, given: str | None, option: str = "") -> str:
    """`option` is the way to give an encoding, which messages suggest."""
    found = charsets.known(given) if given else charsets.likeliest(file)
    file.seek(0)
    head = file.read(4096).decode(found, "replace")
    if head.startswith("%PDF-") or len(_CONTROL.findall(head)) > max(1, len(head) // 100):
        raise UserError(
            f"{name} is not a text file. Unpack it, or save it as plain text or CSV in UTF-8."
        )
    if given or found.startswith("utf"):
        return found
    # A few names are too little to tell the others apart.
    if found != "cp1252":
        raise UserError(f"{name} is not in UTF-8, and may be in {found}. {_advice(option)}")
    fix = f"give {option}" if option else "save it as UTF-8"
    message = "Warning: %s is not UTF-8, and is read as Windows-1252. If that is wrong, %s."
    log.warning(message, name, fix)
    return found


def require_utf8(path: Path) -> None:
    with path.open("rb") as file:
        if not (found := charsets.likeliest(file)).startswith("utf-8"):
            raise UserError(f"{path} seems to be in {charsets.shown(found)}. Save it as UTF-8.")


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF or CR, keeping blank lines.

    `str.splitlines` also splits at form feeds and U+2028, which would shift aligned files.
    """
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def too_long(place: str, limit: int) -> UserError:
    return UserError(f"{place}: over the limit of {limit:,} characters. Break it up.")


def cleaned(lines: Iterable[str]) -> Iterator[str]:
    """Drop byte-order marks, which joined files have inside, stray NULs, and DOS's final Ctrl-Z."""
    kept = (line.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a") for line in lines)
    return filter(None, kept)


def decoded_lines(
    file: BinaryIO,
    name: str,
    encoding: str,
    option: str,
    longest: int | None = None,
    newline: str | None = None,
) -> Iterator[str]:
    file.seek(0)
    number = 1
    try:
        with io.TextIOWrapper(file, encoding, "surrogateescape", newline) as text:
            while line := text.readline(longest + len("\r\n") if longest else -1):
                if SURROGATE.search(line):  # Strict decoding would not tell which line it is.
                    raise UnicodeError
                if longest and len(line.rstrip("\r\n")) > longest:
                    raise too_long(f"{name}, line {number}", longest)
                yield line
                number += 1
    except UnicodeError:
        raise UserError(
            f"{name}, line {number}: a byte is not valid in {charsets.shown(encoding)}, so the "
            f"file is damaged or in another encoding. {_advice(option)}"
        ) from None


def _advice(option: str) -> str:
    return f"Save it as UTF-8{f', or name its encoding with {option}' if option else ''}."
