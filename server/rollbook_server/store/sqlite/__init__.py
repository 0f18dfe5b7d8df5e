"""The embedded store, which needs nothing installed."""

from rollbook_server.store.sqlite.store import SqliteStore

__all__ = ["SqliteStore"]
