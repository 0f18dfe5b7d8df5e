"""Any game: a tracker of turns, points and conditions. docs/freeform.md is the manual."""

from rollbook_server.rules.freeform.game import Freeform

__all__ = ["Freeform"]
