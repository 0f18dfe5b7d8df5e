"""A table in words and colours, for the terminal table and the command line."""

from rollbook_client.narration.board import board_lines, headline
from rollbook_client.narration.entries import narrate, numbered
from rollbook_client.narration.rolls import told
from rollbook_client.narration.safe import harmless, text
from rollbook_client.narration.strikes import Strikes

__all__ = ["Strikes", "board_lines", "harmless", "headline", "narrate", "numbered", "text", "told"]
