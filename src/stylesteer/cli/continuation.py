"""`stylesteer continue`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from stylesteer.base.plugins import load_plugins
from stylesteer.cli import options
from stylesteer.engine.rule import DECODINGS
from stylesteer.files.reading import Options, read_rows
from stylesteer.rewriting.continuation import MAX_CHARACTERS, continue_prompts, read_settings


def continue_(
    file: options.InputFile = None,
    *,
    model: options.Model,
    decoding: Annotated[
        str, Option(help=f"How each token is chosen. One of: {', '.join(DECODINGS)}.")
    ] = "greedy",
    datastore: Annotated[
        Path | None, Option(help="Steer toward the text in this datastore.")
    ] = None,
    against: Annotated[
        Path | None, Option(help="A datastore of the opposite style, to steer away from.")
    ] = None,
    assignments: options.Assignments = None,
    max_new_tokens: Annotated[int, Option(min=1, help="The most tokens to add.")] = 64,
    column: options.Column = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    as_json: options.AsJson = False,
    plugins: options.Plugins = None,
) -> None:
    """Continue each line of a file, and print the new text."""
    load_plugins(plugins or ())
    values = options.read_assignments(assignments)
    rule, settings = read_settings(decoding, values, datastore, against)
    rows = read_rows(file, Options(column, encoding, sheet, longest=MAX_CHARACTERS, or_lines=True))
    for result in continue_prompts(model, rows, rule, settings, max_new_tokens, datastore, against):
        # Line breaks are spelt out, to keep one line of output for each line of input.
        plain = result["output"].replace("\r", "\\r").replace("\n", "\\n")
        print(json.dumps(result, ensure_ascii=False) if as_json else plain, flush=True)
