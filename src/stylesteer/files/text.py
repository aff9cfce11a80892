"""Bytes to text, and text to lines."""

import codecs
import io
import logging
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import BinaryIO

from stylesteer.base.errors import UserError

log = logging.getLogger(__name__)

# What no valid text holds: an undecoded byte, or half of an emoji.
SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """Decode the file `name`, and end its lines with `\\n`."""
    file = io.BytesIO(data)
    return "".join(_cleaned(_decoded_lines(file, name, encoding_of(file, name, encoding))))


def stream_lines(path: Path, name: str, longest: int | None, encoding: str) -> Iterator[str]:
    """The lines of a file of any size, without their ends. None may pass `longest`."""
    with path.open("rb") as file:
        for line in _cleaned(_decoded_lines(file, name, encoding, longest)):
            yield line.removesuffix("\n")


def exact_text(path: Path, name: str, encoding: str) -> tuple[str, str]:
    """With its byte-order mark and line ends; and an encoding that gives the same bytes back."""
    with path.open("rb") as file:
        if encoding in ("utf-16", "utf-32"):
            encoding += "-le" if file.read(2) == codecs.BOM_LE else "-be"
        encoding = encoding.removesuffix("-sig")
        return "".join(_decoded_lines(file, name, encoding, newline="")), encoding


def encoding_of(file: BinaryIO, name: str, given: str | None, option: str = "") -> str:
    """`option` is how the user can give one."""
    if given:
        try:
            b"a   ".decode(given, "replace")
        except (LookupError, ValueError):
            raise UserError(f"'{given}' is no known encoding. Try cp1251 or latin-1.") from None
        return codecs.lookup(given).name
    if (found := _encoding(file)) != "utf-8-sig" and not _is_binary(file, found):
        fix = f"give {option}" if option else "save it as UTF-8"
        message = "Warning: %s is not UTF-8, and is read as %s. If that is wrong, %s."
        log.warning(message, name, _name(found), fix)
    return found


def require_utf8(path: Path) -> None:
    with path.open("rb") as file:
        if (found := _encoding(file)) != "utf-8-sig":
            raise UserError(f"{path} seems to be in {_name(found)}. Save it as UTF-8.")


def split_lines(text: str) -> list[str]:
    """Split at LF, CRLF or CR, keeping blank lines.

    `str.splitlines` also splits at form feeds and U+2028, which would shift aligned files.
    """
    return [line.removesuffix("\n") for line in io.StringIO(text, newline=None)]


def too_long(place: str, limit: int) -> UserError:
    return UserError(f"{place}: over the limit of {limit:,} characters. Break it up.")


def _name(encoding: str) -> str:
    return "Windows-1252" if encoding == "cp1252" else encoding.upper()


def _is_binary(file: BinaryIO, encoding: str) -> bool:
    file.seek(0)
    head = file.read(4096).decode(encoding, "replace")
    return head.startswith("%PDF-") or len(_CONTROL.findall(head)) > max(1, len(head) // 100)


def _cleaned(lines: Iterable[str]) -> Iterator[str]:
    """Joined files have marks inside, scraped ones a stray NUL, DOS ones a final Ctrl-Z."""
    return filter(
        None, (e.replace("\ufeff", "").replace("\0", "").removesuffix("\x1a") for e in lines)
    )


def _decoded_lines(
    file: BinaryIO, name: str, encoding: str, longest: int | None = None, newline: str | None = None
) -> Iterator[str]:
    if _is_binary(file, encoding):
        raise UserError(
            f"{name} is not a text file. Unpack it, or save it as plain text or CSV in UTF-8."
        )
    file.seek(0)
    number = 1
    try:
        with io.TextIOWrapper(file, encoding, "surrogateescape", newline) as text:
            while line := text.readline(longest + 1 if longest else -1):
                if SURROGATE.search(line):  # Strict decoding would not tell which line it is.
                    raise UnicodeError
                if longest and len(line.removesuffix("\n")) > longest:
                    raise too_long(f"{name}, line {number}", longest)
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
