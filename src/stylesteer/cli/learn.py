"""`stylesteer learn`."""

import logging
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.base.settings import parse
from stylesteer.base.storage import replacing
from stylesteer.cli import options
from stylesteer.files.claiming import claimed, is_one_of
from stylesteer.files.reading import Options, opened
from stylesteer.files.styled import examples_of, style_names
from stylesteer.packs import learn as learning
from stylesteer.packs import saving
from stylesteer.packs.examples import MOST_STYLES
from stylesteer.packs.loading import load_pack
from stylesteer.packs.settings import LearnSettings


def learn(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE]",
            help="One table with all the styles, in a column of style names or in a sheet for "
            "each.",
        ),
    ] = None,
    *,
    style: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=FILE",
            help="A style's name, and a file of its examples. Give this once for each style.",
        ),
    ] = None,
    out: Annotated[Path, Option(metavar="PACK", help="The style pack to write.")],
    describe: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=WORDS",
            help="How the prompt describes a style to the model. By default it uses the name.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        Option(
            help="The language model: a Hugging Face id or a folder. By default it is "
            "SmolLM2-1.7B-Instruct, or the 360M model on a slow CPU."
        ),
    ] = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    style_column: Annotated[
        str | None, Option(help="In a table, the column that has the names of the styles.")
    ] = None,
    examples: Annotated[
        bool,
        Option(
            help="Whether the pack keeps your example sentences, which few-shot, knn and some "
            "other methods need. Anyone who gets such a pack can read them."
        ),
    ] = False,
    train: Annotated[
        bool,
        Option("--train", help="Also fine-tune a small LoRA adapter for each style. This is slow."),
    ] = False,
    pairs: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Train the adapters on this table, which has the same texts in a column for "
            "each style.",
        ),
    ] = None,
    fit: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="Also learn something that takes gradients, and so minutes: attribution, for the "
            "method of that name, or a plug-in's artefact.",
        ),
    ] = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
) -> None:
    """Learn styles from examples, and write a style pack.

    A style pack is one file with all that `rewrite` and `score` need to know of your styles.
    For example: stylesteer learn --style casual=chat.txt --style formal=letters.txt --out my.pack
    """
    load_plugins(plugins or ())
    named = options.read_pairs(style, "--style")
    files = {name: Path(path).expanduser() for name, path in named.items()}
    reading = Options(column, encoding, sheet)
    if file:
        files = dict.fromkeys(style_names(file, style_column, reading, MOST_STYLES), file) | files
    if not files:
        raise UserError("Give examples: --style NAME=FILE for each style, or one FILE with all.")
    words = options.read_pairs(describe, "--describe")
    settings = parse(LearnSettings, options.read_assignments(assignments), "--set").model_dump()
    settings["fit"] += tuple(fit or ())
    if out.is_dir() or is_one_of(out, [*files.values(), *filter(None, [pairs])]):
        raise UserError(f"--out {out} is a folder or one of the examples. Name a new file.")
    uses = Counter(path.resolve() for path in files.values())
    texts = {
        name: examples_of(name, path, style_column, reading, uses[path.resolve()] > 1)
        for name, path in files.items()
    }
    work = out.with_name(f".{out.name}.checkpoints")
    with claimed(out), replacing(out, private=examples) as path, ExitStack() as stack:
        path.touch()  # so that a folder that cannot be written to fails before the work
        learning.log.setLevel(logging.INFO)  # to show the forecast
        learning.log.addHandler(handler := logging.StreamHandler(sys.stderr))
        stack.callback(learning.log.removeHandler, handler)
        rows = _rows(pairs, [*files], encoding, stack) if pairs else None
        pack = learning.learn(
            texts, model, descriptions=words, train=train, pairs=rows, checkpoints=work, **settings
        )
        saving.save(pack._contents, path, examples)
    if train or pairs:
        shutil.rmtree(work, ignore_errors=True)
    hint = " Only you may read the file. For a pack to share, leave out --examples." * examples
    print(f"Wrote {out}. {load_pack(out)}{hint}", file=sys.stderr)


def _rows(
    path: Path, styles: list[str], encoding: str | None, stack: ExitStack
) -> Iterator[dict[str, str]]:
    columns = [stack.enter_context(opened(path, Options(e, encoding)))[0].rows() for e in styles]
    for cells in zip(*columns, strict=False):
        yield {style: cell.text for style, cell in zip(styles, cells, strict=True)}
