"""Outputs that were made elsewhere: a table of them, and the row that belongs to each sentence."""

import html
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from stylesteer.base.fingerprints import fingerprint
from stylesteer.corpora.normalize import tidy
from stylesteer.files.headers import UnknownColumn, simplify
from stylesteer.files.reading import opened
from stylesteer.files.spreadsheets import unguarded

_COLUMNS = ("input", "output", "target", "flag")


def read_outputs(path: Path) -> pd.DataFrame:
    """The last two of the columns are optional."""
    with opened(path, "output", needs_text=False) as (document, _):
        names = {simplify(name): name for name in reversed(document.columns)}
        if "input" not in names:
            raise UnknownColumn(str(path), "input", document.columns)

        def text(cell: Any) -> str:
            cell = "" if cell is None else str(cell)
            return unguarded(cell) if document.kind == "csv" else cell

        rows = [[text(row.cells.get(names.get(e))) for e in _COLUMNS] for row in document.rows()]
    return pd.DataFrame(rows, columns=_COLUMNS, dtype=object)


def matching_rows(
    rows: pd.DataFrame, texts: Sequence[str], source: str, target: str, others: Collection[str] = ()
) -> Iterator[list[Any]]:
    """For each text, the rows that have it as their input: as it is, or else but for case, spacing
    and punctuation. `others` are the sentences of other directions, whose rows are not taken."""
    exact: dict[str, list[Any]] = {}
    loose: dict[str, list[Any]] = {}
    known = {*texts, *others}
    for row in rows[rows["target"] != source].itertuples():
        if (text := tidy(row.input)) in known:
            exact.setdefault(text, []).append(row)
        else:
            loose.setdefault(fingerprint(html.unescape(text)), []).append(row)
    for text in texts:
        found = exact.get(text) or loose.get(fingerprint(html.unescape(text)), [])
        yield [row for row in found if row.target == target] or found
