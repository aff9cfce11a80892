"""Start the server. Bad arguments are refused before a model loads."""

import ipaddress
import socket
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import uvicorn

from stylesteer.base.errors import UserError
from stylesteer.server.app import create_app
from stylesteer.server.shelf import Shelf


def run(
    packs: list[Path],
    model: str | None,
    host: str,
    port: int,
    token: str | None,
    names: list[str],
    values: Mapping[str, Any] | None = None,
) -> None:
    """`names` are the server's further host names, and `values` those of `--set`."""
    if not token and (names or not _is_loopback(host)):
        raise UserError(
            "Others could reach this server, so it needs a token. Choose a long secret, and give "
            "it as STYLESTEER_TOKEN in the environment, or with --token."
        )
    shelf, names = Shelf(packs, model, values), [host, *names]
    if not _is_loopback(host):
        names.append(socket.gethostname())
    with listen(host, port) as listener:
        shelf.load()
        shown = f"[{host}]" if ":" in host else host
        print(f"Ready at http://{shown}:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
        app = create_app(shelf, names, token)
        # Its log of requests is off: it would have any text that a client put in an address.
        config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
        config.timeout_graceful_shutdown = 5
        uvicorn.Server(config).run([listener])


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    # Connections inherit this. Without it, an answer's body waits until its head is acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
