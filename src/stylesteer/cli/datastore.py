"""`stylesteer datastore`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.settings import Dtype, parse
from stylesteer.base.storage import replacing
from stylesteer.cli.options import Assignments, InputFile, Model, read_assignments
from stylesteer.files.reading import read_lines
from stylesteer.rewriting.continuation import check_lengths
from stylesteer.steering.datastore.settings import Search


class DatastoreSettings(Search):
    dtype: Dtype = "auto"


def datastore(
    file: InputFile = None,
    *,
    model: Model,
    out: Annotated[Path, typer.Option(help="A new folder.")],
    assignments: Assignments = None,
) -> None:
    """Build a datastore from text in one style, one document a line."""
    settings = parse(DatastoreSettings, read_assignments(assignments), "--set")
    name, lines = read_lines(file)
    check_lengths(lines, name)
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UserError(f"{out} already exists. Remove it, or give another --out.")

    from stylesteer.models.hub import fetch
    from stylesteer.models.language_model import load
    from stylesteer.steering.datastore.build import build

    snapshot = fetch(model)
    with replacing(out) as folder:
        store, tuned = build(
            load(snapshot, settings.dtype), snapshot.identity, lines, [], settings, folder
        )
    verdict = "Lambda and T could not be tuned, which takes several lines."
    if tuned:
        verdict = (
            f"With lambda {tuned.weight:g} and T {tuned.temperature:g}, perplexity goes from "
            f"{tuned.plain_perplexity:.1f} to {tuned.perplexity:.1f} on lines that were kept from "
            "finding themselves."
        )
    print(f"Wrote {store.header['count']:,} keys to {out}. {verdict}", file=sys.stderr)
