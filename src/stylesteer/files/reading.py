"""Open a user's file, whatever its format, and check all of it before any slow work starts."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.files import formats
from stylesteer.files.delimited import delimited
from stylesteer.files.formats import LONGEST_ROW, Document
from stylesteer.files.headers import UnknownColumn
from stylesteer.files.text import stream_lines
from stylesteer.files.workbooks import workbook

log = logging.getLogger(__name__)

USUAL_COLUMNS = ("text", "sentence", "input")
_READERS = {".csv": delimited, ".tsv": delimited}
_READERS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), formats.json_lines)


@contextmanager
def opened(
    path: Path | None, column: str | None, likely: Sequence[str] = (), needs_text: bool = True
) -> Iterator[tuple[Document, int]]:
    """With its number of rows. With no `column`, the `likely` ones are tried, then the usual."""
    with _on_disk(path) as (file, name):
        with _reporting_os_errors(name):
            document = _document(file, name, column, [*likely, *USUAL_COLUMNS])
            count = filled = 0
            for row in document.rows():
                count, filled = count + 1, filled + bool(row.text.strip())
        if needs_text and not filled:
            raise _no_text(name)
        yield document, count


def read_lines(path: Path | None) -> tuple[str, list[str]]:
    """The name of the input, for messages, and its lines as they are, whatever its suffix."""
    with _on_disk(path) as (file, name), _reporting_os_errors(name):
        lines = list(stream_lines(file, name))
    if not any(line.strip() for line in lines):
        raise _no_text(name)
    return name, lines


@contextmanager
def _on_disk(path: Path | None) -> Iterator[tuple[Path, str]]:
    """With its name for messages. A pipe is copied, since it can be read only once."""
    path = None if str(path) == "-" else path
    name = str(path or "standard input")
    with tempfile.TemporaryDirectory() as scratch:
        with _reporting_os_errors(name):
            if not (path and path.is_file()):
                source = path.open("rb") if path else nullcontext(sys.stdin.buffer)
                with source as stream, (path := Path(scratch, "input")).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
        yield path, name


@contextmanager
def _reporting_os_errors(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"Cannot read {name}: {error.strerror}.") from None


def _no_text(name: str) -> UserError:
    return UserError(f"{name} has no text.")


def _document(path: Path, name: str, column: str | None, guesses: list[str]) -> Document:
    if not (reader := _reader(path, name, column)):
        return formats.lines(path, name)
    if column:
        if (document := reader(path, name, column)).header_in_doubt:
            log.warning("Warning: in %s, the lines above '%s' are taken for a title.", name, column)
        return document
    known = ""
    for guess in guesses:
        try:
            if not (document := reader(path, name, guess)).header_in_doubt:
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
        raise _no_text(name)
    return reader or (formats.json_lines if first.lstrip().startswith("{") else delimited)
