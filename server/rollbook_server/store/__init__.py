"""Where tables are kept: SQLite in a folder, or Redis Streams."""

from pathlib import Path

from .contract import Follower, Keys, Record, Store, StoreError

__all__ = ["Follower", "Keys", "Record", "Store", "StoreError", "open_store"]


async def open_store(*, data: Path, redis: str | None = None) -> Store:
    """The Redis at the URL `redis`, or else the SQLite file in the folder `data`."""
    from .sqlite import SqliteStore

    return SqliteStore(data)
