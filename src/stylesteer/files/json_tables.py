"""Tables in JSON: an object on each line, or one array of objects."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.files.formats import Document, Row, key_of, line_rows, row_of
from stylesteer.files.source import Source
from stylesteer.files.text import SURROGATE

_Objects = Callable[[], Iterator[tuple[str, dict[str, Any]]]]


def json_object(line: Row, expected: str = "a valid JSON object") -> dict[str, Any]:
    """The object on a line, which is empty if the line is blank."""
    try:
        cells = json.loads(line.text) if line.text.strip() else {}
    except (ValueError, RecursionError):
        cells = None
    if not isinstance(cells, dict):
        raise UserError(f"{line.place} is not {expected}. Write one object on each line.")
    return cells


def json_table(source: Source, column: str) -> Document:
    first = next(line for line in source.lines(None) if line.strip())
    found = _array(source) if first.lstrip().startswith("[") else _lines(source)

    def objects() -> Iterator[tuple[str, dict[str, Any]]]:
        for place, cells in found():
            if SURROGATE.search(json.dumps(cells, ensure_ascii=False)):
                raise UserError(
                    f"{place} has half of an emoji (a lone surrogate code point). Remove it."
                )
            yield place, cells

    def rows() -> Iterator[Row]:
        for place, cells in objects():
            if cells:
                yield row_of(place, cells, key_of(cells, column, place), source.longest)
            else:
                yield Row(place, "", {})

    names = list(dict.fromkeys(key for _, cells in objects() for key in cells))
    key_of(names, column, source.name)
    return Document("jsonl", rows, names)


def _lines(source: Source) -> _Objects:
    return lambda: ((e.place, json_object(e)) for e in line_rows(source.lines(), source.name))


def _array(source: Source) -> _Objects:
    try:
        items = json.loads("\n".join(source.lines(None)))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source.name} is not valid JSON: {error}.") from None
    found = [(f"{source.name}, item {number}", each) for number, each in enumerate(items, 1)]
    for place, each in found:
        if not isinstance(each, dict):
            raise UserError(f'{place} is not an object. Write each text as {{"text": "..."}}.')
    return lambda: iter(found)
