"""Rows, and readers of text, JSON Lines and Parquet. All stream, and may be read again."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.files.headers import UnknownColumn, simplify
from stylesteer.files.text import SURROGATE, stream_lines, too_long

LONGEST_TEXT = 20_000
LONGEST_ROW = 1_000_000


class Row(NamedTuple):
    place: str
    text: str
    cells: dict[Any, Any]  # by the name of the column, or by its number if there is no header


@dataclass(frozen=True)
class Document:
    kind: str  # txt, csv, jsonl, parquet or xlsx
    rows: Callable[[], Iterator[Row]]
    columns: Sequence[str] = ()
    delimiter: str = ","
    schema: Any = None  # Parquet's
    header_in_doubt: bool = False  # as in `Layout`


def line_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        yield Row(f"{name}, line {number}", line, {})


def json_object(line: Row, expected: str = "a valid JSON object") -> dict[str, Any]:
    """The object on a line, which is empty if the line is blank."""
    try:
        cells = json.loads(line.text) if line.text.strip() else {}
    except (ValueError, RecursionError):
        cells = None
    if not isinstance(cells, dict):
        raise UserError(f"{line.place} is not {expected}. Write one object on each line.")
    return cells


def lines(path: Path, name: str) -> Document:
    return Document("txt", lambda: line_rows(stream_lines(path, name, LONGEST_TEXT), name))


def json_lines(path: Path, name: str, column: str) -> Document:
    def objects() -> Iterator[tuple[str, dict[str, Any]]]:
        for line in line_rows(stream_lines(path, name, LONGEST_ROW), name):
            if SURROGATE.search(json.dumps(cells := json_object(line), ensure_ascii=False)):
                raise UserError(f"{line.place} has half of an emoji. Remove it.")
            yield line.place, cells

    def rows() -> Iterator[Row]:
        for place, cells in objects():
            yield row_of(place, cells, _key(cells, column, place)) if cells else Row(place, "", {})

    names = list(dict.fromkeys(key for _, cells in objects() for key in cells))
    _key(names, column, name)
    return Document("jsonl", rows, names)


def parquet(path: Path, name: str, column: str) -> Document:
    import pyarrow.parquet as pq

    with reporting_damage(name, "Parquet"):
        schema = pq.read_schema(path)
    key = _key(schema.names, column, name)

    def rows() -> Iterator[Row]:
        with reporting_damage(name, "Parquet"), pq.ParquetFile(path) as file:
            found = (cells for batch in file.iter_batches(1000) for cells in batch.to_pylist())
            for number, cells in enumerate(found, 1):
                yield row_of(f"{name}, row {number}", cells, key)

    return Document("parquet", rows, schema.names, schema=schema)


@contextmanager
def reporting_damage(name: str, kind: str) -> Iterator[None]:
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


def _key(names: Iterable[str], column: str, place: str) -> str:
    """Which of `names` is `column`, in any case."""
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
