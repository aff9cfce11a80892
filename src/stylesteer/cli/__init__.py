"""The `stylesteer` command. Its modules import torch only once there is work to do."""

import os
import sys
from typing import Annotated

import typer

from stylesteer.base.errors import UserError, explain
from stylesteer.base.garbage_collection import collect_rarely
from stylesteer.base.plugins import plugin_errors
from stylesteer.base.versions import __version__
from stylesteer.cli.continuation import continue_
from stylesteer.cli.datastore import datastore
from stylesteer.cli.estimate import estimate
from stylesteer.cli.export import export
from stylesteer.cli.learn import learn
from stylesteer.cli.neurons import neurons
from stylesteer.cli.rewrite import rewrite
from stylesteer.cli.run import run
from stylesteer.cli.score import score
from stylesteer.cli.serve import serve

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (learn, rewrite, score, export, neurons, serve):
    app.command()(command)
app.command("continue")(continue_)
app.command()(datastore)
app.command(context_settings={"ignore_unknown_options": True})(run)
app.command(context_settings={"ignore_unknown_options": True})(estimate)


def _version(asked: bool) -> None:
    if asked:
        print(f"stylesteer {__version__}")
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Steer the style of a language model's text."""


def main() -> None:
    # Results are UTF-8 whatever the locale, as the files that they came from usually are.
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    collect_rarely()
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    try:
        with plugin_errors():
            app()
    except (UserError, OSError) as error:
        sys.exit(explain(error))
