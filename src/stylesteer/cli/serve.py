"""`stylesteer serve`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from stylesteer.base.plugins import load_plugins
from stylesteer.cli import options


def serve(
    packs: Annotated[
        list[Path],
        Argument(help="Style packs that `stylesteer learn` wrote, or the ready-made `tones`."),
    ],
    *,
    host: Annotated[
        str,
        Option(help="The address to listen on. One that other machines can reach needs --token."),
    ] = "127.0.0.1",
    port: Annotated[
        int, Option(min=0, max=65535, help="The port to listen on. With 0, a free one is chosen.")
    ] = 8000,
    token: Annotated[
        str | None, Option(envvar="STYLESTEER_TOKEN", help="A secret that clients must send.")
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A further host name by which clients may reach the server."),
    ] = None,
    model: options.MovedModel = None,
    assignments: options.Assignments = None,
    plugins: options.Plugins = None,
) -> None:
    """Serve a web page and an HTTP API for rewriting."""
    load_plugins(plugins or ())
    from stylesteer.server.running import run

    run(packs, model, host, port, token, allow_host or [], options.read_assignments(assignments))
