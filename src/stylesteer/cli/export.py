"""`stylesteer export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from stylesteer.cli import options
from stylesteer.files.claiming import claimed
from stylesteer.packs.pack import load_pack


def export(
    pack: options.Pack,
    *,
    to: options.To,
    out: Annotated[Path, Option(metavar="FOLDER", help="The folder to create.")],
) -> None:
    """Save one style's trained adapter as a PEFT folder."""
    with claimed(out):
        load_pack(pack).export_adapter(to, out)
