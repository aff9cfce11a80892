"""Rows, and readers of text and Parquet. Rows may be read again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.files.headers import UnknownColumn, simplify
from stylesteer.files.source import MARKUP, Saved, Source
from stylesteer.files.text import cleaned, too_long


class Row(NamedTuple):
    place: str
    text: str
    cells: dict[Any, Any]  # by the name of the column, or by its number if there is no header
    end: str = "\n"  # of a line of text


@dataclass(frozen=True)
class Document:
    kind: str  # txt, csv, jsonl, parquet or xlsx
    rows: Callable[[], Iterator[Row]]
    columns: Sequence[str] = ()
    delimiter: str = ","
    schema: Any = None  # Parquet's
    header_in_doubt: bool = False  # as in `Layout`
    saved: Saved = field(default_factory=Saved)
    format: str | None = None  # of a file of text
    mode: int = 0o600  # the permissions of a new file with its text


def line_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        yield Row(f"{name}, line {number}", line, {})


def lines(source: Source) -> Document:
    """A row for each line of a file of text, with the line's end."""
    # Markup is parsed as a whole, so the limit is on all of it.
    is_markup = source.format in MARKUP

    def rows() -> Iterator[Row]:
        size = 0
        exact = source.exact_lines(source.longest)
        for row in line_rows(exact if is_markup else cleaned(exact), source.name):
            line = row.text if size else row.text.removeprefix("\ufeff")
            size += len(row.text)
            if is_markup and size > source.longest:
                raise too_long(source.name, source.longest)
            words = line.rstrip("\r\n")
            yield Row(row.place, words, {}, line[len(words) :])

    return Document("txt", rows, saved=source.saved, format=source.format)


def parquet(source: Source, column: str) -> Document:
    import pyarrow.parquet as pq

    name = source.name
    with reporting_damage(name, "Parquet"):
        schema = pq.read_schema(source.file.open())
    key = key_of(schema.names, column, name)

    def rows() -> Iterator[Row]:
        with reporting_damage(name, "Parquet"), pq.ParquetFile(source.file.open()) as file:
            found = (cells for batch in file.iter_batches(1000) for cells in batch.to_pylist())
            for number, cells in enumerate(found, 1):
                yield row_of(f"{name}, row {number}", cells, key, source.longest)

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


def row_of(place: str, cells: dict[str, Any], key: str, longest: int) -> Row:
    if isinstance(value := cells[key], dict | list | bytes):
        raise UserError(f"{place}: '{key}' is not text.")
    # pandas writes a gap as NaN.
    if len(text := "" if value is None or value != value else str(value)) > longest:
        raise too_long(place, longest)
    return Row(place, text, cells)


def key_of(names: Iterable[str], column: str, place: str) -> str:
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
