"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import yaml
from typer import Argument, Option

from stylesteer.base.errors import UserError

InputFile = Annotated[
    Path | None,
    Argument(metavar="[FILE]", help="A text file or a table. Without it, standard input is read."),
]
Assignments = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a setting. The manual lists the keys, and the value is read as YAML.",
    ),
]
Model = Annotated[str, Option(help="The language model: a Hugging Face id or a folder.")]
MovedModel = Annotated[
    str | None, Option(help="Where a pack's language model is now, if it has moved.")
]
Pack = Annotated[
    Path, Argument(help="A style pack that `stylesteer learn` wrote, or the ready-made `tones`.")
]
To = Annotated[str, Option(metavar="NAME", help="The target style.")]
Column = Annotated[str | None, Option(help="In a table, the column that has the text.")]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The file's encoding, if it is not Unicode, such as cp1251."),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="In a workbook, the sheet to read.")]
Plugins = Annotated[
    list[Path] | None,
    Option(
        "--plugin", metavar="FILE", help="A Python file that adds methods or scores. It is run."
    ),
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object for each input.")]


def read_pairs(given: list[str] | None, option: str) -> dict[str, str]:
    pairs = [each.partition("=") for each in given or []]
    form = "KEY=VALUE" if option == "--set" else "NAME=VALUE"
    for key, equals, _ in pairs:
        if not equals:
            raise UserError(f"{option} {key}: write {form}.")
    names = [key.strip() for key, _, _ in pairs]
    if option != "--set" and len(set(names)) < len(names):
        raise UserError(f"{option} {max(names, key=names.count)} is given twice. Give it once.")
    return {key.strip(): value for key, _, value in pairs}


def read_assignments(assignments: list[str] | None) -> dict[str, Any]:
    pairs = read_pairs(assignments, "--set")
    return {key: read_yaml(value, f"--set {key}={value}") for key, value in pairs.items()}


def read_yaml(text: str, where: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError):
        raise UserError(f"{where}: the value is not valid YAML.") from None
