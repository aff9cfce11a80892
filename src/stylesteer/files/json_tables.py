"""Tables in JSON: an object on each line, or one array of objects."""

import json
from collections.abc import Iterator
from typing import Any

from stylesteer.base.errors import UserError
from stylesteer.files.formats import Document, Row, key_of, line_rows, row_of
from stylesteer.files.source import Source
from stylesteer.files.text import SURROGATE

_FORMS = "Write one object on each line, or make the file one array of objects."


def json_object(
    line: Row, expected: str = "a valid JSON object", fix: str = "Write one object on each line."
) -> dict[str, Any]:
    """The object on a line, which is empty if the line is blank."""
    try:
        cells = json.loads(line.text) if line.text.strip() else {}
    except (ValueError, RecursionError):
        cells = None
    if not isinstance(cells, dict):
        raise UserError(f"{line.place} is not {expected}. {fix}")
    return cells


def json_table(source: Source, column: str) -> Document:
    first = next(line for line in source.lines(None) if line.strip())
    items = _array(source) if first.lstrip().startswith("[") else None

    def objects() -> Iterator[tuple[str, dict[str, Any]]]:
        numbered = line_rows(source.lines(), source.name)
        lines = ((each.place, json_object(each, fix=_FORMS)) for each in numbered)
        for place, cells in lines if items is None else items:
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
    return Document("jsonl", rows, names, saved=source.saved)


def _array(source: Source) -> list[tuple[str, dict[str, Any]]]:
    try:
        items = json.loads("\n".join(source.lines(None)))
    except (ValueError, RecursionError) as error:
        raise UserError(f"{source.name} is not valid JSON: {error}. {_FORMS}") from None
    found = [(f"{source.name}, item {number}", each) for number, each in enumerate(items, 1)]
    for place, each in found:
        if not isinstance(each, dict):
            raise UserError(f'{place} is not an object. Write each text as {{"text": "..."}}.')
    return found
