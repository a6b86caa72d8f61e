"""A local copy of the live world."""
from collections.abc import Mapping
from typing import Any, cast

from ._stream import Stream
from .errors import Disconnected
from .protocol import Entity, WorldChanged


class WorldMirror(Stream):
    """The entities that match a filter.

    It keeps up whether or not it is read. `async for` gives the GUIDs that have come, changed or
    gone since the last turn.
    """

    def __init__(self, params: Mapping[str, object]) -> None:
        super().__init__("world.subscribe", params)
        #: By GUID. One that changes is replaced, so one that was read earlier stays as it was.
        self.entities: dict[str, Entity] = {}
        #: False while the connection is lost, and until the whole state has come again.
        self.current = False
        self._incoming: dict[str, Entity] = {}
        # For each GUID that is still to be told of, whether the reader knows it to exist.
        self._untold: dict[str, bool] = {}

    def __aiter__(self) -> "WorldMirror":
        return self

    async def __anext__(self) -> set[str]:
        if not await self._wait_for(lambda: self._untold):
            raise StopAsyncIteration
        guids = set(self._untold)
        self._untold.clear()
        return guids

    async def ready(self) -> None:
        """Waits until it is `current`."""
        if not await self._wait_for(lambda: self.current):
            raise Disconnected("the mirror is closed")

    def _lost(self) -> None:
        super()._lost()
        self.current = False

    def _started(self, result: dict[str, Any]) -> None:
        # The state is gathered aside, so that a reader never sees half a world.
        self._incoming = {}

    def _notified(self, method: str, params: dict[str, Any]) -> None:
        change = cast(WorldChanged, params)
        if self.current:
            self._apply(change)
        else:
            self._gather(change)
        self._stirred.set()

    def _apply(self, change: WorldChanged) -> None:
        for guid, entity in _outcomes(self.entities, change).items():
            self._put(guid, entity)

    def _gather(self, change: WorldChanged) -> None:
        for guid, entity in _outcomes(self._incoming, change).items():
            if entity:
                self._incoming[guid] = entity
            else:
                self._incoming.pop(guid, None)
        if change.get("partial"):
            return
        for guid in [*self._incoming, *self.entities]:
            if self._incoming.get(guid) != self.entities.get(guid):
                self._put(guid, self._incoming.get(guid))
        self._incoming = {}
        self.current = True

    def _put(self, guid: str, entity: Entity | None) -> None:
        known = self._untold.setdefault(guid, guid in self.entities)
        if entity:
            self.entities[guid] = entity
            return
        self.entities.pop(guid, None)
        if not known:
            # It came and went unseen. Forgetting it bounds what an unread mirror holds.
            del self._untold[guid]


def _outcomes(entities: dict[str, Entity], change: WorldChanged) -> dict[str, Entity | None]:
    """What each GUID in a message becomes."""
    outcomes: dict[str, Entity | None] = dict.fromkeys(change["destroyed"])
    outcomes.update((entity["guid"], entity) for entity in change["created"])
    for update in change["updated"]:
        old = entities[update["guid"]]
        components = old["components"] | update["components"]
        for name in update["removed"]:
            components.pop(name, None)
        outcomes[old["guid"]] = Entity(
            guid=old["guid"], name=update.get("name", old["name"]), components=components
        )
    return outcomes
