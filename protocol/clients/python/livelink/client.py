"""One WebSocket that reconnects by itself. Subscriptions outlive a connection; calls do not."""
import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ._session import Session
from ._socket import Certificates, Dialer
from ._stream import Stream
from .errors import Disconnected, RpcError
from .mirror import WorldMirror
from .protocol import Calls, WorldSubscribeParams
from .subscription import Subscription
from .transaction import Transaction

RETRY_SECONDS_MIN = 0.1
RETRY_SECONDS_MAX = 2.0
BACKLOG_DEFAULT = 10_000


class Client(Calls):
    """Use it with `async with`, or call `connect` and `close`.

    `url` is the one that `livelink serve` printed, or its /ws. `token` is by default the
    one in the URL, if that is a link. For TLS, `ca` is a PEM file of the authority to trust, or of
    the server's own certificate.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:7420/",
        *,
        token: str | None = None,
        ca: Certificates | None = None,
    ) -> None:
        self._dialer = Dialer(url, token, ca)
        self._session: Session | None = None
        self._streams: list[Stream] = []
        self._task: asyncio.Task[None] | None = None
        self._settled = asyncio.Event()  # Clear only while reconnecting.
        self._settled.set()

    async def __aenter__(self) -> "Client":
        await self.connect()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def connected(self) -> bool:
        return self._session is not None

    async def connect(self) -> None:
        """Raises Disconnected, with the cause, if this first attempt fails."""
        if self._task is None:
            self._session = Session(await self._dialer.dial())
            self._task = asyncio.create_task(self._stay_connected(self._session))
            await asyncio.sleep(0)  # A task that is cancelled before it starts cannot clean up.

    async def ready(self) -> None:
        """Waits for a lost connection to return."""
        await self._settled.wait()
        self._require_session()

    async def close(self) -> None:
        """Also ends every subscription and mirror."""
        task, self._task = self._task, None
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def request(self, method: str, params: object = None) -> Any:
        """As `call`, for a method that has no types here, such as a module's."""
        return await self._require_session().request(method, params)

    def transaction(
        self,
        *,
        author: str | None = None,
        label: str | None = None,
        gesture: str | None = None,
        if_revision: int | None = None,
        dry_run: bool | None = None,
    ) -> Transaction:
        """Gathers operations for one `scene.edit`."""
        options = {"author": author, "label": label, "gesture": gesture}
        return Transaction(self, {**options, "ifRevision": if_revision, "dryRun": dry_run})

    async def subscribe(
        self,
        method: str,
        params: Mapping[str, object] | None = None,
        *,
        backlog: int = BACKLOG_DEFAULT,
    ) -> Subscription:
        """With more than `backlog` events unread, the subscription ends in FellBehind."""
        subscription = Subscription(method, params or {}, backlog)
        await self._open(subscription)
        return subscription

    async def mirror(self, params: WorldSubscribeParams | None = None) -> WorldMirror:
        """Returns once it holds every entity that matches the filter."""
        mirror = WorldMirror(params or {})
        await self._open(mirror)
        await mirror.ready()
        return mirror

    def _require_session(self) -> Session:
        if self._session is None:
            raise Disconnected("not connected to the server")
        return self._session

    async def _open(self, stream: Stream) -> None:
        session = self._require_session()
        self._streams = [*(other for other in self._streams if not other.closed), stream]
        try:
            await stream._start(session)
        except BaseException:
            stream._end()
            raise

    async def _stay_connected(self, session: Session) -> None:
        failure = None
        try:
            while True:
                await self._serve(session)
                session = await self._redial()
        except Exception as error:
            failure = Disconnected(f"the server sent what cannot be understood: {error!r}")
        finally:
            for stream in self._streams:
                stream._end(failure)
            self._settled.set()

    async def _serve(self, session: Session) -> None:
        resuming = [
            asyncio.create_task(_resume(stream, session))
            for stream in self._streams
            if not stream.closed
        ]
        self._session = session
        self._settled.set()
        try:
            await session.run()
        finally:
            self._session = None
            self._settled.clear()
            for stream in self._streams:
                stream._lost()
            await asyncio.gather(session.socket.close(), *resuming)

    async def _redial(self) -> Session:
        seconds = RETRY_SECONDS_MIN
        while True:
            await asyncio.sleep(seconds)
            with suppress(Disconnected):
                return Session(await self._dialer.dial())
            seconds = min(seconds * 2, RETRY_SECONDS_MAX)


async def _resume(stream: Stream, session: Session) -> None:
    try:
        await stream._start(session)
    except Disconnected:
        pass  # The next connection tries again.
    except RpcError as refusal:
        stream._end(refusal)
