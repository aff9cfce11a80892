"""Outputs that were made elsewhere: a table of them, and the row that belongs to each sentence."""

import html
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from stylesteer.base.fingerprints import fingerprint
from stylesteer.corpora.benchmark import Direction
from stylesteer.corpora.normalize import tidy
from stylesteer.files.headers import UnknownColumn, simplify
from stylesteer.files.reading import USUAL_COLUMNS, Options, opened
from stylesteer.files.spreadsheets import unguarded

_COLUMNS = ("input", "output", "benchmark", "target", "flag")


def read_outputs(path: Path) -> pd.DataFrame:
    """All but the first two of the columns are optional."""
    with opened(path, Options("output"), needs_text=False) as (document, _):
        names = {simplify(name) for name in document.columns}
        # `rewrite` keeps the name of the column that it read.
        if not (given := [name for name in ("input", *USUAL_COLUMNS) if name in names]):
            raise UnknownColumn(str(path), "input", document.columns)

        def text(cell: Any) -> str:
            cell = "" if cell is None or cell != cell else str(cell)  # pandas writes a gap as NaN.
            return unguarded(cell) if document.kind == "csv" else cell

        rows = (
            {simplify(name): cell for name, cell in reversed([*row.cells.items()])}
            for row in document.rows()
        )
        cells = [[text(row.get(name)) for name in (given[0], *_COLUMNS[1:])] for row in rows]
    return pd.DataFrame(cells, columns=_COLUMNS, dtype=object)


def matching_rows(
    rows: pd.DataFrame, texts: Sequence[str], direction: Direction, sentences: pd.DataFrame
) -> Iterator[list[Any]]:
    """For each text, the rows that have it as their input: as it is, or else but for case, spacing
    and punctuation. Rows with an output come first.

    `sentences` has the `benchmark`, `style` and `text` of the run's test sentences. A row that is
    meant for another of them, or for another benchmark or target style, is not taken.
    """
    benchmark, _, target = direction
    rows = rows[~rows["target"].isin({*sentences["style"]} - {target})]
    if "benchmark" in rows:
        rows = rows[~rows["benchmark"].isin({*sentences["benchmark"]} - {benchmark})]
    exact: dict[str, list[Any]] = {}
    loose: dict[str, list[Any]] = {}
    known = {*texts, *sentences["text"]}
    for row in rows.itertuples():
        if (text := tidy(row.input)) in known:
            exact.setdefault(text, []).append(row)
        else:
            loose.setdefault(fingerprint(html.unescape(text)), []).append(row)
    for text in texts:
        found = exact.get(text) or loose.get(fingerprint(html.unescape(text)), [])
        yield sorted(found, key=lambda row: (not row.output.strip(), row.target != target))
