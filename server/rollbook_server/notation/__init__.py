"""Dice notation: `parse` reads a line or refuses it, and `roll` rolls what was read."""

from .parser import parse
from .rolling import Face, Outcome, roll
from .tree import Expression

__all__ = ["Expression", "Face", "Outcome", "parse", "roll"]
