"""Opening the WebSocket, with any release of the websockets package since 10.4."""
import inspect
import os
import re
import ssl
from collections.abc import Callable
from typing import Any, Protocol
from urllib.parse import unquote, urlsplit, urlunsplit

import websockets
from websockets.exceptions import WebSocketException

from .errors import Disconnected

MESSAGE_BYTES_MAX = 1 << 30
CLOSE_SECONDS_MAX = 2

Certificates = str | os.PathLike[str]


class Socket(Protocol):
    async def send(self, message: str) -> None: ...
    async def recv(self) -> str | bytes: ...
    async def close(self) -> None: ...


def _socket_url(given: str) -> str:
    parts = urlsplit(given)
    scheme = {"http": "ws", "https": "wss"}.get(parts.scheme, parts.scheme)
    if scheme not in ("ws", "wss") or not parts.hostname:
        raise ValueError(f"expected a URL like http://127.0.0.1:7420/, got {given!r}")
    path = re.sub(r"/(rpc)?$", "/ws", parts.path or "/")
    return urlunsplit((scheme, parts.netloc, path, parts.query, ""))


def _trusting(ca: Certificates) -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=os.fspath(ca))
    # So that the server's own certificate will do, whoever signed it.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    return context


class Dialer:
    def __init__(self, url: str, token: str | None, ca: Certificates | None) -> None:
        address, _, fragment = url.partition("#")
        self._url = _socket_url(address)
        if not token and fragment.startswith("token="):
            token = unquote(fragment.removeprefix("token=").partition("&")[0])
        # The package hides this name from type checkers in some releases.
        self._connect: Callable[..., Any] = getattr(websockets, "connect")
        self._options: dict[str, Any] = {
            "compression": None,
            "max_size": MESSAGE_BYTES_MAX,
            "close_timeout": CLOSE_SECONDS_MAX,
            # The server reads nothing during a long call, so a ping may wait as long.
            "ping_timeout": None,
        }
        known = inspect.signature(self._connect).parameters
        if token:
            name = "additional_headers" if "additional_headers" in known else "extra_headers"
            self._options[name] = {"Authorization": f"Bearer {token}"}
        if "proxy" in known:
            self._options["proxy"] = None
        if ca and self._url.startswith("wss:"):
            self._options["ssl"] = _trusting(ca)

    async def dial(self) -> Socket:
        try:
            socket: Socket = await self._connect(self._url, **self._options)
        except (OSError, EOFError, WebSocketException) as error:
            cause = str(error) or "no answer"
            raise Disconnected(f"cannot connect to {self._url}: {cause}") from error
        return socket
