"""`stylesteer rewrite`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.progress import progress
from stylesteer.cli.options import (
    AsJson,
    Assignments,
    Column,
    InputFile,
    Pack,
    To,
    read_assignments,
)
from stylesteer.files.formats import Row
from stylesteer.files.reading import opened
from stylesteer.files.writing import write
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.results import Result
from stylesteer.rewriting.packs.settings import DEFAULT_METHOD, read_method


def rewrite(
    pack: Pack,
    file: InputFile = None,
    *,
    to: To,
    method: Annotated[str, typer.Option(help="Any method of the tables.")] = DEFAULT_METHOD,
    column: Column = None,
    model: Annotated[str | None, typer.Option(help="The pack's model, if it has moved.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write here, in the suffix's format.")] = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
) -> None:
    """Rewrite text in one of a pack's styles."""
    settings, styles = read_assignments(assignments), load_pack(pack, model)
    read_method(method, settings)  # A key such as `to` would clash with an argument below.
    styles.stream([], to, method, **settings)  # Refuse what it can before waiting for input.
    if out and out.resolve() in (pack.resolve(), file and file.resolve()):
        raise UserError(f"--out {out} is the pack or the input. Name another file.")
    with opened(file, column) as (document, count):
        results = styles.stream((row.text for row in document.rows()), to, method, **settings)
        write(document, _watched(document.rows(), results, count), out, as_json)


def _watched(
    rows: Iterable[Row], results: Iterable[Result], count: int
) -> Iterator[tuple[Row, Result]]:
    with progress(count, "Rewriting", "rows") as bar:
        for row, result in zip(rows, results, strict=True):
            if sys.stderr.isatty():
                bar.clear()
            yield row, result
            if result.flag:
                print(f"Warning: {row.place}: {result.flag}", file=sys.stderr)
            bar.update()
