"""Dice notation: `parse` reads a line or refuses it, and `roll` rolls what was read."""

from rollbook_server.notation.parser import parse
from rollbook_server.notation.rolling import Face, Outcome, roll
from rollbook_server.notation.tree import Expression

__all__ = ["Expression", "Face", "Outcome", "parse", "roll"]
