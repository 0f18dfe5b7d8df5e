"""The embedded store, which needs nothing installed."""

from .store import SqliteStore

__all__ = ["SqliteStore"]
