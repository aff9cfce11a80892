"""`stylesteer continue`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.plugins import load_plugins
from stylesteer.cli.options import (
    AsJson,
    Assignments,
    Column,
    Encoding,
    InputFile,
    Model,
    Plugins,
    Sheet,
    read_assignments,
)
from stylesteer.engine.rule import DECODINGS
from stylesteer.files.reading import Options, read_rows
from stylesteer.rewriting.continuation import MAX_CHARACTERS, continue_prompts, read_settings


def continue_(
    file: InputFile = None,
    *,
    model: Model,
    decoding: Annotated[
        str, typer.Option(help=f"How each token is chosen. One of: {', '.join(DECODINGS)}.")
    ] = "greedy",
    datastore: Annotated[
        Path | None, typer.Option(help="Steer toward the text in this datastore.")
    ] = None,
    against: Annotated[
        Path | None,
        typer.Option(help="A datastore of the opposite style, to steer away from."),
    ] = None,
    assignments: Assignments = None,
    max_new_tokens: Annotated[int, typer.Option(min=1, help="The most tokens to add.")] = 64,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Continue each line of a file, and print the new text."""
    load_plugins(plugins or ())
    rule, settings = read_settings(decoding, read_assignments(assignments), datastore, against)
    rows = read_rows(file, Options(column, encoding, sheet, longest=MAX_CHARACTERS, or_lines=True))
    for result in continue_prompts(model, rows, rule, settings, max_new_tokens, datastore, against):
        # Line breaks are spelt out, to keep one line of output for each line of input.
        plain = result["output"].replace("\r", "\\r").replace("\n", "\\n")
        print(json.dumps(result, ensure_ascii=False) if as_json else plain, flush=True)
