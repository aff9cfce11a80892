"""Write each row with its result. A table keeps its columns, and gains `output` and `flag`."""

import csv
import io
import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.storage import replacing
from stylesteer.files.charsets import write_encoded
from stylesteer.files.documents.parsing import BY_SUFFIX
from stylesteer.files.formats import Document, Row, free_name
from stylesteer.files.headers import simplify
from stylesteer.files.reading import TABLE_SUFFIXES
from stylesteer.files.snapshots import file_status, version
from stylesteer.files.source import MARKUP, Saved
from stylesteer.files.spreadsheets import as_text
from stylesteer.packs.results import Result


@dataclass(frozen=True)
class Results:
    rows: Iterable[tuple[Row, Result]]
    alternatives: int  # the most that a result may have


_KINDS = {f".{kind}": kind for kind in ("txt", "csv", "tsv", "jsonl", "parquet", "xlsx")}
_KINDS |= dict.fromkeys(BY_SUFFIX, "txt")
_LONGEST_CELL = 32_767


def check_out(out: Path, as_json: bool, like_input: bool = False) -> None:
    """`like_input` lets a suffix that names no table stand for the input's own kind."""
    suffix = out.suffix.lower()
    is_known = as_json or suffix in _KINDS or (like_input and suffix not in TABLE_SUFFIXES)
    if (out.exists() and not out.is_file()) or not is_known:
        raise UserError(f"--out {out}: name a file that ends in one of {', '.join(_KINDS)}.")


def write(document: Document, results: Results, out: Path | None, as_json: bool) -> None:
    """To standard output in the input's format, or as CSV if that is binary; or to `out`."""
    named = "json" if as_json else _KINDS.get(out.suffix.lower() if out else "")
    kind = named or {"parquet": "csv", "xlsx": "csv"}.get(document.kind, document.kind)
    delimiter = document.delimiter
    if named in ("csv", "tsv"):
        kind, delimiter = "csv", "\t" if named == "tsv" else delimiter.replace("\t", ",")
    is_same = (kind, delimiter) == (document.kind, document.delimiter)
    encoding, mark, newline = document.saved if is_same else Saved()
    if kind == "jsonl":  # JSON allows no other.
        encoding, mark = "utf-8", ""
    if named == "csv" and encoding == "utf-8":  # Excel reads it as UTF-8 only after the mark.
        mark = "\ufeff"
    lines = _lines(document, results, kind, delimiter, newline)
    is_markup = document.format in MARKUP
    if not out:
        # Terminals and pipes expect UTF-8, but a page of HTML names its own encoding.
        is_page = document.format == "html" and not sys.stdout.isatty()
        if encoding != "utf-8" and not (is_page or file_status(sys.stdout.buffer)):
            encoding, mark = "utf-8", ""
        write_encoded(_marked(mark, lines), sys.stdout.buffer, encoding, is_markup)
        return
    before = version(file_status(out))
    with replacing(out) as path:
        path.touch(document.mode)
        if kind in ("parquet", "xlsx"):
            (_write_parquet if kind == "parquet" else _write_xlsx)(document, results, path)
        else:
            with path.open("wb") as file:
                write_encoded(_marked(mark, lines), file, encoding, is_markup)
        if version(file_status(out)) not in (before, None):
            raise UserError(
                f"{out} was saved by something else meanwhile, so it was not replaced. To keep "
                "it, move it before you give the same command again."
            )


def _marked(mark: str, lines: Iterable[str]) -> Iterator[str]:
    """Nothing is written before the first result, so a failed start prints nothing."""
    return (start + line for start, line in zip(chain([mark], repeat("")), lines, strict=False))


