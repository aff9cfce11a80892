"""Find a table's header among its first rows."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown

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
    positions: list[int]  # of the columns asked for
    header_in_doubt: bool = False  # A line above it is as full, so it may be a row of data.


class Candidate(NamedTuple):
    """A possible header: the cells that `delimiter` makes of the lines `first` to `last`."""

    first: int
    last: int
    delimiter: str
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.cells))


def find_header(candidates: Iterable[Candidate], name: str, columns: Sequence[str]) -> Layout:
    """The header is the first candidate that has the most of `columns`."""
    rows = sorted((row for row in candidates if row.filled), key=lambda r: (r.first, -len(r.cells)))
    if not rows:
        raise UnknownColumn(name, columns[0], [])
    wanted = set(map(simplify, columns))
    found = [len(wanted & set(map(simplify, row.cells))) for row in rows]
    matching = [row for row, count in zip(rows, found, strict=True) if count == max(found)]
    header = _below_title(matching, rows)
    keys = [simplify(cell) for cell in header.cells]
    for column in columns:
        if simplify(column) not in keys:
            # With nothing to go by, a line of one cell is more likely a title.
            shown = header if max(found) else next((r for r in rows if r.filled > 1), header)
            raise UnknownColumn(name, column, shown.cells)
        if keys.count(simplify(column)) > 1:
            raise UserError(f"{name} has several columns called '{column}'. Rename all but one.")
    positions = [keys.index(simplify(column)) for column in columns]
    # A delimiter at the end of the header does not make a column.
    width = max(i for i, key in enumerate(keys, start=1) if key)
    above = (r for r in rows if r.first < header.first and r.delimiter == header.delimiter)
    in_doubt = any(row.filled >= header.filled for row in above)
    return Layout(header.delimiter, header.cells, header.last, width, positions, in_doubt)


def _below_title(matching: list[Candidate], rows: list[Candidate]) -> Candidate:
    """A title may be the very name of a column. The header is then the first row of a table."""
    if matching[0].filled == 1:
        for match in matching:
            wide = [row for row in rows if row.delimiter == match.delimiter and len(row.cells) > 1]
            if match == next((row for row in wide if row.filled > 1), None) and match != wide[-1]:
                return match
    return matching[0]


def simplify(column: str) -> str:
    return re.sub(r"[\s_-]+", " ", column).strip().casefold()
