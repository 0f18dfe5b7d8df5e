"""Degenesis: Rebirth. docs/degenesis.md has the rules as they are played here.

The arithmetic is in pools.py, combat.py and damage.py. An attack goes through aiming.py,
attack.py, defence.py and hit.py, and rounds.py moves the fight on.
"""

from rollbook_server.rules.degenesis.game import Degenesis

__all__ = ["Degenesis"]
