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
from stylesteer.files.writing import Results, write
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.results import Result


def rewrite(
    pack: Pack,
    file: InputFile = None,
    *,
    to: To,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help="The text's style. By default it is found."),
    ] = None,
    strength: Annotated[
        float | None, typer.Option(help="How much of the style, from 0 to 1. By default 0.5.")
    ] = None,
    alternatives: Annotated[
        int, typer.Option(metavar="N", help="Give up to this many other rewrites as well.")
    ] = 0,
    method: Annotated[
        str | None, typer.Option(help="A method's name, or its keys in YAML: '{vector: {}}'.")
    ] = None,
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
    given = method and (
        read_yaml(method, "--method") if set(method) & set(":{") else own.get(method, method)
    )
    if strength is not None:
        if not 0 <= strength <= 1:
            raise UserError(f"--strength {strength:g}: give a number from 0 to 1.")
        settings["strength"] = strength
    # Refuse what it can before waiting for input.
    styles._stream([], to, given, settings, source, alternatives)
    if out and out.resolve() in (pack.resolve(), file and file.resolve()):
        raise UserError(f"--out {out} is the pack or the input. Name another file.")
    with opened(file, column) as (document, count):
        texts = (row.text for row in document.rows())
        results = styles._stream(texts, to, given, settings, source, alternatives)
        watched = _watched(document.rows(), results, count)
        write(document, Results(watched, alternatives), out, as_json)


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
