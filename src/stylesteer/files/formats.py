"""Rows, and readers of text and Parquet. Rows may be read again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.files.documents.pieces import LINE
from stylesteer.files.headers import UnknownColumn, simplify
from stylesteer.files.source import Source
from stylesteer.files.text import exact_text, too_long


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
    # How a document of text is written back: its encoding, and its byte-order mark.
    encoding: str = "utf-8"
    start: str = ""


def line_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        yield Row(f"{name}, line {number}", line, {})


def lines(source: Source) -> Document:
    return Document("txt", lambda: line_rows(source.lines(source.longest), source.name))


def whole(source: Source, longest: int) -> Document:
    """Its lines as they are, so that it can be written back byte for byte."""
    name, text, encoding = source.name, "", ""
    if fits := source.path.stat().st_size <= 4 * longest:
        text, encoding = exact_text(source.path, name, source.encoding)
    if not fits or len(text) > longest:
        raise UserError(
            f"{name}: over the limit of {longest:,} characters for a document. Break it up, or "
            "give --format lines."
        )
    start = "\ufeff" * text.startswith("\ufeff")

    def rows() -> Iterator[Row]:
        for row in line_rows(LINE.findall(text, len(start)), name):
            words = row.text.rstrip("\r\n")
            yield Row(row.place, words, {}, row.text[len(words) :])

    return Document("txt", rows, encoding=encoding, start=start)


def parquet(source: Source, column: str) -> Document:
    import pyarrow.parquet as pq

    path, name = source.path, source.name
    with reporting_damage(name, "Parquet"):
        schema = pq.read_schema(path)
    key = key_of(schema.names, column, name)

    def rows() -> Iterator[Row]:
        with reporting_damage(name, "Parquet"), pq.ParquetFile(path) as file:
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
    if len(text := "" if value is None else str(value)) > longest:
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
