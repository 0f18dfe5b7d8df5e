"""A verb's usage, such as `/attack [NAME] TARGET [with WEAPON]`, as a guide to completion."""

import re
from typing import Self

from msgspec import Struct

_GROUP = re.compile(r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]|\S+")
_KEYWORD = re.compile(r"[a-z][a-z-]+")


class Shape(Struct, frozen=True):
    """A slot is one word of the usage. It may have alternatives, as in `PLAYER|gm`."""

    slots: list[str]
    required: int
    # Each keyword, and the slot that follows it, if one does.
    keywords: dict[str, str]

    @classmethod
    def of(cls, usage: str) -> Self:
        slots, required, keywords = [], 0, {}
        fullest = max(usage.partition("#")[0].split(", or "), key=len)
        for group in _GROUP.findall(fullest.replace(" | ", "|"))[1:]:
            words = re.sub(r"[\[\]]|\.\.\.", "", group).split()
            if not words:
                continue
            if group[0] != "[":
                slots += words
                required += 1
            elif words[0].split("|")[0].isupper():
                slots += [word for word in words if word.isupper()]
            else:
                for first, *rest in map(str.split, filter(None, " ".join(words).split("|"))):
                    keywords[first] = rest[0] if rest else ""
        return cls(slots, required, keywords)

    def expected(self, words: list[str]) -> list[str]:
        """What may follow `words`: kinds of value in capitals, keywords in lower case."""
        typed = [word.lower() for word in words]
        if typed and self.keywords.get(typed[-1]):
            return self.keywords[typed[-1]].split("|")
        filled = sum(
            word not in self.keywords and not self.keywords.get(before)
            for before, word in zip(["", *typed], typed, strict=False)
        )
        # Where a slot may be left out, the next word may be for the one after it.
        slots = self.slots[filled : filled + 1 + (len(self.slots) > self.required)]
        expected = [kind for slot in slots for kind in slot.split("|")]
        if filled >= self.required:
            expected += [keyword for keyword in self.keywords if keyword not in typed]
        return expected


def is_keyword(expected: str) -> bool:
    return bool(_KEYWORD.fullmatch(expected))
