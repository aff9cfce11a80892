"""Find a table's delimiter and header in its first lines."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown
from stylesteer.corpora.sources import Column

# Sentences are full of commas, so the comma is the last guess.
_DELIMITERS = "\t;|,"
LINES_SEARCHED = 30


class UnknownColumn(UserError):
    def __init__(self, name: str, column: str, known: Iterable[str]) -> None:
        self.known = [each for each in known if each]
        super().__init__(f"{name}: {unknown('column', column, self.known)}")


class Layout(NamedTuple):
    delimiter: str
    header: list[str]
    lines_before_data: int
    width: int
    positions: dict[Column, int]
    doubtful: bool = False  # A line above the header is as full, so this may be a row of data.


class _Line(NamedTuple):
    """One way to read the record that ends on line `last`."""

    first: int
    last: int
    delimiter: str
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def find_header(
    head: list[str], name: str, columns: Sequence[Column], delimiters: str = _DELIMITERS
) -> Layout:
    """Find the header: the line and delimiter that give the most of `columns`."""
    wanted = {simplify(str(column)) for column in columns}
    candidates = [line for delimiter in delimiters for line in _lines(head, delimiter)]
    candidates.sort(key=lambda line: (line.first, -len(line.cells)))
    found = [len(wanted & set(map(simplify, line.cells))) for line in candidates]
    matching = [line for line, count in zip(candidates, found, strict=True) if count == max(found)]
    best = _under_title(matching[0], matching, candidates) if matching else _Line(0, 0, "\t", [])
    header = best.cells
    keys = [simplify(cell) for cell in header]
    positions = {}
    for column in columns:
        key = simplify(str(column))
        if key not in keys:
            # With nothing to go by, a line of one cell is more likely a title.
            wide = (each.cells for each in candidates if each.filled > 1)
            known = header if wanted & set(keys) else next(wide, header)
            raise UnknownColumn(name, str(column), known)
        if keys.count(key) > 1:
            raise UserError(f"{name} has several columns called '{column}'. Rename all but one.")
        positions[column] = keys.index(key)
    # A delimiter at the end of the header does not make a column.
    width = max(i for i, key in enumerate(keys, start=1) if key)
    above = (e for e in candidates if e.first < best.first and e.delimiter == best.delimiter)
    doubtful = any(each.filled >= best.filled for each in above)
    return Layout(best.delimiter, header, best.last, width, positions, doubtful)


def _lines(head: list[str], delimiter: str) -> Iterator[_Line]:
    for start in range(len(head)):
        rest = (line + "\n" for line in head[start:])
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            found, length = [[cell.strip() for cell in next(reader)]], reader.line_num
        except csv.Error:
            found, length = _cells(head[start : start + 1], delimiter, quoted=True), 1
        yield from (_Line(start + 1, start + length, delimiter, e) for e in found if any(e))


def _under_title(line: _Line, matching: list[_Line], candidates: list[_Line]) -> _Line:
    """A title may be the very name of a column. The header is then the first row of a table."""
    for other in matching if line.filled == 1 else ():
        wide = [e for e in candidates if e.delimiter == other.delimiter and len(e.cells) > 1]
        rows = [each for each in wide if each.filled > 1]
        if rows[:1] == [other] and wide[-1] != other:
            return other
    return line


def find_numbered(head: list[str], name: str, columns: list[int], quoted: bool) -> Layout:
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
