"""`stylesteer run`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.cli.options import Plugins

_PACKAGE = Path(__file__).parent.parent
_NAMES_A_FILE = ("--configfile", "--configfiles", "--profile")


def run(
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[SNAKEMAKE ARGUMENTS]")] = None,
    plugins: Plugins = None,
) -> None:
    """Run the workflow, and write results/ in this folder.

    The presets config/open.yaml and config/paper.yaml and the profile slurm need not be here.
    For example: stylesteer run table2 --cores all --configfile config/open.yaml
    """
    root = workflow_root()
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(root / "Snakefile")]
    arguments = located(arguments or [], root)
    if plugins:
        # Snakemake heeds only the last --config.
        places = [place for place, each in enumerate(arguments, 1) if each in ("--config", "-C")]
        setting = f"plugins={json.dumps([*map(str, plugins)])}"
        if places:
            arguments.insert(places[-1], setting)
        else:
            arguments += ["--config", setting]
    os.execv(sys.executable, [*command, *arguments])


def workflow_root() -> Path:
    """Inside the package once it is installed; in a checkout, around it."""
    bundled = _PACKAGE / "bundled"
    return bundled if bundled.is_dir() else _PACKAGE.parent.parent


def located(arguments: list[str], root: Path) -> list[str]:
    """Point at the workflow's own presets and profile, where this folder has no such file."""
    found, option = [], ""
    for argument in arguments:
        head, value = "", argument
        if argument.startswith("-"):
            option, equals, value = argument.partition("=")
            head = option + equals
        if option in _NAMES_A_FILE and not Path(value).exists() and (root / value).exists():
            value = str(root / value)
        found.append(head + value)
    return found
