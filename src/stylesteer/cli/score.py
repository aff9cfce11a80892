"""`stylesteer score`."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.cli import options
from stylesteer.files.formats import Row
from stylesteer.files.reading import Options, opened
from stylesteer.files.spreadsheets import unguarded
from stylesteer.files.structures import check_sentences
from stylesteer.packs.loading import load_pack
from stylesteer.packs.results import Result


def score(
    pack: options.Pack,
    sources: Annotated[Path, Argument(help="A file of the original texts.")],
    outputs: Annotated[Path, Argument(help="A file of their rewrites, in the same order.")],
    *,
    to: options.To,
    column: options.Column = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    output_column: Annotated[
        str | None, Option(help="In a table of rewrites, the column that has them.")
    ] = None,
    output_encoding: Annotated[
        str | None, Option(help="The encoding of the file of rewrites.")
    ] = None,
    as_json: options.AsJson = False,
    plugins: options.Plugins = None,
) -> None:
    """Score rewrites for style, meaning and fluency."""
    load_plugins(plugins or ())
    styles = load_pack(pack)
    before = [row.text for row in _rows(sources, Options(column, encoding, sheet))]
    likely = "output", *filter(None, [column, sheet])
    option = "--output-encoding"
    rows = _rows(
        outputs, Options(output_column, output_encoding, likely=likely, encoding_option=option)
    )
    after = [Result("", row.text, str(row.cells.get("flag") or "")) for row in rows]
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


def _rows(path: Path, reading: Options) -> list[Row]:
    with opened(path, replace(reading, check_text=check_sentences)) as (document, _):
        rows = [*document.rows()]
    # Programs disagree on whether it ends a line, so rows could be paired wrongly.
    stray = next((row for row in rows[:-1] if row.end == "\r"), None)
    if stray and any("\n" in row.end for row in rows):
        raise UserError(
            f"{stray.place} has a carriage return (\\r) with no line feed, unlike other lines. "
            "Replace it with a space or with a full line break."
        )
    return [e._replace(text=unguarded(e.text)) for e in rows] if document.kind == "csv" else rows
