"""`stylesteer score`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.plugins import load_plugins
from stylesteer.cli.options import AsJson, Column, Encoding, Pack, Plugins, Sheet, To
from stylesteer.files.formats import Document, Row
from stylesteer.files.reading import Options, opened
from stylesteer.files.spreadsheets import unguarded
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.results import Result


def score(
    pack: Pack,
    sources: Annotated[Path, typer.Argument(help="A file of the original texts.")],
    outputs: Annotated[Path, typer.Argument(help="A file of their rewrites, in the same order.")],
    *,
    to: To,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    output_column: Annotated[
        str | None, typer.Option(help="In a table of rewrites, the column that has them.")
    ] = None,
    output_encoding: Annotated[
        str | None, typer.Option(help="The encoding of the file of rewrites.")
    ] = None,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Score rewrites for style, meaning and fluency."""
    load_plugins(plugins or ())
    styles = load_pack(pack)
    with opened(sources, Options(column, encoding, sheet)) as (document, _):
        before = [_text(document, row) for row in document.rows()]
    options = Options(
        output_column, output_encoding, likely=("output", *filter(None, [column, sheet]))
    )
    with opened(outputs, options) as (document, _):
        after = [
            Result("", _text(document, row), str(row.cells.get("flag") or ""))
            for row in document.rows()
        ]
    # Editors add and remove blank lines at the end.
    while len(before) > len(after) and not before[-1].strip():
        before.pop()
    while len(after) > len(before) and not after[-1].output.strip():
        after.pop()
    if as_json:
        for row in json.loads(styles._score_rows(before, after, to).to_json(orient="records")):
            print(json.dumps(row, ensure_ascii=False))
        return
    for name, value in styles.score(before, after, to).items():
        print(f"{name:<18} {'n/a' if value is None else round(value, 1)}")


def _text(document: Document, row: Row) -> str:
    return unguarded(row.text) if document.kind == "csv" else row.text
