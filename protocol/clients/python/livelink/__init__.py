"""A typed asyncio client for livelink's protocol."""
from .client import Client
from .errors import Disconnected, ErrorCode, FellBehind, RpcError
from .mirror import WorldMirror
from .subscription import Event, Subscription
from .transaction import Transaction, pointer

__all__ = [
    "Client",
    "Disconnected",
    "ErrorCode",
    "Event",
    "FellBehind",
    "RpcError",
    "Subscription",
    "Transaction",
    "WorldMirror",
    "pointer",
]
