"""`stylesteer run`."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.cli.options import Plugins
from stylesteer.files.text import require_utf8

_PACKAGE = Path(__file__).parent.parent
_NAMES_A_FILE = ("--configfile", "--configfiles", "--profile")
SnakemakeArguments = Annotated[list[str] | None, typer.Argument(metavar="[SNAKEMAKE ARGUMENTS]")]


def run(arguments: SnakemakeArguments = None, plugins: Plugins = None) -> None:
    """Run the workflow, and write results/ in this folder.

    All arguments go to Snakemake. The presets, such as config/open.yaml, and the profile slurm
    come with the package, so this works in any folder.
    For example: stylesteer run table2 --cores all --configfile config/open.yaml
    """
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(workflow_root() / "Snakefile")]
    os.execv(sys.executable, [*command, *for_snakemake(arguments, plugins)])


def for_snakemake(arguments: list[str] | None, plugins: list[Path] | None) -> list[str]:
    arguments = located(arguments or [], workflow_root())
    if plugins:
        return with_config(arguments, f"plugins={json.dumps([*map(str, plugins)])}")
    return arguments


def with_config(arguments: list[str], setting: str) -> list[str]:
    """Snakemake heeds only the last --config, so the setting joins that one."""
    split = [
        part for e in arguments for part in (e.split("=", 1) if e.startswith("--config=") else [e])
    ]
    places = [place for place, each in enumerate(split, 1) if each in ("--config", "-C")]
    return (
        [*split[: places[-1]], setting, *split[places[-1] :]]
        if places
        else [*split, "--config", setting]
    )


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
        if option.startswith("--configfile") and Path(value).is_file():
            require_utf8(Path(value))  # Snakemake reads nothing else, and fails with a traceback.
        found.append(head + value)
    return found
