"""JSON-RPC over one connection, for as long as that lasts."""
import asyncio
import json
from collections.abc import Callable
from typing import Any

from websockets.exceptions import ConnectionClosed

from ._socket import Socket
from .errors import Disconnected, RpcError

Notified = Callable[[str, dict[str, Any]], None]


class Session:
    def __init__(self, socket: Socket) -> None:
        self.socket = socket
        #: By subscription number.
        self.listeners: dict[int, Notified] = {}
        self._pending: dict[int, tuple[asyncio.Future[Any], Callable[[Any], None] | None]] = {}
        self._next_id = 1
        self._ended = False

    async def request(
        self, method: str, params: object, accepted: Callable[[Any], None] | None = None
    ) -> Any:
        """`accepted` gets the result before the next message is read, which `await` does not."""
        if self._ended:
            raise Disconnected("the connection to the server was lost")
        request = {"jsonrpc": "2.0", "id": self._next_id, "method": method, "params": params or {}}
        text = json.dumps(request, allow_nan=False, separators=(",", ":"))
        reply = asyncio.get_running_loop().create_future()
        self._pending[self._next_id] = (reply, accepted)
        self._next_id += 1
        try:
            await self.socket.send(text)
            return await reply
        except ConnectionClosed as error:
            raise Disconnected("the connection to the server was lost") from error
        finally:
            # Whoever has stopped waiting wants no outcome.
            if not reply.cancel() and not reply.cancelled():
                reply.exception()

    async def run(self) -> None:
        """Reads until the connection ends, and then fails the calls that are left."""
        try:
            while True:
                message = await self.socket.recv()
                if isinstance(message, str):
                    self._receive(json.loads(message))
        except ConnectionClosed:
            pass
        finally:
            self._ended = True
            for reply, _ in self._pending.values():
                if not reply.done():
                    reply.set_exception(Disconnected("the connection to the server was lost"))

    def _receive(self, message: dict[str, Any]) -> None:
        if "method" in message:
            params = message["params"]
            if listener := self.listeners.get(params.get("subscription")):
                listener(message["method"], params)
            return
        # A request that the server could not parse is answered without its id, but in its turn.
        reply, accepted = self._pending.pop(message["id"] or next(iter(self._pending)))
        error = message.get("error")
        if accepted and not error:
            accepted(message["result"])
        if reply.done():
            return
        if error:
            reply.set_exception(RpcError(error["code"], error["message"], error.get("data")))
        else:
            reply.set_result(message["result"])
