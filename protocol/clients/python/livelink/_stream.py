"""A subscription that outlives its connections."""
import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from ._session import Session
from .errors import Disconnected

Subclass = TypeVar("Subclass", bound="Stream")


class Stream(ABC):
    def __init__(self, method: str, params: Mapping[str, object]) -> None:
        self._method = method
        self._params = dict(params)
        self._active: tuple[Session, int] | None = None
        self._stirred = asyncio.Event()
        self._failure: Exception | None = None
        self._unsubscribing: asyncio.Task[None] | None = None
        self.closed = False

    async def __aenter__(self: Subclass) -> Subclass:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the subscription, and with it any loop over it."""
        self._end()
        if self._unsubscribing:
            await self._unsubscribing

    @abstractmethod
    def _started(self, result: dict[str, Any]) -> None:
        """The server has accepted it, at first or after a reconnection."""

    @abstractmethod
    def _notified(self, method: str, params: dict[str, Any]) -> None:
        """Runs in the reading task, so it must not wait."""

    async def _start(self, session: Session) -> None:
        def accepted(result: dict[str, Any]) -> None:
            self._active = (session, result["subscription"])
            if self.closed:
                self._end()
                return
            session.listeners[result["subscription"]] = self._notified
            self._started(result)

        await session.request(self._method, self._params, accepted)

    def _lost(self) -> None:
        self._active = None

    def _end(self, failure: Exception | None = None) -> None:
        self.closed = True
        self._failure = self._failure or failure
        self._stirred.set()
        if self._active:
            session, number = self._active
            session.listeners.pop(number, None)
            self._unsubscribing = asyncio.create_task(_unsubscribe(session, number))
        self._lost()

    async def _wait_for(self, condition: Callable[[], object]) -> bool:
        """False if it is closed first. Raises what ended it, if anything did."""
        while not condition():
            if self._failure:
                raise self._failure
            if self.closed:
                return False
            self._stirred.clear()
            await self._stirred.wait()
        return True


async def _unsubscribe(session: Session, number: int) -> None:
    with suppress(Disconnected):
        await session.request("unsubscribe", {"subscription": number})
