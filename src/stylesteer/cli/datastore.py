"""`stylesteer datastore`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Dtype, parse
from stylesteer.base.storage import replacing
from stylesteer.cli import options
from stylesteer.files.claiming import claimed
from stylesteer.files.reading import Options, read_rows
from stylesteer.rewriting.continuation import MAX_CHARACTERS
from stylesteer.steering.datastore.settings import Search


class DatastoreSettings(Search):
    dtype: Dtype = "auto"


def datastore(
    file: options.InputFile = None,
    *,
    model: options.Model,
    out: Annotated[Path, Option(help="The folder to create.")],
    column: options.Column = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    assignments: options.Assignments = None,
) -> None:
    """Build a datastore from text in one style.

    Each line or row is one document. `stylesteer continue --datastore` then steers toward them.
    The datastore spells out the text, so only you may read its folder.
    """
    settings = parse(DatastoreSettings, options.read_assignments(assignments), "--set")
    rows = read_rows(file, Options(column, encoding, sheet, longest=MAX_CHARACTERS, or_lines=True))
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} already exists. Give another --out.")

    with claimed(out), replacing(out, private=True) as folder:
        from stylesteer.models.hub import fetch
        from stylesteer.models.language_model import load
        from stylesteer.steering.datastore.build import build

        snapshot, texts = fetch(model), [row.text for row in rows]
        opened = load(snapshot, settings.dtype)
        store, tuned = build(opened, snapshot.identity, texts, [], settings, folder)
    verdict = "Lambda and T could not be tuned, which takes several lines."
    if tuned:
        verdict = (
            f"With lambda {tuned.weight:g} and T {tuned.temperature:g}, perplexity goes from "
            f"{tuned.plain_perplexity:.1f} to {tuned.perplexity:.1f} on lines that were kept from "
            "finding themselves."
        )
    print(f"Wrote {store.header['count']:,} keys to {out}. {verdict}", file=sys.stderr)
