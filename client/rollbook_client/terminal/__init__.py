"""The terminal table, and the replay that looks like it."""

from rollbook_client.terminal.replaying import replay
from rollbook_client.terminal.table import play

__all__ = ["play", "replay"]
