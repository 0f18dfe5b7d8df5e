"""Degenesis in Polish. English is the key."""

from rollbook_server.rules.degenesis.polish.labels import LABELS
from rollbook_server.rules.degenesis.polish.sentences import SENTENCES
from rollbook_server.rules.degenesis.polish.sheet import SHEET, TRAITS

__all__ = ["POLISH", "TRAITS"]

POLISH = LABELS | SENTENCES | SHEET | TRAITS
