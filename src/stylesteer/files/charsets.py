"""Which encoding a file is read in, and text written back in that encoding."""

import codecs
import logging
import re
import tempfile
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import BinaryIO

from stylesteer.base.errors import UserError

log = logging.getLogger(__name__)

_HEAD = 4096
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# No other Latin encodings: in short English texts, chardet often takes Excel's for one of them.
_LEGACY = ("cp1252", "cp1251", "koi8-r", "cp1253", "gb18030", "big5", "cp932", "cp949")
# The usual one, which Excel writes, wins a close call.
_WEIGHTS: dict[str | None, int] = {"cp1252": 2}
_BEYOND_ASCII = re.compile(rb"[\x00-\x7f]{0,5}+[\x80-\xff]+[\x00-\x7f]{0,5}")


def known(encoding: str) -> str:
    """Python's name for an encoding that a user gave."""
    try:
        b"a   ".decode(encoding, "replace")
    except (LookupError, ValueError):
        raise UserError(f"'{encoding}' is no known encoding. Try cp1251 or latin-1.") from None
    return codecs.lookup(encoding).name


def shown(encoding: str) -> str:
    return "Windows-1252" if encoding == "cp1252" else encoding.upper()


def likeliest(file: BinaryIO) -> str:
    import chardet

    sample, among = _sample(file), _UNICODE + _LEGACY
    fits = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=among, compat_names=False
    )
    found = max(fits, key=lambda e: e["confidence"] * _WEIGHTS.get(e["encoding"], 1))["encoding"]
    if found in _UNICODE:
        return str(found)
    # chardet rules out UTF-8 for one damaged byte. That must be an error, and not garble the rest.
    text = sample.decode("utf-8", "replace")
    damaged, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return found if found and 2 * damaged > beyond_ascii else "utf-8"


def declared(page: BinaryIO) -> str | None:
    """The encoding that a page of HTML names, unless its bytes are plainly Unicode."""
    import chardet

    if not (sample := _sample(page)).isascii() and likeliest(page) in _UNICODE:
        return None
    page.seek(0)
    # Many pages that say ISO-8859-1 have the curly quotes of Windows-1252.
    has_more = bool(re.search(rb"[\x80-\x9f]", sample))
    found = chardet.detect(page.read(_HEAD), prefer_superset=has_more, compat_names=False)
    return found["encoding"] if found["mime_type"] in ("text/html", "text/xml") else None


def _sample(file: BinaryIO) -> bytes:
    """The parts that tell encodings apart. All the English around them would outweigh them."""
    file.seek(0)
    if b"\0" in (head := file.read(_HEAD)):  # Excerpts would cut UTF-16's characters in two.
        return head
    file.seek(0)
    blocks = (block for block in iter(partial(file.read, _HEAD), b"") if not block.isascii())
    return b"".join(islice((part for e in blocks for part in _BEYOND_ASCII.findall(e)), 1000))


def write_encoded(parts: Iterable[str], file: BinaryIO, encoding: str, is_markup: bool) -> None:
    """What `encoding` lacks becomes a character reference in markup. Other text turns UTF-8."""
    if is_markup or encoding.startswith("utf"):
        for data in codecs.iterencode(parts, encoding, "xmlcharrefreplace"):
            file.write(data)
            file.flush()
        return
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as held:
        for part in parts:
            try:
                part.encode(encoding)
            except UnicodeEncodeError as error:
                message = "Warning: %s has no '%s', so the result is written in UTF-8."
                log.warning(message, shown(encoding), part[error.start])
                encoding = "utf-8-sig"  # The mark tells editors and Excel of the change.
            held.write(part)
        held.seek(0)
        file.writelines(codecs.iterencode(held, encoding))
