"""Sheet files. The client reads them, because the server never opens a path that a seat names."""

import os
import re
from pathlib import Path

from rollbook_client.typed import SLASH, WORD, unquoted, verb_of
from rollbook_protocol import limits
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import decode, quoted

_NAMES_A_FILE = re.compile(
    rf"(?P<before>{SLASH}(?:add|she(?:et?)?\s+{WORD})\s+)(?P<path>{WORD})(?P<after>.*)",
    re.IGNORECASE | re.DOTALL,
)
_LOOKS_LIKE_A_FILE = re.compile(r"\.(toml|json|txt)\Z|\A(\.{0,2}|~|[a-z]:)[/\\]", re.IGNORECASE)


def with_sheet(text: str) -> tuple[str, str, str]:
    """The line, file name and content to send for `/add FILE ...` or `/sheet NAME FILE`.

    The line is public, so the folder is taken out of it. Any other line comes back as it was.
    """
    found = _NAMES_A_FILE.fullmatch(text)
    if found is None:
        return text, "", ""
    named, adding = unquoted(found["path"]), verb_of(text) == "add"
    if adding and not _is_a_path(named):
        return text, "", ""
    name, content = read_sheet(named)
    head = found["before"] + quoted(name) if adding else found["before"].rstrip()
    return head + found["after"], name, content


def _is_a_path(word: str) -> bool:
    """A bare word is an example or a name, whatever lies in the folder."""
    found = re.search(r"[./\\]", word) and os.path.isfile(word)
    return bool(found or _LOOKS_LIKE_A_FILE.search(word))


def read_sheet(named: str) -> tuple[str, str]:
    """A sheet file's name and text."""
    try:
        path = Path(named).expanduser()
        if not path.is_file():
            raise Refusal("bad_file", f'There is no sheet file "{named}" in {Path.cwd()}.')
        if path.stat().st_size > limits.SHEET_BYTES:
            message = f'"{named}" is too large: a sheet has at most {limits.SHEET_BYTES:,} bytes.'
            raise Refusal("too_large", message)
        saved = path.read_bytes()
    except (OSError, RuntimeError, ValueError) as error:
        why = getattr(error, "strerror", None) or error
        raise Refusal("bad_file", f'Cannot read "{named}": {why}.') from None
    try:
        content = decode(saved)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{path.name}: {refusal.message}") from None
    if not content.strip():
        raise Refusal("bad_file", f'The sheet file "{named}" is empty.')
    return path.name, content
