"""What calls and subscriptions raise."""
from enum import IntEnum
from typing import Any


class ErrorCode(IntEnum):
    UNREADABLE = -32700
    UNKNOWN_METHOD = -32601
    INVALID_PARAMS = -32602
    NOT_FOUND = -32001
    CONFLICT = -32002
    OVER_LIMIT = -32003
    FILE = -32004
    READ_ONLY = -32005


class RpcError(Exception):
    """The server refused a request, which has changed nothing."""

    def __init__(self, code: int, message: str, data: dict[str, Any] | None = None) -> None:
        super().__init__(code, message, data)
        self.code = code
        self.message = message
        self.data = data or {}
        #: A JSON Pointer to the parameter at fault, or "".
        self.path: str = self.data.get("path", "")

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Disconnected(ConnectionError):
    """No answer will come. A call that was under way may or may not have been applied."""


class FellBehind(Exception):
    """A subscription has ended, because too many of its events were left unread."""
