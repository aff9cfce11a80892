"""`stylesteer rewrite`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from stylesteer.base.errors import UserError
from stylesteer.base.plugins import load_plugins
from stylesteer.cli import options
from stylesteer.files.claiming import claimed, is_one_of
from stylesteer.files.documents.parsing import BY_SUFFIX, FORMATS
from stylesteer.files.reading import Options, opened
from stylesteer.files.structures import check_rewritable
from stylesteer.packs.file_rewriting import rewritten
from stylesteer.packs.loading import load_pack
from stylesteer.packs.settings import GivenMethod, read_job
from stylesteer.packs.writing import check_out, write


def rewrite(
    pack: options.Pack,
    file: options.InputFile = None,
    *,
    to: options.To,
    source: Annotated[
        str | None,
        Option(
            "--from",
            metavar="NAME",
            help="The style that the text has now. By default it is detected.",
        ),
    ] = None,
    strength: Annotated[
        float | None,
        Option(help="How strongly to apply the style, from 0 to 1. The default is 0.5."),
    ] = None,
    alternatives: Annotated[
        int, Option(metavar="N", help="Give up to this many other rewrites as well.")
    ] = 0,
    method: Annotated[
        str | None,
        Option(
            help="How to steer the model: a method's name, or its definition in YAML, such as "
            "'{vector: {}}'. The default checks each rewrite for meaning."
        ),
    ] = None,
    configfile: Annotated[
        Path | None,
        Option(help="A config file whose methods --method may name. Its plug-ins are run."),
    ] = None,
    format: Annotated[
        str | None,
        Option(
            help=f"One of: {', '.join(FORMATS)}. By default the file's suffix decides, and plain "
            "text is prose."
        ),
    ] = None,
    keep: Annotated[
        list[str] | None,
        Option(metavar="TERM", help="A term that must stay as it is, such as a product name."),
    ] = None,
    column: options.Column = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    model: options.MovedModel = None,
    out: Annotated[
        Path | None,
        Option(help="Write to this file instead of printing. Its suffix decides the format."),
    ] = None,
    assignments: options.Assignments = None,
    as_json: options.AsJson = False,
    plugins: options.Plugins = None,
) -> None:
    """Rewrite text in one of a pack's styles."""
    load_plugins(plugins or ())
    settings, styles = options.read_assignments(assignments), load_pack(pack, model)
    given: GivenMethod | None = method
    if configfile:
        from stylesteer.pipeline.config import read_own_methods

        given = read_own_methods(configfile).get(method or "", method)
    if method and set(method) & set(":{"):
        given = options.read_yaml(method, "--method")
    if strength is not None:
        if not 0 <= strength <= 1:
            raise UserError(f"--strength {strength:g}: give a number from 0 to 1.")
        if not read_job(styles._contents, to, given, settings).method.choose:
            raise UserError(
                "--strength only works with a method that makes several attempts, such as the "
                "default. To change the settings of another method, use --set."
            )
        settings["strength"] = strength
    named = format or BY_SUFFIX.get(file.suffix.lower() if file else "")
    # Bad settings are refused before standard input is waited for.
    asked = source, alternatives, named or "prose", keep or ()
    job = read_job(styles._contents, to, given, settings, *asked)
    if out:
        if is_one_of(out, [pack, file, *filter(None, [configfile]), *(plugins or ())]):
            raise UserError(f"--out {out} is the pack or the input. Name another file.")
        check_out(out, as_json, bool(format or (file and file.suffix == out.suffix)))
    check = None if named else check_rewritable
    reading = Options(
        column, encoding, sheet, longest=job.longest_text, format=named, check_text=check, out=out
    )
    with (
        claimed(out),
        opened(file, reading) as (document, count),
        rewritten(styles, job, document, count, out) as results,
    ):
        write(document, results, out, as_json)
