"""`stylesteer learn`."""

import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import parse
from stylesteer.base.storage import replacing
from stylesteer.cli.options import Assignments, Column, Plugins, read_assignments, read_pairs
from stylesteer.files.reading import opened
from stylesteer.rewriting.packs import learn as learning
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.settings import LearnSettings


def learn(
    *,
    style: Annotated[
        list[str], typer.Option(metavar="NAME=FILE", help="A style and its examples.")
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
    train: Annotated[
        bool, typer.Option("--train", help="Also train an adapter toward each style. It is slow.")
    ] = False,
    pairs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Train on this table, which has a column for each style."
        ),
    ] = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
) -> None:
    """Learn styles from examples, and write a style pack. Give --style once for each."""
    load_plugins(plugins or ())
    files = {name: Path(path).expanduser() for name, path in read_pairs(style, "--style").items()}
    descriptions = read_pairs(describe, "--describe")
    settings = parse(LearnSettings, read_assignments(assignments), "--set")
    given = [*files.values(), *filter(None, [pairs])]
    if out.is_dir() or any(out.resolve() == path.resolve() for path in given):
        raise UserError(f"--out {out} is a folder or one of the examples. Name a new file.")
    checkpoints = out.with_name(f".{out.name}.checkpoints")
    with ExitStack() as stack:
        stack.enter_context(_showing_the_forecast())
        rows = _rows(pairs, [*files], stack) if pairs else None
        documents = {n: stack.enter_context(opened(p, column, [n]))[0] for n, p in files.items()}
        texts = {name: (row.text for row in each.rows()) for name, each in documents.items()}
        path = stack.enter_context(replacing(out))
        path.touch()  # so that a folder that cannot be written to fails before the work
        pack = learning.learn(
            texts,
            model,
            descriptions=descriptions,
            train=train,
            pairs=rows,
            checkpoints=checkpoints,
            **settings.model_dump(),
        )
        pack.save(path, examples=examples)
    if train or pairs:
        shutil.rmtree(checkpoints, ignore_errors=True)
    hint = " Use --no-examples for a pack to share." * examples
    print(f"Wrote {out}. {load_pack(out)}{hint}", file=sys.stderr)


def _rows(path: Path, styles: list[str], stack: ExitStack) -> Iterator[dict[str, str]]:
    columns = [stack.enter_context(opened(path, style))[0].rows() for style in styles]
    for cells in zip(*columns, strict=False):
        yield {style: cell.text for style, cell in zip(styles, cells, strict=True)}


@contextmanager
def _showing_the_forecast() -> Iterator[None]:
    learning.log.setLevel(logging.INFO)
    learning.log.addHandler(handler := logging.StreamHandler(sys.stderr))
    try:
        yield
    finally:
        learning.log.removeHandler(handler)
