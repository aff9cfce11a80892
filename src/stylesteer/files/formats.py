"""Readers of text, CSV, JSON Lines and Parquet. All stream, and may be read more than once."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.files.delimited import BrokenQuoting, records
from stylesteer.files.headers import LINES_SEARCHED, UnknownColumn, find_header, simplify
from stylesteer.files.text import stream_lines, too_long

LONGEST_TEXT = 20_000
LONGEST_ROW = 1_000_000


class Row(NamedTuple):
    place: str
    text: str
    cells: dict[str, Any]


@dataclass(frozen=True)
class Document:
    kind: str  # txt, csv, jsonl, parquet or xlsx
    rows: Callable[[], Iterator[Row]]
    columns: Sequence[str] = ()
    delimiter: str = ","
    schema: Any = None  # Parquet's
    doubtful: bool = False  # as in `Layout`


def lines(path: Path, name: str) -> Document:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(stream_lines(path, name, LONGEST_TEXT), 1):
            yield Row(f"{name}, line {number}", line, {})

    return Document("txt", rows)


def delimited(path: Path, name: str, column: str) -> Document:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    head = list(islice(stream_lines(path, name, LONGEST_ROW), LINES_SEARCHED))
    layout, quoted = find_header(head, name, [column]), True
    # Cells beyond the last named column are kept, in a table whose first row has them too.
    layout = layout._replace(width=len(layout.header))
    names = unique_names(layout.header)
    padded = f"{layout.delimiter} " in head[layout.lines_before_data - 1]

    def rows() -> Iterator[Row]:
        for place, cells in records(
            stream_lines(path, name, LONGEST_ROW), name, layout, quoted, padded
        ):
            yield row_of(
                place, dict(zip(names, cells, strict=True)), names[layout.positions[column]]
            )

    if layout.delimiter == "\t":
        # Most programs write TSV with no quoting, and then two stray quotes would join rows.
        below = islice(stream_lines(path, name, LONGEST_ROW), layout.lines_before_data, None)
        tabs = Counter(line.count("\t") if line.strip() else layout.width - 1 for line in below)
        try:
            joined = sum(1 for _ in rows()) < tabs.total()
            quoted = not (joined and layout.width > 1 and set(tabs) == {layout.width - 1})
        except BrokenQuoting:
            quoted = False
    plain = len(names) == 1 and path.suffix.lower() != ".tsv"
    return Document(
        "csv", rows, names, "," if plain else layout.delimiter, doubtful=layout.doubtful
    )


def json_lines(path: Path, name: str, column: str) -> Document:
    def objects() -> Iterator[tuple[str, dict[str, Any]]]:
        for number, line in enumerate(stream_lines(path, name, LONGEST_ROW), 1):
            place = f"{name}, line {number}"
            try:
                cells = json.loads(line) if line.strip() else {}
                json.dumps(cells, ensure_ascii=False).encode()  # refuses half an emoji
            except (ValueError, RecursionError):
                cells = None
            if not isinstance(cells, dict):
                raise UserError(f"{place} is not a valid JSON object. Write one on each line.")
            yield place, cells

    def rows() -> Iterator[Row]:
        for place, cells in objects():
            yield (
                row_of(place, cells, _named(cells, column, place)) if cells else Row(place, "", {})
            )

    names = list(dict.fromkeys(key for _, cells in objects() for key in cells))
    _named(names, column, name)
    return Document("jsonl", rows, names)


def parquet(path: Path, name: str, column: str) -> Document:
    import pyarrow.parquet as pq

    with naming_damage(name, "Parquet"):
        schema = pq.read_schema(path)
    key = _named(schema.names, column, name)

    def rows() -> Iterator[Row]:
        with naming_damage(name, "Parquet"), pq.ParquetFile(path) as file:
            found = (cells for batch in file.iter_batches(1000) for cells in batch.to_pylist())
            for number, cells in enumerate(found, 1):
                yield row_of(f"{name}, row {number}", cells, key)

    return Document("parquet", rows, schema.names, schema=schema)


@contextmanager
def naming_damage(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # Damage surfaces as the errors of zip, zlib, XML or Thrift.
        cause = " ".join(str(error).split())
        raise UserError(f"{name} is damaged, or is no {kind} file ({cause}).") from None


def row_of(place: str, cells: dict[str, Any], key: str) -> Row:
    if isinstance(value := cells[key], dict | list | bytes):
        raise UserError(f"{place}: '{key}' is not text.")
    if len(text := "" if value is None else str(value)) > LONGEST_TEXT:
        raise too_long(place, LONGEST_TEXT)
    return Row(place, text, cells)


def _named(names: Iterable[str], column: str, place: str) -> str:
    names = list(names)
    matches = [column] if column in names else [n for n in names if simplify(n) == simplify(column)]
    if not matches:
        raise UnknownColumn(place, column, names)
    return matches[0]


def free_name(name: str, taken: Iterable[str]) -> str:
    taken = set(taken)
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


def unique_names(header: list[str]) -> list[str]:
    names: list[str] = []
    for number, name in enumerate(header, 1):
        names.append(free_name(name or f"column_{number}", names))
    return names
