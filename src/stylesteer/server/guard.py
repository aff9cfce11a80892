"""Middleware that checks the caller, the size of a request and the length of the queue."""

import asyncio
import ipaddress
import logging
import secrets
import traceback
from contextlib import suppress
from urllib.parse import urlsplit

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

log = logging.getLogger(__name__)

LARGEST_BODY = 200_000  # bytes
MOST_REQUESTS = 64  # in the queue or at work
FAILED = "The server failed. Its log says where."
_TOO_LARGE = f"The request is over the limit of {LARGEST_BODY:,} bytes. Send less at once."
_BODY_SECONDS = 30
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def refusal(status: int, reason: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": reason.encode(errors="replace").decode()}, status, headers)


def log_failure(error: Exception) -> None:
    """Without the error's message, which may quote the user's text."""
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("A request failed with %s:\n%s", type(error).__name__, where)


class Refused(Exception):
    """Its arguments are those of `refusal`."""


class Guard:
    def __init__(self, app: ASGIApp, names: list[str], token: str | None) -> None:
        """`names` are those of this server, besides localhost."""
        self._app, self._names, self._token, self.requests = app, names, token, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started = False

        async def sending(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        try:
            self._check_caller(headers := Headers(scope=scope))
            if scope["path"].startswith("/api/"):
                self._check_token(headers)
                await self._queued(scope, headers, receive, sending)
            else:
                await self._app(scope, receive, sending)
        except Refused as refused:
            await refusal(*refused.args)(scope, receive, sending)
        except Exception as error:
            log_failure(error)
            if not started:
                await refusal(500, FAILED)(scope, receive, sending)

    def _check_caller(self, headers: Headers) -> None:
        """A page of another site can send requests here, or point a name of its own here."""
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(host):
            raise Refused(400, "The Host header names another server. See --allow-host.")
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            raise Refused(403, "The Origin header names another site than this server.")

    def _is_ours(self, host: str) -> bool:
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if name in ("localhost", *map(str.lower, self._names)):
                return True
            return ipaddress.ip_address(name).is_loopback or bool(self._token)
        return False

    def _check_token(self, headers: Headers) -> None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        token, is_bearer = (self._token or "").encode(), scheme.lower() == "bearer"
        if token and not (is_bearer and secrets.compare_digest(given.encode("latin-1"), token)):
            reason = "Send the server's token, in the header Authorization: Bearer TOKEN."
            raise Refused(401, reason, {"WWW-Authenticate": "Bearer"})

    async def _queued(self, scope: Scope, headers: Headers, receive: Receive, send: Send) -> None:
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            raise Refused(413, _TOO_LARGE)
        if self.requests >= MOST_REQUESTS:
            reason = f"The queue is full, with {MOST_REQUESTS} requests. Try again soon."
            raise Refused(429, reason, {"Retry-After": "5"})
        self.requests += 1
        try:
            if (body := await _body(receive)) is not None:
                await self._until_disconnect(scope, body, receive, send)
        finally:
            self.requests -= 1

    async def _until_disconnect(
        self, scope: Scope, body: bytes, receive: Receive, send: Send
    ) -> None:
        """The work is cancelled if the client leaves."""
        messages: asyncio.Queue[Message] = asyncio.Queue()
        messages.put_nowait({"type": "http.request", "body": body})
        work = asyncio.ensure_future(self._app(scope, messages.get, send))
        leaving = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([work, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            work.cancel()
            with suppress(asyncio.CancelledError):
                await work


async def _body(receive: Receive) -> bytes | None:
    """None if the client has left."""
    body = b""
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            while (message := await receive())["type"] == "http.request":
                if len(body := body + message.get("body", b"")) > LARGEST_BODY:
                    raise Refused(413, _TOO_LARGE)
                if not message.get("more_body"):
                    return body
    except TimeoutError:
        raise Refused(408, f"The request did not arrive within {_BODY_SECONDS} seconds.") from None
    return None
