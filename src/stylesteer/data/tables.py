"""Rows of named or numbered columns, from a delimited file or a Hub dataset."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from stylesteer.data.sources import Column, HubDataset
from stylesteer.data.text import split_lines
from stylesteer.errors import UserError
from stylesteer.schema import unknown

# Sentences are full of commas, so the comma is the last guess.
_DELIMITERS = "\t;|,"
LINES_SEARCHED = 30


class BrokenQuoting(UserError):
    pass


class UnknownColumn(UserError):
    def __init__(self, name: str, column: str, known: Iterable[str]) -> None:
        self.known = [each for each in known if each]
        super().__init__(f"{name}: {unknown('column', column, self.known)}")


class Row(NamedTuple):
    place: str
    cells: dict[Column, str]


class Layout(NamedTuple):
    delimiter: str
    header: list[str]
    lines_before_data: int
    width: int
    positions: dict[Column, int]


def delimited_rows(text: str, name: str, columns: Sequence[Column], quoted: bool) -> Iterator[Row]:
    """Yield `columns` of each row that is not blank. Numbered columns mean there is no header.

    The delimiter is detected, lines above the header are skipped, and names match in any case.
    """
    lines = split_lines(text)
    if not any(line.strip() for line in lines):
        raise UserError(f"{name} is empty. Check that it was saved or downloaded in full.")
    numbers = [column for column in columns if isinstance(column, int)]
    head = lines[:LINES_SEARCHED]
    layout = _number(head, name, numbers, quoted) if numbers else find_header(head, name, columns)
    for place, raw in records(lines, name, layout, quoted):
        cells = [cell.strip() for cell in raw]
        if any(cells) and cells != layout.header[: layout.width]:
            yield Row(place, {column: cells[i] for column, i in layout.positions.items()})


def records(
    lines: Iterable[str], name: str, layout: Layout, quoted: bool
) -> Iterator[tuple[str, list[str]]]:
    """The place and the cells of every row below the header."""
    reader = csv.reader(
        (line + "\n" for line in islice(lines, layout.lines_before_data, None)),
        delimiter=layout.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    while True:
        place = f"{name}, line {layout.lines_before_data + reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise BrokenQuoting(
                f"{place}: broken CSV quoting ({error}). Mend the quotes. In a benchmark, set "
                "`quoted: false` if they are part of the text."
            ) from None
        if any(cell.strip() for cell in cells[layout.width :]):
            raise UserError(
                f"{place}: {len(cells)} cells in a table of {layout.width} columns. "
                f"Put double quotes around text that contains {layout.delimiter!r}."
            )
        yield place, (cells + [""] * layout.width)[: layout.width]


def hub_rows(hub: HubDataset, columns: Sequence[Column]) -> Iterator[Row]:
    """Yield `columns` of each row of a dataset, as text."""
    import datasets  # Takes seconds, and few benchmarks need it.

    try:
        dataset = datasets.load_dataset(hub.path, hub.name, split=hub.split, revision=hub.revision)
    except Exception as error:  # datasets, the Hub client and httpx share no base class.
        raise UserError(
            f"Could not load the dataset '{hub.path}': {error}\nCheck its path, name and split, "
            "and the connection. A gated dataset needs `hf auth login`."
        ) from None
    dataset = dataset.flatten()
    for column in columns:
        if column not in dataset.column_names:
            raise UnknownColumn(hub.path, str(column), dataset.column_names)
    for number, row in enumerate(dataset.select_columns(list(columns)), start=1):
        cells = {key: "" if cell is None else str(cell).strip() for key, cell in row.items()}
        yield Row(f"{hub.path}, row {number}", cells)


def find_header(
    head: list[str], name: str, columns: Sequence[Column], delimiters: str = _DELIMITERS
) -> Layout:
    """Find the header: the line and delimiter that give the most of `columns`."""
    wanted = {simplify(str(column)) for column in columns}
    candidates = [
        (number, delimiter, cells)
        for number, line in enumerate(head, start=1)
        for delimiter in delimiters
        for cells in _cells([line], delimiter, quoted=True)
    ]
    number, delimiter, header = max(
        candidates,
        key=lambda c: (len(wanted & set(map(simplify, c[2]))), -c[0], len(c[2])),
        default=(0, "\t", []),
    )
    keys = [simplify(cell) for cell in header]
    positions = {}
    for column in columns:
        key = simplify(str(column))
        if key not in keys:
            # With nothing to go by, a line of one cell is more likely a title.
            wide = (cells for _, _, cells in candidates if sum(map(bool, cells)) > 1)
            known = header if wanted & set(keys) else next(wide, header)
            raise UnknownColumn(name, str(column), known)
        if keys.count(key) > 1:
            raise UserError(f"{name} has several columns called '{column}'. Rename all but one.")
        positions[column] = keys.index(key)
    # A delimiter at the end of the header does not make a column.
    width = max(i for i, key in enumerate(keys, start=1) if key)
    return Layout(delimiter, header, number, width, positions)


def _number(head: list[str], name: str, columns: list[int], quoted: bool) -> Layout:
    """Find the delimiter that gives most of the first rows enough columns."""
    for delimiter in _DELIMITERS:
        widths = sorted(map(len, _cells(head, delimiter, quoted)))
        if widths and (width := widths[len(widths) // 2]) >= max(columns):
            return Layout(delimiter, [], 0, width, {column: column - 1 for column in columns})
    raise UserError(
        f"{name} has no column {max(columns)}. Columns count from 1, and are separated by tabs, "
        "commas, semicolons or '|'."
    )


def _cells(lines: Iterable[str], delimiter: str, quoted: bool) -> list[list[str]]:
    shortened = (line[: csv.field_size_limit() // LINES_SEARCHED] for line in lines)
    rows = csv.reader(
        shortened,
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
    )
    return [cells for row in rows if any(cells := [cell.strip() for cell in row])]


def simplify(column: str) -> str:
    return re.sub(r"[\s_-]+", " ", column).strip().casefold()
