"""`stylesteer learn`."""

import logging
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import parse
from stylesteer.base.storage import replacing
from stylesteer.cli.options import (
    Assignments,
    Column,
    Encoding,
    Plugins,
    Sheet,
    read_assignments,
    read_pairs,
)
from stylesteer.files.claiming import claimed
from stylesteer.files.reading import Options, opened
from stylesteer.files.styled import examples_of, style_names
from stylesteer.rewriting.packs import learn as learning
from stylesteer.rewriting.packs.examples import MOST_STYLES
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.settings import LearnSettings


def learn(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="One table with all the styles, in a column of style names or in a sheet for "
            "each.",
        ),
    ] = None,
    *,
    style: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=FILE",
            help="A style's name, and a file of its examples. Give this once for each style.",
        ),
    ] = None,
    out: Annotated[Path, typer.Option(metavar="PACK", help="The style pack to write.")],
    describe: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=WORDS",
            help="How the prompt describes a style to the model. By default it uses the name.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            help="The language model: a Hugging Face id or a folder. By default it is "
            "SmolLM2-1.7B-Instruct, or the 360M model on a slow CPU."
        ),
    ] = None,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    style_column: Annotated[
        str | None, typer.Option(help="In a table, the column that has the names of the styles.")
    ] = None,
    examples: Annotated[
        bool,
        typer.Option(
            help="Whether the pack keeps your example sentences. Leave them out if others should "
            "not read them."
        ),
    ] = True,
    train: Annotated[
        bool,
        typer.Option(
            "--train", help="Also fine-tune a small LoRA adapter for each style. This is slow."
        ),
    ] = False,
    pairs: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Train the adapters on this table, which has the same texts in a column for "
            "each style.",
        ),
    ] = None,
    assignments: Assignments = None,
    plugins: Plugins = None,
) -> None:
    """Learn styles from examples, and write a style pack.

    A style pack is one file with all that `rewrite` and `score` need to know of your styles.
    For example: stylesteer learn --style casual=chat.txt --style formal=letters.txt --out my.pack
    """
    load_plugins(plugins or ())
    files = {name: Path(path).expanduser() for name, path in read_pairs(style, "--style").items()}
    options = Options(column, encoding, sheet)
    if file:
        files = dict.fromkeys(style_names(file, style_column, options, MOST_STYLES), file) | files
    if not files:
        raise UserError("Give examples: --style NAME=FILE for each style, or one FILE with all.")
    descriptions = read_pairs(describe, "--describe")
    settings = parse(LearnSettings, read_assignments(assignments), "--set")
    given = [*files.values(), *filter(None, [pairs])]
    if out.is_dir() or any(out.resolve() == path.resolve() for path in given):
        raise UserError(f"--out {out} is a folder or one of the examples. Name a new file.")
    checkpoints = out.with_name(f".{out.name}.checkpoints")
    with ExitStack() as stack:
        stack.enter_context(claimed(out))
        stack.enter_context(_showing_the_forecast())
        rows = _rows(pairs, [*files], encoding, stack) if pairs else None
        uses = Counter(path.resolve() for path in files.values())
        texts = {
            name: examples_of(name, path, style_column, options, uses[path.resolve()] > 1)
            for name, path in files.items()
        }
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


def _rows(
    path: Path, styles: list[str], encoding: str | None, stack: ExitStack
) -> Iterator[dict[str, str]]:
    columns = [stack.enter_context(opened(path, Options(e, encoding)))[0].rows() for e in styles]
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
