"""Examples of styles, where one file may hold several: by a column of names, or a sheet each."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from stylesteer.base.errors import UserError
from stylesteer.files.formats import Document, key_of
from stylesteer.files.headers import simplify
from stylesteer.files.reading import Options, opened
from stylesteer.files.structures import check_sentences
from stylesteer.files.workbooks import visible_sheets

_USUAL_COLUMNS = ("style", "label")


def style_names(path: Path, column: str | None, options: Options, most: int) -> list[str]:
    """The styles of a file that holds several."""
    sheets = visible_sheets(path) if not (column or options.sheet) else []
    if len(sheets) > 1:
        return sheets
    with opened(path, options) as (document, _):
        usual = (name for name in document.columns if simplify(name) in _USUAL_COLUMNS)
        key = key_of(document.columns, column, str(path)) if column else next(usual, None)
        if not key:
            raise UserError(
                f"{path}: say with --style-column which column has the names of the styles. Or "
                "give each style its own file, with --style NAME=FILE."
            )
        names: dict[str, str] = {}
        for row in document.rows():
            if name := _name(row.cells.get(key)):
                names.setdefault(_folded(name), name)
            elif row.text.strip():
                raise UserError(f"{row.place} has no style in '{key}'. Give it one.")
            if len(names) > most:
                raise UserError(
                    f"{path} has over {most} styles in '{key}'. If another column has the styles' "
                    "names, give it with --style-column."
                )
    return [*names.values()]


def examples_of(
    style: str, path: Path, column: str | None, options: Options, is_shared: bool
) -> Iterator[str]:
    """`column` has the names of the styles. In a file that styles share, it is looked for."""
    options = replace(options, likely=(style,), check_text=check_sentences)
    with opened(path, options) as (document, _):
        if column and document.columns:
            key: str | None = key_of(document.columns, column, str(path))
        else:
            key = _column_with(style, document, is_shared)
        count = 0
        for row in document.rows():
            if not key or _folded(row.cells.get(key)) == _folded(style):
                count += 1
                yield row.text
        if not count:
            raise UserError(f"{path} has no row with '{style}' in the column '{key}'.")


def _column_with(style: str, document: Document, is_shared: bool) -> str | None:
    names = [name for name in document.columns if is_shared or simplify(name) == "style"]
    if not names or simplify(style) in map(simplify, document.columns):
        return None
    counts = Counter(
        name
        for row in document.rows()
        for name in names
        if _folded(row.cells.get(name)) == _folded(style) != _folded(row.text)
    )
    return max(counts, key=counts.__getitem__, default=None)


def _name(cell: object) -> str:
    return "" if cell is None else str(cell).strip().rstrip(".")


def _folded(cell: object) -> str:
    """Equal for two ways to type one name."""
    return simplify(unicodedata.normalize("NFKC", _name(cell)))
