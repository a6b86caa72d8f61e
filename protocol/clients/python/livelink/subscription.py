"""A subscription's messages, one by one."""
from collections import deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from ._stream import Stream
from .errors import FellBehind


class Event(NamedTuple):
    """A notification; or "subscribed", with the subscription's result, on each connection."""

    method: str
    params: dict[str, Any]


class Subscription(Stream):
    """Read it with `async for`. The scene's resumes after the last edit that it received."""

    def __init__(self, method: str, params: Mapping[str, object], backlog: int) -> None:
        super().__init__(method, params)
        self._events: deque[Event] = deque()
        self._backlog = backlog

    def __aiter__(self) -> "Subscription":
        return self

    async def __anext__(self) -> Event:
        if not await self._wait_for(lambda: self._events):
            raise StopAsyncIteration
        return self._events.popleft()

    def _started(self, result: dict[str, Any]) -> None:
        # Otherwise the missed edits are still to come, and may be cut short too.
        if self._params.get("since") is None or result.get("snapshotNeeded"):
            self._resume_after(result)
        self._keep(Event("subscribed", result))

    def _notified(self, method: str, params: dict[str, Any]) -> None:
        self._resume_after(params)
        self._keep(Event(method, params))

    def _resume_after(self, params: dict[str, Any]) -> None:
        if self._method == "scene.subscribe" and "revision" in params:
            self._params["since"] = params["revision"]

    def _keep(self, event: Event) -> None:
        if len(self._events) >= self._backlog:
            self._end(FellBehind(f"{self._backlog} events of {self._method} were left unread"))
            return
        self._events.append(event)
        self._stirred.set()
