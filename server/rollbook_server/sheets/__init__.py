"""Character sheets: from a file's text to checked fields. docs/sheets.md has the format."""

from rollbook_server.sheets.fields import Fields
from rollbook_server.sheets.loading import load

__all__ = ["Fields", "load"]
