"""Open a user's file, whatever its format, and check all of it before any slow work starts."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from stylesteer.data.headers import UnknownColumn
from stylesteer.data.text import stream_lines
from stylesteer.errors import UserError
from stylesteer.files import formats
from stylesteer.files.formats import LONGEST_ROW, Document
from stylesteer.files.workbooks import workbook

log = logging.getLogger(__name__)

_USUAL_COLUMNS = ("text", "sentence", "input")
_READERS = {".csv": formats.delimited, ".tsv": formats.delimited}
_READERS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), formats.json_lines)


@contextmanager
def opened(
    path: Path | None, column: str | None, likely: Sequence[str] = ()
) -> Iterator[tuple[Document, int]]:
    """With its number of rows. With no `column`, the `likely` ones are tried, then the usual."""
    piped = path is None or str(path) == "-"
    name = "standard input" if piped else str(path)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            # A pipe can be read only once.
            if path is None or piped or not path.is_file():
                source = nullcontext(sys.stdin.buffer) if path is None or piped else path.open("rb")
                with source as stream, (path := Path(scratch, "input")).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
            document = _document(path, name, column, [*likely, *_USUAL_COLUMNS])
            count = filled = 0
            for row in document.rows():
                count, filled = count + 1, filled + bool(row.text.strip())
        except OSError as error:
            raise UserError(f"Cannot read {name}: {error.strerror}.") from None
        if not filled:
            raise UserError(f"{name} has no text.")
        yield document, count


def _document(path: Path, name: str, column: str | None, guesses: list[str]) -> Document:
    if not (reader := _reader(path, name, column)):
        return formats.lines(path, name)
    if column:
        if (document := reader(path, name, column)).doubtful:
            log.warning("Warning: in %s, the lines above '%s' are taken for a title.", name, column)
        return document
    known = ""
    for guess in guesses:
        try:
            if not (document := reader(path, name, guess)).doubtful:
                return document
        except UnknownColumn as error:
            known = ", ".join(" ".join(each.split())[:40] for each in error.known)
    raise UserError(
        f"{name}: say with --column which column has the text: {known}. If it has no header, "
        "give it as a .txt file."
    )


def _reader(path: Path, name: str, column: str | None) -> Callable[..., Document] | None:
    with path.open("rb") as file:
        magic = file.read(4)
    if magic == b"PAR1":
        return formats.parquet
    if magic == b"PK\x03\x04" and path.suffix.lower() in ("", ".xlsx", ".xlsm"):
        return workbook
    reader = _READERS.get(path.suffix.lower())
    if not reader and not column:
        return None
    first = next((line for line in stream_lines(path, name, LONGEST_ROW) if line.strip()), None)
    if first is None:
        raise UserError(f"{name} has no text.")
    return reader or (formats.json_lines if first.lstrip().startswith("{") else formats.delimited)
