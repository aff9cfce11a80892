"""Open a user's file, whatever its format, and check all of it before any slow work starts."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.files import formats, workbooks
from stylesteer.files.delimited import delimited
from stylesteer.files.formats import Document
from stylesteer.files.headers import UnknownColumn
from stylesteer.files.json_tables import json_table
from stylesteer.files.snapshots import snapshot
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
    or_lines: bool = False  # A CSV file of one column needs no header.
    encoding_option: str = "--encoding"  # for messages
    format: str | None = None  # of a file of text
    check_text: Callable[[Source], None] | None = None  # may refuse a file that is no table
    out: Path | None = None  # a file that the command is to replace


@contextmanager
def opened(
    path: Path | None, options: Options, needs_text: bool = True
) -> Iterator[tuple[Document, int]]:
    """Yield the document as it is now, and its number of rows."""
    with snapshot(path) as file:
        # A pipe does not tell which file it comes from, as in `cat a.txt | ... --out a.txt`.
        if options.out and file.is_piped and file.equals(options.out):
            raise UserError(
                f"--out {options.out} has the same text as {file.name}, so it may be the input. "
                "Name another file."
            )
        encoding = options.encoding, options.encoding_option
        source = Source(
            file, *encoding, options.sheet, options.likely, options.longest, options.format
        )
        document = _document(source, options)
        count = filled = 0
        for row in document.rows():
            count, filled = count + 1, filled + bool(row.text.strip())
        if needs_text and not filled:
            raise UserError(f"{file.name} has no text.")
        yield replace(document, mode=file.mode), count


def read_rows(path: Path | None, options: Options) -> list[formats.Row]:
    with opened(path, options) as (document, _):
        return [*document.rows()]


def _document(source: Source, options: Options) -> Document:
    name, column = source.name, options.column
    if not (reader := _reader(source, column)):
        if options.check_text:
            options.check_text(source)
        return formats.lines(source)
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
    magic, suffix = source.file.read_at(0, 4), source.file.suffix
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
        raise UserError(f"{source.name} has no text.")
    is_json = first.lstrip().startswith(("{", "[{")) or first.strip() == "["
    return reader or (json_table if is_json else delimited)
