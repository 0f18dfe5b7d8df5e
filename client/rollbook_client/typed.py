"""The little that a client must know of a typed line. The server does the real reading."""

import re

from rollbook_protocol.text import plain

# A backslash is kept as it is, for the paths of Windows.
WORD = r"""(?:"[^"]*"|[“„][^”“"]*[”“"]|'[^']*'|\S+)"""
SLASH = r"[\s\ufeff\u200b]*/\s*"
_VERB = re.compile(rf"{SLASH}([^\W\d_]*)")


def verb_of(line: str) -> str | None:
    """None for chat. It may be only the start of a verb."""
    found = _VERB.match(line)
    return plain(found[1]) if found else None


def unquoted(word: str) -> str:
    return word[1:-1] if len(word) > 1 and word[0] in "\"'“„" and word[-1] in "\"'”“" else word


def words_of(text: str) -> list[str]:
    return [unquoted(word) for word in re.findall(WORD, text)]
