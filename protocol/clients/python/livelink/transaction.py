"""Operations that are gathered, then applied wholly or not at all, as one undo step."""
from collections.abc import Mapping
from typing import Any, cast

from .protocol import Calls, Operation, SceneEditParams, SceneEditResult


def pointer(*parts: str | int) -> str:
    """A JSON Pointer from its parts, which may hold "/" and "~"."""
    return "".join("/" + str(part).replace("~", "~0").replace("/", "~1") for part in parts)


def _given(members: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in members.items() if value is not None}


class Transaction:
    """Commit it yourself, or use `async with`, which commits unless its body raises."""

    #: Set by `commit`.
    result: SceneEditResult

    def __init__(self, client: Calls, options: Mapping[str, object]) -> None:
        self.ops: list[Operation] = []
        self._client = client
        self._options = _given(options)

    async def __aenter__(self) -> "Transaction":
        return self

    async def __aexit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None and self.ops:
            await self.commit()

    def add(self, op: Operation) -> "Transaction":
        """Any operation, as the protocol spells it."""
        self.ops.append(op)
        return self

    def create(
        self,
        id: str | None = None,
        *,
        name: str | None = None,
        parent: str | None = None,
        prefab: str | None = None,
        components: dict[str, dict[str, Any]] | None = None,
    ) -> "Transaction":
        op = dict(op="create", id=id, name=name, parent=parent, prefab=prefab)
        return self.add(cast(Operation, _given({**op, "components": components})))

    def set(self, id: str, path: str, value: object) -> "Transaction":
        return self.add({"op": "set", "id": id, "path": path, "value": value})

    def unset(self, id: str, path: str) -> "Transaction":
        return self.add({"op": "unset", "id": id, "path": path})

    def move(
        self, id: str, parent: str | None, *, before: str | None = None, keep_world: bool = True
    ) -> "Transaction":
        return self.add(
            {"op": "move", "id": id, "parent": parent, "before": before, "keepWorld": keep_world}
        )

    def duplicate(self, id: str) -> "Transaction":
        return self.add({"op": "duplicate", "id": id})

    def delete(self, id: str) -> "Transaction":
        return self.add({"op": "delete", "id": id})

    async def commit(self) -> SceneEditResult:
        """Sends what has been gathered. If that is accepted, the transaction is empty again."""
        params = cast(SceneEditParams, {**self._options, "ops": self.ops})
        self.result = await self._client.call("scene.edit", params)
        self.ops = []
        return self.result
