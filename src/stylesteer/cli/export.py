"""`stylesteer export`."""

from pathlib import Path
from typing import Annotated

import typer

from stylesteer.cli.options import Pack, To
from stylesteer.files.claiming import claimed
from stylesteer.rewriting.packs.pack import load_pack


def export(
    pack: Pack,
    *,
    to: To,
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="A new folder.")],
) -> None:
    """Write a pack's adapter toward one style as a folder that PEFT loads."""
    with claimed(out):
        load_pack(pack).export_adapter(to, out)
