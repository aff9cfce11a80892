"""Open a user's file, whatever its format, and check all of it before any slow work starts."""

import logging
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.files import formats, workbooks
from stylesteer.files.delimited import delimited
from stylesteer.files.documents.parsing import LONGEST_DOCUMENT
from stylesteer.files.formats import Document
from stylesteer.files.headers import UnknownColumn
from stylesteer.files.json_tables import json_table
from stylesteer.files.source import LONGEST_TEXT, Source

log = logging.getLogger(__name__)

USUAL_COLUMNS = ("text", "sentence", "input")
_READERS = {".csv": delimited, ".tsv": delimited}
_READERS |= dict.fromkeys((".jsonl", ".ndjson", ".json"), json_table)
TABLE_SUFFIXES = (*_READERS, *workbooks.SUFFIXES, ".parquet")


@dataclass(frozen=True)
class Options:
    column: str | None = None  # that has the text
    encoding: str | None = None
    sheet: str | None = None
    likely: tuple[str, ...] = ()  # names of columns or sheets, to try before the usual ones
    longest: int = LONGEST_TEXT
    whole: bool = False  # A file of text is one document, to be written back as it is.
    or_lines: bool = False  # A CSV file of one column needs no header.


@contextmanager
def opened(
    path: Path | None, options: Options, needs_text: bool = True
) -> Iterator[tuple[Document, int]]:
    """With its number of rows."""
    with _on_disk(path) as (file, name):
        with _reporting_os_errors(name):
            settings = options.encoding, options.sheet, options.likely, options.longest
            document = _document(Source(file, name, *settings), options)
            count = filled = 0
            for row in document.rows():
                count, filled = count + 1, filled + bool(row.text.strip())
        if needs_text and not filled:
            raise _no_text(name)
        yield document, count


def read_rows(path: Path | None, options: Options) -> list[formats.Row]:
    with opened(path, options) as (document, _):
        return [*document.rows()]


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


def _document(source: Source, options: Options) -> Document:
    name, column = source.name, options.column
    if not (reader := _reader(source, column)):
        return formats.whole(source, LONGEST_DOCUMENT) if options.whole else formats.lines(source)
    if column:
        if (document := reader(source, column)).header_in_doubt:
            log.warning("Warning: in %s, the lines above '%s' are taken for a title.", name, column)
        return document
    known, one_column = "", False
    for guess in (*options.likely, *USUAL_COLUMNS):
        try:
            if not (document := reader(source, guess)).header_in_doubt:
                return document
        except UnknownColumn as error:
            one_column = len(error.known) == 1 and reader is delimited
            known = ", ".join(" ".join(each.split())[:40] for each in error.known)
    if one_column and options.or_lines:
        log.warning("Warning: %s has no known header, so each of its lines is a text.", name)
        return formats.lines(source)
    raise UserError(
        f"{name}: say with --column which column has the text: {known}. If it has no header, "
        "give it as a .txt file."
    )


def _reader(source: Source, column: str | None) -> Callable[[Source, str], Document] | None:
    with source.path.open("rb") as file:
        magic, suffix = file.read(4), source.path.suffix.lower()
    if magic == b"PAR1":
        return formats.parquet
    if magic == b"PK\x03\x04" and suffix in ("", *workbooks.SUFFIXES):
        return workbooks.workbook
    reader = _READERS.get(suffix)
    if not reader and not column:
        return None
    # An array of JSON may be all on one line.
    lines = source.lines(None) if suffix == ".json" else source.lines()
    if (first := next((line for line in lines if line.strip()), None)) is None:
        raise _no_text(source.name)
    is_json = first.lstrip().startswith(("{", "[{")) or first.strip() == "["
    return reader or (json_table if is_json else delimited)
