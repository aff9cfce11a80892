"""`stylesteer run`."""

import json
import os
import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.cli.options import Plugins
from stylesteer.files.text import require_utf8
from stylesteer.pipeline.root import ROOT

# Snakemake heeds only the last of each, so their values are gathered.
_GATHERED = {"--config": "--config", "-C": "--config"}
_GATHERED |= dict.fromkeys(("--configfile", "--configfiles"), "--configfile")
SnakemakeArguments = Annotated[list[str] | None, typer.Argument(metavar="[SNAKEMAKE ARGUMENTS]")]


def run(arguments: SnakemakeArguments = None, plugins: Plugins = None) -> None:
    """Run the workflow, and write results/ in this folder.

    All arguments go to Snakemake. The presets, such as config/open.yaml, and the profile slurm
    come with the package, so this works in any folder.
    For example: stylesteer run table2 --cores all --configfile config/open.yaml
    """
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    os.execv(sys.executable, [*command, *for_snakemake(arguments, plugins)])


def for_snakemake(arguments: list[str] | None, plugins: list[Path] | None) -> list[str]:
    gathered: dict[str, list[str]] = {"--configfile": [], "--config": []}
    others, option = [], ""
    for argument in arguments or ():
        head, value = "", argument
        if argument.startswith("-"):
            option, equals, value = argument.partition("=")
            head = option + equals
        if option in _GATHERED:
            gathered[_GATHERED[option]] += [value] if value else []
        else:
            others.append(head + (_located(value) if option == "--profile" and value else value))
    files, settings = [*map(_located, gathered["--configfile"])], gathered["--config"]
    for path in map(Path, files):
        if not path.is_file():
            raise UserError(f"There is no config file {path}. Name targets before --configfile.")
        require_utf8(path)  # Snakemake reads nothing else, and fails with a traceback.
    for setting in settings:
        _check(setting)
    settings += [f"plugins={json.dumps([*map(str, plugins)])}"] if plugins else []
    return (
        others + ["--configfile", *files] * bool(files) + ["--config", *settings] * bool(settings)
    )


def _located(name: str) -> str:
    """The workflow's own preset or profile, where this folder has no such file."""
    return str(ROOT / name) if not Path(name).exists() and (ROOT / name).exists() else name


def _check(setting: str) -> None:
    key, equals, value = setting.partition("=")
    if equals and "." in key:
        first, *inner = key.split(".")
        nested = "".join(f"{{{each}: " for each in inner) + value + "}" * len(inner)
        raise UserError(f"--config {setting}: write a nested key as --config '{first}={nested}'.")
    if not (equals and re.fullmatch(r"[a-zA-Z_][\w-]*\w", key)):
        raise UserError(f"--config {setting}: write name=value, and name targets before --config.")
