"""Strefa Zero, a Polish fan system. docs/strefa-zero.md is the manual."""

from rollbook_server.rules.strefa_zero.game import StrefaZero

__all__ = ["StrefaZero"]
