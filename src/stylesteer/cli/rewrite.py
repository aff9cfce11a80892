"""`stylesteer rewrite`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.progress import progress
from stylesteer.cli.options import (
    AsJson,
    Assignments,
    Column,
    InputFile,
    Pack,
    Plugins,
    To,
    read_assignments,
    read_yaml,
)
from stylesteer.files.formats import Row
from stylesteer.files.reading import opened
from stylesteer.files.writing import write
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.results import Result
from stylesteer.rewriting.packs.settings import DEFAULT_METHOD


def rewrite(
    pack: Pack,
    file: InputFile = None,
    *,
    to: To,
    method: Annotated[
        str, typer.Option(help="A method's name, or its keys in YAML: '{vector: {}}'.")
    ] = DEFAULT_METHOD,
    configfile: Annotated[
        Path | None, typer.Option(help="Take further methods and plug-ins from this config.")
    ] = None,
    column: Column = None,
    model: Annotated[str | None, typer.Option(help="The pack's model, if it has moved.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write here, in the suffix's format.")] = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Rewrite text in one of a pack's styles."""
    load_plugins(plugins or ())
    settings, styles = read_assignments(assignments), load_pack(pack, model)
    own = {}
    if configfile:
        from stylesteer.pipeline.config import read_own_methods

        own = read_own_methods(configfile)
    given = read_yaml(method, "--method") if set(method) & set(":{") else own.get(method, method)
    styles._stream([], to, given, settings)  # Refuse what it can before waiting for input.
    if out and out.resolve() in (pack.resolve(), file and file.resolve()):
        raise UserError(f"--out {out} is the pack or the input. Name another file.")
    with opened(file, column) as (document, count):
        results = styles._stream((row.text for row in document.rows()), to, given, settings)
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
