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
    out: Annotated[Path, typer.Option(metavar="FOLDER", help="The folder to create.")],
) -> None:
    """Save one style's trained adapter as a PEFT folder."""
    with claimed(out):
        load_pack(pack).export_adapter(to, out)
