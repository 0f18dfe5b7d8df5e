"""The `rollbook` command."""

from rollbook_cli.main import main

__all__ = ["main"]
