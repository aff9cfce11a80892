"""`stylesteer rewrite`."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.cli.options import (
    AsJson,
    Assignments,
    Column,
    Encoding,
    InputFile,
    Pack,
    Plugins,
    Sheet,
    To,
    read_assignments,
    read_yaml,
)
from stylesteer.files.claiming import claimed
from stylesteer.files.documents.parsing import BY_SUFFIX, FORMATS
from stylesteer.files.documents.plain import looks_wrapped
from stylesteer.files.reading import Options, opened
from stylesteer.files.writing import check_out
from stylesteer.rewriting.packs.file_rewriting import rewrite_file
from stylesteer.rewriting.packs.pack import load_pack
from stylesteer.rewriting.packs.settings import read_job

log = logging.getLogger(__name__)

_WRAPPED = (
    "Warning: this text looks wrapped, but each line is rewritten by itself. Give --format prose "
    "to keep sentences whole, or --format lines if that is what you want."
)


def rewrite(
    pack: Pack,
    file: InputFile = None,
    *,
    to: To,
    source: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME",
            help="The style that the text has now. By default it is detected.",
        ),
    ] = None,
    strength: Annotated[
        float | None,
        typer.Option(help="How strongly to apply the style, from 0 to 1. The default is 0.5."),
    ] = None,
    alternatives: Annotated[
        int, typer.Option(metavar="N", help="Give up to this many other rewrites as well.")
    ] = 0,
    method: Annotated[
        str | None,
        typer.Option(
            help="How to steer the model: a method's name, or its definition in YAML, such as "
            "'{vector: {}}'. The default checks each rewrite for meaning."
        ),
    ] = None,
    configfile: Annotated[
        Path | None,
        typer.Option(help="A config file whose methods --method may name. Its plug-ins are run."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(help=f"One of: {', '.join(FORMATS)}. By default the file's suffix decides."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TERM", help="A term that must stay as it is, such as a product name."
        ),
    ] = None,
    column: Column = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    model: Annotated[
        str | None, typer.Option(help="Where the pack's language model is now, if it has moved.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="Write to this file instead of printing. Its suffix decides the format."),
    ] = None,
    assignments: Assignments = None,
    as_json: AsJson = False,
    plugins: Plugins = None,
) -> None:
    """Rewrite text in one of a pack's styles."""
    load_plugins(plugins or ())
    settings, styles = read_assignments(assignments), load_pack(pack, model)
    own = {}
    if configfile:
        from stylesteer.pipeline.config import read_own_methods

        own = read_own_methods(configfile)
    given = method and (
        read_yaml(method, "--method") if set(method) & set(":{") else own.get(method, method)
    )
    if strength is not None:
        if not 0 <= strength <= 1:
            raise UserError(f"--strength {strength:g}: give a number from 0 to 1.")
        if not read_job(styles._contents, to, given, settings).method.choose:
            raise UserError(
                "--strength only works with the default method. To change the settings of "
                "another method, use --set."
            )
        settings["strength"] = strength
    named = format or BY_SUFFIX.get(file.suffix.lower() if file else "")
    # Refuse what it can before waiting for input.
    job = read_job(
        styles._contents, to, given, settings, source, alternatives, named or "prose", keep or ()
    )
    if out and out.resolve() in (pack.resolve(), file and file.resolve()):
        raise UserError(f"--out {out} is the pack or the input. Name another file.")
    if out:
        check_out(out, as_json)
    options = Options(column, encoding, sheet, (), job.longest_text, named not in (None, "lines"))
    with claimed(out), opened(file, options) as (document, count):
        if document.kind == "txt" and not named:
            job = replace(job, parser=replace(job.parser, format="lines"))
            if looks_wrapped(row.text for row in document.rows()):
                log.warning(_WRAPPED)
        rewrite_file(styles, pack, job, document, count, out, as_json)
