"""The reader of xlsx workbooks."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.base.settings import unknown
from stylesteer.files import headers
from stylesteer.files.formats import Document, Row, reporting_damage, row_of, unique_names
from stylesteer.files.headers import LINES_SEARCHED, UnknownColumn, simplify
from stylesteer.files.snapshots import Snapshot, snapshot
from stylesteer.files.source import Source

log = logging.getLogger(__name__)

SUFFIXES = (".xlsx", ".xlsm")
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")
_PADDED = re.compile("00+")


def visible_sheets(path: Path) -> list[str]:
    """The visible sheets that are not empty. A file that is no workbook has none."""
    if path.suffix.lower() not in SUFFIXES:
        return []
    with snapshot(path) as file, _workbook(file) as book:
        sheets = (each for each in book.worksheets if each.sheet_state == "visible")
        return [each.title for each in sheets if any(_values(each))]


def workbook(source: Source, column: str) -> Document:
    """The sheet that is asked for, or else the first visible one that has the column."""
    file, name = source.file, source.name
    with _workbook(file) as book:
        sheets = _sheets(book, source)
        heads = {each.title: list(islice(_values(each), LINES_SEARCHED)) for each in sheets}
    title, layout = _sheet(heads, name, column)
    if others := [other for other, head in heads.items() if other != title and any(map(any, head))]:
        message = "Reading the sheet '%s' of %s, and not %s. --sheet names another."
        log.warning(message, title, name, ", ".join(others))
    with _workbook(file) as book, _workbook(file, formulas=True) as written:
        width, filled = _measure(book[title])
        if _measure(written[title])[1] > filled:
            log.warning("Warning: %s has formulas with no saved value. They count as empty.", name)
    header = heads[title][layout.lines_before_data - 1]
    names = unique_names(["" if each is None else str(each) for each in _padded(header, width)])
    key = names[layout.positions[0]]

    def rows() -> Iterator[Row]:
        with _workbook(file) as book:
            numbered = enumerate(_values(book[title]), 1)
            for number, values in islice(numbered, layout.lines_before_data, None):
                cells = dict(zip(names, _padded(values, width), strict=True))
                yield row_of(f"{name}, row {number}", cells, key, source.longest)

    return Document("xlsx", rows, names, header_in_doubt=layout.header_in_doubt)


def _sheets(book: Any, source: Source) -> list[Any]:
    visible = [each for each in book.worksheets if each.sheet_state == "visible"]
    if not source.sheet:
        likely = {*map(simplify, source.likely_sheets)}
        return [each for each in visible if simplify(each.title) in likely] or visible
    if found := [e for e in book.worksheets if simplify(e.title) == simplify(source.sheet)]:
        return found
    raise UserError(f"{source.name}: {unknown('sheet', source.sheet, book.sheetnames)}")


def _sheet(heads: dict[str, list[list[Any]]], name: str, column: str) -> tuple[str, headers.Layout]:
    known = []
    for title, head in heads.items():
        texts = ([str(each or "").strip() for each in values] for values in head)
        candidates = (headers.Candidate(n, n, "", cells) for n, cells in enumerate(texts, 1))
        try:
            return title, headers.find_header(candidates, name, [column])
        except UnknownColumn as error:
            known += error.known
    raise UnknownColumn(name, column, known)


@contextmanager
def _workbook(file: Snapshot, formulas: bool = False) -> Iterator[Any]:
    import openpyxl

    with reporting_damage(file.name, "xlsx"), file.open() as stream:
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that it lacks
            book = openpyxl.load_workbook(stream, read_only=True, data_only=not formulas)
        with closing(book):
            yield book


def _values(sheet: Any) -> Iterator[list[Any]]:
    """Without the empty cells and rows that formatting leaves at the ends."""
    sheet.reset_dimensions()  # Some programs state them wrongly, which would cut the sheet.
    blanks = 0
    for cells in sheet.iter_rows():
        row = [*map(_value, cells)]
        while row and row[-1] is None:
            row.pop()
        if row:
            yield from ([] for _ in range(blanks))
            yield row
        blanks = 0 if row else blanks + 1


def _value(cell: Any) -> Any:
    """As the sheet shows it, where the stored value would mislead."""
    if isinstance(value := cell.value, str):
        # Excel writes a carriage return as _x000D_.
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value)
        return text.replace("\r\n", "\n").replace("\r", "\n")
    # Such as a postcode, whose first digit is 0.
    if type(value) is int and _PADDED.fullmatch(shown := cell.number_format or ""):
        return f"{value:0{len(shown)}}"
    return value


def _measure(sheet: Any) -> tuple[int, int]:
    """Its width, and how many cells are filled."""
    width = filled = 0
    for row in _values(sheet):
        width, filled = max(width, len(row)), filled + len(row) - row.count(None)
    return width, filled


def _padded(values: list[Any], width: int) -> list[Any]:
    return values + [None] * (width - len(values))
