"""`stylesteer export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import check_known
from stylesteer.cli import options
from stylesteer.files.claiming import claimed
from stylesteer.packs.loading import load_pack


def export(
    pack: options.Pack,
    *,
    to: options.To,
    out: Annotated[Path, Option(metavar="FOLDER", help="The folder to create.")],
    format: Annotated[
        str,
        Option(
            help="peft, for the trained adapter alone, or checkpoint, for a whole model with a "
            "method folded into it."
        ),
    ] = "peft",
    method: Annotated[
        str | None,
        Option(
            help="The method of a checkpoint: its name, or its definition in YAML. The default is "
            "adapter."
        ),
    ] = None,
    source: Annotated[
        str | None,
        Option(
            "--from",
            metavar="NAME",
            help="The style that a checkpoint rewrites from, if the pack has three or more.",
        ),
    ] = None,
    model: options.MovedModel = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
) -> None:
    """Save a model that rewrites into one style, or only its adapter."""
    check_known("format", [format], ["peft", "checkpoint"])
    if format == "peft" and (method not in (None, "adapter") or source or model or assignments):
        raise UserError(
            "A PEFT folder holds only the adapter, as it was trained. For --method, --from, "
            "--model or --set, add --format checkpoint."
        )
    load_plugins(plugins or ())
    settings = options.read_assignments(assignments)
    if taken := sorted(map(str, settings.keys() & {"self", "to", "folder", "method", "source"})):
        raise UserError(f"--set {taken[0]}: that is no setting. See `stylesteer export --help`.")
    given = options.read_yaml(method, "--method") if method and set(method) & set(":{") else method
    with claimed(out):
        if format == "peft":
            load_pack(pack).export_adapter(to, out)
        else:
            load_pack(pack, model).export_checkpoint(to, out, given, source=source, **settings)
