"""Rows of named or numbered columns, from a delimited file or a Hub dataset."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from stylesteer.base.errors import UserError
from stylesteer.base.storage import read_frame
from stylesteer.corpora.sources import Column, Dataset
from stylesteer.files.headers import LINES_SEARCHED, Layout, find_header, find_numbered
from stylesteer.files.text import split_lines


class BrokenQuoting(UserError):
    pass


class Row(NamedTuple):
    place: str
    cells: dict[Column, str]


def delimited_rows(text: str, name: str, columns: Sequence[Column], quoted: bool) -> Iterator[Row]:
    """Yield `columns` of each row that is not blank. Numbered columns mean there is no header.

    The delimiter is detected, lines above the header are skipped, and names match in any case.
    """
    lines = split_lines(text)
    if not any(line.strip() for line in lines):
        raise UserError(f"{name} is empty. Check that it was saved or downloaded in full.")
    numbers = [column for column in columns if isinstance(column, int)]
    head = lines[:LINES_SEARCHED]
    layout = (
        find_numbered(head, name, numbers, quoted) if numbers else find_header(head, name, columns)
    )
    for place, raw in records(lines, name, layout, quoted):
        cells = [cell.strip() for cell in raw]
        if any(cells) and cells != layout.header[: layout.width]:
            yield Row(place, {column: cells[i] for column, i in layout.positions.items()})


def records(
    lines: Iterable[str], name: str, layout: Layout, quoted: bool, padded: bool = True
) -> Iterator[tuple[str, list[str]]]:
    """The place and the cells of every row below the header. `padded` drops leading spaces."""
    reader = csv.reader(
        (line + "\n" for line in islice(lines, layout.lines_before_data, None)),
        delimiter=layout.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=padded,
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


def dataset_rows(dataset: Dataset, path: Path) -> Iterator[Row]:
    """The rows of a Hub dataset that was downloaded to `path`."""
    frame, _ = read_frame(path, "dataset")
    for number, cells in enumerate(frame.itertuples(index=False, name=None), start=1):
        yield Row(f"{dataset.hub.path}, row {number}", dict(zip(frame.columns, cells, strict=True)))
