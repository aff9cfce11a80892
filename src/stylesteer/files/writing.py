"""Write each row with its result. A table keeps its columns, and gains `output` and `flag`."""

import csv
import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, Protocol, TextIO

from stylesteer.base.errors import UserError
from stylesteer.base.storage import replacing
from stylesteer.files.documents.parsing import BY_SUFFIX
from stylesteer.files.formats import Document, Row, free_name
from stylesteer.files.headers import simplify
from stylesteer.files.spreadsheets import as_text


class Result(Protocol):
    """What is written beside a row."""

    @property
    def input(self) -> str: ...
    @property
    def output(self) -> str: ...
    @property
    def flag(self) -> str: ...
    @property
    def alternatives(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Results:
    rows: Iterable[tuple[Row, Result]]
    alternatives: int  # the most that a result may have


_KINDS = {f".{kind}": kind for kind in ("txt", "csv", "tsv", "jsonl", "parquet", "xlsx")}
_KINDS |= dict.fromkeys(BY_SUFFIX, "txt")
_LONGEST_CELL = 32_767


def check_out(out: Path, as_json: bool) -> None:
    if (out.exists() and not out.is_file()) or not (as_json or out.suffix.lower() in _KINDS):
        raise UserError(f"--out {out}: name a file that ends in one of {', '.join(_KINDS)}.")


def write(document: Document, results: Results, out: Path | None, as_json: bool) -> None:
    """To standard output in the input's format, or as CSV if that is binary; or to `out`."""
    if not out:
        kind = {"parquet": "csv", "xlsx": "csv"}.get(document.kind, document.kind)
        _write_text(document, results, "json" if as_json else kind, document.delimiter, sys.stdout)
        return
    check_out(out, as_json)
    kind = "json" if as_json else _KINDS[out.suffix.lower()]
    with replacing(out) as path:
        path.touch()  # so that a folder that cannot be written to fails before the work
        if kind in ("parquet", "xlsx"):
            (_write_parquet if kind == "parquet" else _write_xlsx)(document, results, path)
            return
        delimiter = "\t" if kind == "tsv" else document.delimiter.replace("\t", ",")
        # Excel reads CSV as UTF-8 only after a byte-order mark.
        encoding = {"csv": "utf-8-sig", "txt": document.encoding}.get(kind, "utf-8")
        with path.open("w", encoding=encoding, errors="xmlcharrefreplace", newline="") as file:
            _write_text(document, results, kind, delimiter, file)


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


def _flat(value: Any) -> Any:
    nested = isinstance(value, dict | list)
    return json.dumps(value, ensure_ascii=False, default=str) if nested else value


def _write_text(
    document: Document, results: Results, kind: str, delimiter: str, file: TextIO
) -> None:
    if kind == "txt":
        start = document.start
        for source, result in results.rows:
            line = "\t".join([result.output, *result.alternatives]).replace("\n", " ")
            print(start + line, end=source.end, file=file, flush=True)
            start = ""
        return
    names, rows = _table(document, results, kind == "json", kind.startswith("json"))
    writer = csv.DictWriter(file, names, delimiter=delimiter, lineterminator="\n")
    for number, row in enumerate(rows):
        if kind.startswith("json"):
            print(json.dumps(row, ensure_ascii=False, default=str), file=file)
        else:
            if not number:
                writer.writerow({e: e if document.kind == "csv" else as_text(e) for e in names})
            # A CSV's own cells go back as they came. All other text is new to a spreadsheet.
            new = names[names.index("output") :] if document.kind == "csv" else row
            writer.writerow(row | {name: as_text(_flat(row[name])) for name in new})
        file.flush()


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
    sheet.append([*map(cell, names)])
    for row in rows:
        sheet.append([cell(row.get(name)) for name in names])
    book.save(path)
