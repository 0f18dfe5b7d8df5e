"""A typed line, word by word."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from rollbook_protocol import limits
from rollbook_protocol.refusal import Refusal, did_you_mean
from rollbook_protocol.text import plain, quoted

T = TypeVar("T")

# Phones turn straight quotes into curly ones, and Polish keyboards into low ones.
_WORD = re.compile(
    r'"(?P<straight>(?:[^"\\]|\\.)*)"'
    r"|[“„«](?P<curly>[^”“»\"]*)[”“»\"]"
    r"|['‘](?P<single>[^'’]*)['’](?!\S)"
    r"|(?P<comment>#.*)"
    r"|(?P<bare>\S+)",
    re.DOTALL,
)
_NUMBER = re.compile(r"([+-]?[0-9]{1,9})d?", re.IGNORECASE)
_ENTERED_LAST = re.compile(r"(?<=[#\s])rolled(?: +[0-9][0-9,sto]*)+\s*\Z", re.IGNORECASE)
_SIGNS = str.maketrans("−–—", "---")


class _Word(NamedTuple):
    text: str
    # Lower case, or empty where the word was quoted and so is no keyword.
    key: str
    start: int


def _split(text: str) -> tuple[list[_Word], str]:
    words: list[_Word] = []
    for found in _WORD.finditer(text):
        kind, start = found.lastgroup or "", found.start()
        if kind == "comment":
            return words, found[0]
        if kind == "bare":
            word = found[0]
            key = word.lower() if word.isascii() else plain(word.translate(_SIGNS))
            words.append(_Word(word, key, start))
        elif kind == "straight":
            words.append(_Word(re.sub(r"\\(.)", r"\1", found[kind]), "", start))
        else:
            words.append(_Word(found[kind], "", start))
    return words, ""


def _join(words: list[_Word], keys: list[str]) -> None:
    for at in reversed(range(len(words))):
        run = words[at : at + len(keys)]
        if [word.key for word in run] == keys:
            joined = " ".join(word.text for word in run)
            words[at : at + len(keys)] = [_Word(joined, "", run[0].start)]


def whole_number(text: str, what: str) -> int:
    found = _NUMBER.fullmatch(text.translate(_SIGNS))
    if found is None or abs(int(found[1])) > limits.NUMBER:
        message = f'{what} takes a whole number up to {limits.NUMBER:,}, not "{text}".'
        raise Refusal("bad_number", message)
    return int(found[1])


def pick(typed: str, among: Iterable[T], name: Callable[[T], str], what: str) -> T:
    """The one whose name is `typed`, or starts with it, or holds it as a word or words.

    Case and accents are ignored.
    """
    wanted = plain(typed)
    named = [(plain(name(item)), item) for item in among]
    found = [item for key, item in named if key == wanted]
    found = found or [item for key, item in named if key.replace(" ", "") == wanted]
    found = found or [item for key, item in named if wanted and key.startswith(wanted)]
    if not found and wanted[:3].isalpha() and len(wanted) >= 3:
        found = [item for key, item in named if f" {wanted} " in re.sub("[()]|$", " ", key)]
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(name(item) for item in found[:12])
        raise Refusal("ambiguous", f'"{typed}" could be {names}. Type more of it, in quotes.')
    hint = did_you_mean(wanted, [key for key, _ in named])
    if not hint and 0 < len(named) <= 12:
        hint = f" Choose from: {', '.join(name(item) for _, item in named)}."
    raise Refusal("unknown_name", f'There is no {what} called "{typed}".{hint}')


class Words:
    """What follows a verb. Each call uses up the words that it reads.

    Take the leading words with `next`, then the keywords, then call `done`. An amendment is
    more words at the end of the line, which is why the last of a repeated keyword wins.
    """

    def __init__(self, text: str, usage: str = "", amendment: str = "") -> None:
        self._text = text
        self._usage = f" Type {usage}" if usage else ""
        self._words, self._comment = _split(text)
        self._end = len(text) - len(self._comment)
        self._added = _split(amendment)[0] if amendment else []

    def __len__(self) -> int:
        return len(self._words)

    @property
    def comment(self) -> str:
        """What follows a #."""
        return self._comment[1:].strip()

    def join_names(self, names: Iterable[str]) -> None:
        """Read Gendo 2 as "Gendo 2"."""
        for name in sorted(
            {plain(name) for name in names if " " in name}, key=lambda name: (-len(name), name)
        ):
            keys = name.split()
            # Nor does somebody called "mod 2" take the meaning from those words.
            if keys[0] in re.findall("[a-z]+", self._usage):
                continue
            _join(self._words, keys)
            _join(self._added, keys)

    def refuse(self, problem: str) -> Refusal:
        return Refusal("usage", problem + self._usage)

    def peek(self) -> str:
        """The next word in lower case, left in place. Empty if it is quoted or there is none."""
        return self._words[0].key if self._words else ""

    def next(self, what: str) -> str:
        if not self._words:
            raise self.refuse(f"This needs {what}.")
        return self._words.pop(0).text

    def flag(self, *keywords: str) -> str:
        """Which of `keywords` the line holds, or an empty string."""
        found = ""
        for words in (self._words, self._added):
            found = next((w.key for w in reversed(words) if w.key in keywords), found)
            words[:] = [w for w in words if w.key not in keywords]
        return found

    def options(self, keyword: str) -> list[str]:
        """The word after each `keyword`."""
        found = []
        for words in filter(None, (self._words, self._added)):
            while (at := next((i for i, w in enumerate(words) if w.key == keyword), -1)) >= 0:
                if at + 1 == len(words):
                    raise self.refuse(f'Something must follow "{keyword}".')
                found.append(words[at + 1].text)
                del words[at : at + 2]
        return found

    def option(self, keyword: str) -> str | None:
        found = self.options(keyword)
        return found[-1] if found else None

    def number(self, keyword: str) -> int | None:
        found = self.option(keyword)
        return None if found is None else whole_number(found, f'"{keyword}"')

    def mod(self) -> int:
        """The sum of every `mod N`."""
        return sum(whole_number(found, '"mod"') for found in self.options("mod"))

    def matching(self, pattern: str) -> list[re.Match[str]]:
        """Every unquoted word that is, in lower case, the whole of `pattern`."""
        matches = [re.fullmatch(pattern, word.key) if word.key else None for word in self._words]
        self._words = [w for w, found in zip(self._words, matches, strict=True) if not found]
        return [found for found in matches if found]

    def entered(self) -> list[str]:
        """The values after `rolled`, one for each roll. The table takes these before a verb."""
        at = next((i for i, w in enumerate(self._words) if w.key == "rolled"), None)
        if at is None:
            # The line may end in its dice even where a comment comes first.
            found = _ENTERED_LAST.search(self._comment)
            if found is None:
                return []
            self._comment = self._comment[: found.start()]
            return Words(found[0]).entered()
        values = " ".join(word.key or word.text for word in self._words[at + 1 :])
        self._end = self._words[at].start
        del self._words[at:]
        if not values:
            raise Refusal("bad_dice", 'Give the dice after "rolled", such as rolled 6,5,2.')
        values = re.sub(r"(?<=[0-9]s) (?=[0-9]+t\b)", "", re.sub(r" ?, ?", ",", values))
        return values.split()

    def rest(self) -> str:
        """The line from the next word on, as typed and with its comment."""
        start = self._words[0].start if self._words else self._end
        self._words = []
        return (self._text[start : self._end] + self._comment).strip()

    def retyped(self) -> str:
        """The words that are left, as a line that reads the same."""
        return " ".join(word.text if word.key else quoted(word.text) for word in self._words)

    def done(self) -> None:
        """Refuse whatever is left. Call it before the first die is drawn."""
        if left := self._words or self._added:
            raise self.refuse(f'"{left[0].text}" does not belong here.')
