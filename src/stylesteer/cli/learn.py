"""`stylesteer learn`."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import parse
from stylesteer.base.storage import replacing
from stylesteer.cli.options import Assignments, Column, Plugins, read_assignments, read_pairs
from stylesteer.files.reading import opened
from stylesteer.rewriting.packs import pack as packs
from stylesteer.rewriting.packs.settings import LearnSettings


def learn(
    *,
    style: Annotated[
        list[str], typer.Option(metavar="NAME=FILE", help="A style and its examples. Give two.")
    ],
    out: Annotated[Path, typer.Option(metavar="PACK", help="The file to write.")],
    describe: Annotated[
        list[str] | None, typer.Option(metavar="NAME=WORDS", help="A style's words in the prompt.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A Hugging Face id or a folder. By default, one that suits.")
    ] = None,
    column: Column = None,
    examples: Annotated[
        bool, typer.Option(help="Keep example sentences in the pack. Leave them out to share it.")
    ] = True,
    assignments: Assignments = None,
    plugins: Plugins = None,
) -> None:
    """Learn two styles from examples, and write a style pack."""
    load_plugins(plugins or ())
    files = {name: Path(path).expanduser() for name, path in read_pairs(style, "--style").items()}
    descriptions = read_pairs(describe, "--describe")
    settings = parse(LearnSettings, read_assignments(assignments), "--set")
    if out.is_dir() or any(out.resolve() == path.resolve() for path in files.values()):
        raise UserError(f"--out {out} is a folder or one of the examples. Name a new file.")
    with ExitStack() as stack:
        documents = {n: stack.enter_context(opened(p, column, [n]))[0] for n, p in files.items()}
        texts = {name: (row.text for row in each.rows()) for name, each in documents.items()}
        path = stack.enter_context(replacing(out))
        path.touch()  # so that a folder that cannot be written to fails before the work
        pack = packs.learn(texts, model, descriptions=descriptions, **settings.model_dump())
        pack.save(path, examples=examples)
    hint = " Use --no-examples for a pack to share." * examples
    print(f"Wrote {out}. {packs.load_pack(out)}{hint}", file=sys.stderr)
