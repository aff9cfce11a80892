"""The reader of xlsx workbooks."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from stylesteer.files.formats import Document, Row, reporting_damage, row_of, unique_names
from stylesteer.files.headers import LINES_SEARCHED, Candidate, Layout, UnknownColumn, find_header

log = logging.getLogger(__name__)


def workbook(path: Path, name: str, column: str) -> Document:
    """The first sheet that has the column."""
    with _workbook(path, name) as book:
        heads = {
            each.title: list(islice(_values(each), LINES_SEARCHED)) for each in book.worksheets
        }
    title, layout = _sheet(heads, name, column)
    if others := [other for other, head in heads.items() if other != title and any(map(any, head))]:
        log.warning("Reading the sheet '%s' of %s, and not %s.", title, name, ", ".join(others))
    with _workbook(path, name) as book, _workbook(path, name, formulas=True) as written:
        width, filled = _measure(book[title])
        if _measure(written[title])[1] > filled:
            log.warning("Warning: %s has formulas with no saved value. They count as empty.", name)
    header = heads[title][layout.lines_before_data - 1]
    names = unique_names(["" if each is None else str(each) for each in _padded(header, width)])

    def rows() -> Iterator[Row]:
        with _workbook(path, name) as book:
            numbered = enumerate(_values(book[title]), 1)
            for number, values in islice(numbered, layout.lines_before_data, None):
                cells = dict(zip(names, _padded(values, width), strict=True))
                yield row_of(f"{name}, row {number}", cells, names[layout.positions[0]])

    return Document("xlsx", rows, names, header_in_doubt=layout.header_in_doubt)


def _sheet(heads: dict[str, list[list[Any]]], name: str, column: str) -> tuple[str, Layout]:
    known = []
    for title, head in heads.items():
        texts = ([str(each or "").strip() for each in values] for values in head)
        candidates = (Candidate(n, n, "", cells) for n, cells in enumerate(texts, 1))
        try:
            return title, find_header(candidates, name, [column])
        except UnknownColumn as error:
            known += error.known
    raise UnknownColumn(name, column, known)


@contextmanager
def _workbook(path: Path, name: str, formulas: bool = False) -> Iterator[Any]:
    import openpyxl

    with reporting_damage(name, "xlsx"), path.open("rb") as file:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it lacks
            book = openpyxl.load_workbook(file, read_only=True, data_only=not formulas)
        with closing(book):
            yield book


def _values(sheet: Any) -> Iterator[list[Any]]:
    """Without the empty cells and rows that formatting leaves at the ends."""
    sheet.reset_dimensions()  # Some programs state them wrongly, which would cut the sheet.
    blanks = 0
    for row in map(list, sheet.iter_rows(values_only=True)):
        while row and row[-1] is None:
            row.pop()
        if row:
            yield from ([] for _ in range(blanks))
            yield row
        blanks = 0 if row else blanks + 1


def _measure(sheet: Any) -> tuple[int, int]:
    """Its width, and how many cells are filled."""
    width = filled = 0
    for row in _values(sheet):
        width, filled = max(width, len(row)), filled + len(row) - row.count(None)
    return width, filled


def _padded(values: list[Any], width: int) -> list[Any]:
    return values + [None] * (width - len(values))
