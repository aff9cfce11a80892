"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer
import yaml

from stylesteer.base.errors import UserError

InputFile = Annotated[
    Path | None,
    typer.Argument(
        metavar="[FILE]", help="A text file or a table. Without it, standard input is read."
    ),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="KEY=VALUE",
        help="Change a setting. The manual lists the keys, and the value is read as YAML.",
    ),
]
Model = Annotated[str, typer.Option(help="The language model: a Hugging Face id or a folder.")]
Pack = Annotated[
    Path, typer.Argument(help="A style pack, the file that `stylesteer learn` writes.")
]
To = Annotated[str, typer.Option(metavar="NAME", help="The target style.")]
Column = Annotated[str | None, typer.Option(help="In a table, the column that has the text.")]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The file's encoding, if it is not UTF-8, such as cp1251."),
]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="In a workbook, the sheet to read.")
]
Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin", metavar="FILE", help="A Python file that adds methods or scores. It is run."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object for each input.")]


def read_pairs(given: list[str] | None, option: str) -> dict[str, str]:
    pairs = [each.partition("=") for each in given or []]
    for key, equals, _ in pairs:
        if not equals:
            raise UserError(
                f"{option} {key}: write {'KEY' if option == '--set' else 'NAME'}=VALUE."
            )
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
