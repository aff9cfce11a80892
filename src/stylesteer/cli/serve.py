"""`stylesteer serve`."""

from pathlib import Path
from typing import Annotated

import typer

from stylesteer.base.plugins import load_plugins
from stylesteer.cli.options import Plugins


def serve(
    packs: Annotated[list[Path], typer.Argument(help="Files from `stylesteer learn`.")],
    *,
    host: Annotated[
        str, typer.Option(help="Any but this machine's own needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None, typer.Option(envvar="STYLESTEER_TOKEN", help="A secret that clients must send.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A name by which clients reach it.")
    ] = None,
    model: Annotated[str | None, typer.Option(help="The packs' model, if it has moved.")] = None,
    plugins: Plugins = None,
) -> None:
    """Serve a page to try styles on, and an HTTP interface."""
    load_plugins(plugins or ())
    from stylesteer.server.running import run

    run(packs, model, host, port, token, allow_host or [])
