"""Tables in text files, with commas, semicolons, tabs or bars between their cells."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.files.formats import Document, Row, row_of, unique_names
from stylesteer.files.headers import LINES_SEARCHED, Candidate, Layout, find_header
from stylesteer.files.source import LONGEST_ROW, Source
from stylesteer.files.text import split_lines

# Sentences are full of commas, so the comma is the last guess.
_DELIMITERS = "\t;|,"


class _BrokenQuoting(UserError):
    pass


def delimited(source: Source, column: str) -> Document:
    """Every row and cell as it is, since a command writes them back."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    name, lines = source.name, source.lines
    head = list(islice(lines(), LINES_SEARCHED))
    layout, quoted = find_header(_candidates(head), name, [column]), True
    # Cells beyond the last named column are kept, in a table whose first row has them too.
    layout = layout._replace(width=len(layout.header))
    names = unique_names(layout.header)
    skip_spaces = f"{layout.delimiter} " in head[layout.lines_before_data - 1]

    def rows() -> Iterator[Row]:
        for place, cells in _records(lines(), name, layout, quoted, skip_spaces):
            named = dict(zip(names, cells, strict=True))
            yield row_of(place, named, names[layout.positions[0]], source.longest)

    if layout.delimiter == "\t":
        # Most programs write TSV with no quoting, and then two stray quotes would join rows.
        below = islice(lines(), layout.lines_before_data, None)
        tabs = Counter(line.count("\t") if line.strip() else layout.width - 1 for line in below)
        try:
            joined = sum(1 for _ in rows()) < tabs.total()
            quoted = not (joined and layout.width > 1 and set(tabs) == {layout.width - 1})
        except _BrokenQuoting:
            quoted = False
    delimiter = "," if len(names) == 1 and source.file.suffix != ".tsv" else layout.delimiter
    in_doubt = layout.header_in_doubt
    return Document("csv", rows, names, delimiter, header_in_doubt=in_doubt, saved=source.saved)


def delimited_rows(
    text: str, name: str, columns: Sequence[int | str], quoted: bool
) -> Iterator[Row]:
    """Only `columns`, stripped, of each row that is not blank. The first is the row's text.

    Names match in any case. Numbered columns mean there is no header.
    """
    if not text.strip():
        raise UserError(f"{name} is empty. Check that it was saved or downloaded in full.")
    lines = split_lines(text)
    head = lines[:LINES_SEARCHED]
    if numbers := [column for column in columns if isinstance(column, int)]:
        layout = _numbered_layout(head, name, numbers, quoted)
    else:
        layout = find_header(_candidates(head), name, list(map(str, columns)))
    for place, raw in _records(lines, name, layout, quoted, skip_spaces=True):
        cells = [cell.strip() for cell in raw]
        if any(cells) and cells != layout.header[: layout.width]:
            chosen = [cells[position] for position in layout.positions]
            yield Row(place, chosen[0], dict(zip(columns, chosen, strict=True)))


def _records(
    lines: Iterable[str], name: str, layout: Layout, quoted: bool, skip_spaces: bool
) -> Iterator[tuple[str, list[str]]]:
    """The place and the cells of every row below the header."""
    below = (line + "\n" for line in islice(lines, layout.lines_before_data, None))
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        below,
        delimiter=layout.delimiter,
        quoting=quoting,
        skipinitialspace=skip_spaces,
        strict=True,
    )
    place = f"{name}, line {layout.lines_before_data + 1}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[layout.width :]):
                raise UserError(
                    f"{place}: {len(cells)} cells in a table of {layout.width} columns. "
                    f"Put double quotes around text that contains {layout.delimiter!r}."
                )
            yield place, (cells + [""] * layout.width)[: layout.width]
            place = f"{name}, line {layout.lines_before_data + reader.line_num + 1}"
    except csv.Error as error:
        raise _BrokenQuoting(
            f"{place}: broken CSV quoting ({error}). Mend the quotes. In a benchmark, set "
            "`quoted: false` if they are part of the text."
        ) from None


def _candidates(head: list[str]) -> Iterator[Candidate]:
    """The row that starts on each line, by each delimiter."""
    for delimiter in _DELIMITERS:
        for start, line in enumerate(head):
            rest = (each + "\n" for each in head[start:])
            reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
            try:
                cells, length = next(reader), reader.line_num
            except csv.Error:
                cells, length = next(_leniently([line], delimiter, quoted=True)), 1
            yield Candidate(start + 1, start + length, delimiter, [cell.strip() for cell in cells])


def _numbered_layout(head: list[str], name: str, columns: list[int], quoted: bool) -> Layout:
    """Find the delimiter that gives most of the first rows enough columns."""
    for delimiter in _DELIMITERS:
        rows = _leniently(head, delimiter, quoted)
        widths = sorted(len(cells) for cells in rows if "".join(cells).strip())
        if widths and (width := widths[len(widths) // 2]) >= max(columns):
            return Layout(delimiter, [], 0, width, [column - 1 for column in columns])
    raise UserError(
        f"{name} has no column {max(columns)}. Columns count from 1, and are separated by tabs, "
        "commas, semicolons or '|'."
    )


def _leniently(lines: list[str], delimiter: str, quoted: bool) -> Iterator[list[str]]:
    """Never fails: the lines are cut so that even one open quote makes no cell too long."""
    cut = (line[: csv.field_size_limit() // LINES_SEARCHED] for line in lines)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    return csv.reader(cut, delimiter=delimiter, quoting=quoting, skipinitialspace=True)