def _table(
    document: Document, results: Results, with_input: bool = False, nested: bool = False
) -> tuple[list[str], Iterator[dict[str, Any]]]:
    """The names of the columns, and the rows. The user's own `output` becomes `output_2`."""
    added = [*(["input"] if with_input or not document.columns else []), "output", "flag"]
    # JSON has lists. Other tables get a column for each alternative.
    added += ["alternatives"] * bool(nested and results.alternatives)
    numbered = [f"alternative_{n + 1}" for n in range(0 if nested else results.alternatives)]
    taken, ours = [*document.columns, *added, *numbered], {*map(simplify, added + numbered)}
    names = {
        name: free_name(name, [*taken, name]) if simplify(name) in ours else name
        for name in document.columns
    }
    rows = (
        {names[name]: value for name, value in row.cells.items()}
        | {name: getattr(result, name) for name in added}
        | dict(zip(numbered, chain(result.alternatives, repeat("")), strict=False))
        for row, result in results.rows
    )
    return [*names.values(), *added, *numbered], rows


def _json(value: Any) -> str:
    """NaN and infinity, which JSON lacks, become null."""
    finite = json.loads(json.dumps(value, default=str), parse_constant=lambda _: None)
    return json.dumps(finite, ensure_ascii=False)


def _flat(value: Any) -> Any:
    return _json(value) if isinstance(value, dict | list) else value


def _lines(
    document: Document, results: Results, kind: str, delimiter: str, newline: str
) -> Iterator[str]:
    if kind == "txt":
        for source, result in results.rows:
            line = "\t".join([result.output, *result.alternatives])
            yield re.sub(r"\r\n?|\n", " ", line) + source.end
        return
    names, rows = _table(document, results, kind == "json", kind != "csv")
    for number, row in enumerate(rows):
        if kind != "csv":
            yield _json(row) + newline
            continue
        if not number:
            header = names if document.kind == "csv" else map(as_text, names)
            yield _record(header, delimiter) + newline
        # A CSV's own cells go back as they came. All other text is new to a spreadsheet.
        new = names[names.index("output") :] if document.kind == "csv" else row
        row |= {name: as_text(_flat(row[name])) for name in new}
        yield _record(map(row.get, names), delimiter) + newline


def _record(cells: Iterable[object], delimiter: str) -> str:
    # The csv module quotes a carriage return only if its own line end has one.
    csv.writer(line := io.StringIO(), delimiter=delimiter, lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def _write_parquet(document: Document, results: Results, path: Path) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    names, rows = _table(document, results)
    types = [*(document.schema.types if document.schema else []), *[pa.string()] * len(names)]
    if not document.schema:
        rows = ({k: None if v is None else str(_flat(v)) for k, v in row.items()} for row in rows)
    # pandas keeps its index and types there, by column name.
    unchanged = document.schema and names[: len(document.columns)] == document.columns
    metadata = document.schema.metadata if unchanged else None
    schema = pa.schema(zip(names, types, strict=False), metadata)
    with pq.ParquetWriter(path, schema) as writer:
        while batch := list(islice(rows, 1000)):
            writer.write_table(pa.Table.from_pylist(batch, schema))


def _write_xlsx(document: Document, results: Results, path: Path) -> None:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, KNOWN_TYPES, WriteOnlyCell

    def cell(value: Any) -> Any:
        # Excel keeps 15 digits of a number.
        value = str(value) if isinstance(value, int) and abs(value) >= 10**15 else _flat(value)
        if isinstance(value, str) and len(value) > _LONGEST_CELL:
            raise UserError(
                f"A cell has over {_LONGEST_CELL:,} characters, which xlsx cannot hold."
            )
        if isinstance(value, KNOWN_TYPES) and not isinstance(value, str | bytes):
            return str(value) if getattr(value, "tzinfo", None) else value
        made = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", str(value)))
        made.data_type = "s"  # never a formula
        return made

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    names, rows = _table(document, results)
    # openpyxl gathers the rows in a named temporary file, which it makes with the first. A kill
    # would leave that behind, so it goes into the private folder that `path` is in.
    usual, tempfile.tempdir = tempfile.tempdir, str(path.parent)
    try:
        sheet.append([*map(cell, names)])
    finally:
        tempfile.tempdir = usual
    for row in rows:
        sheet.append([cell(row.get(name)) for name in names])
    book.save(path)
