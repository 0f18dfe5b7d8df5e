"""Users' text stays text: it is never markup, and never an escape code."""

import re

from rich.text import Text

# Control codes, line and paragraph separators, what reorders a line, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _visible(found: re.Match[str]) -> str:
    code = ord(found[0])
    return " " if found[0] in "\t\n" else chr(0x2400 + code) if code < 0x20 else "\ufffd"


def harmless(words: str, *, lines: bool = False) -> str:
    """`words` on one line, so that nobody can forge the next, unless `lines` lets them break."""
    if lines:
        return "\n".join(map(harmless, words.split("\n")))
    return _ACTIVE.sub(_visible, words)


def text(words: str, style: str = "") -> Text:
    return Text.assemble((harmless(words), style))
