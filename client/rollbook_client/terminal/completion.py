"""What could come next in a typed line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from rollbook_client.errands import USAGES
from rollbook_client.typed import WORD, verb_of, words_of
from rollbook_protocol.actions import Action, Game, Usage
from rollbook_protocol.state import Seat, State
from rollbook_protocol.text import plain, quoted

# The word being typed may be inside a quote that is still open.
_LAST_WORD = re.compile(rf'(?P<before>(?:\s*(?>{WORD})\s+)*?)(?P<word>"[^"]*"?|\S*)\Z')
_FILES_SEEN = 2_000


class Completion(Struct, frozen=True):
    line: str
    label: str
    hint: str = ""


class Completer(Struct, frozen=True):
    game: Game | None
    state: State
    seat: Seat
    actions: Sequence[Action]

    @property
    def usages(self) -> list[Usage]:
        usages = (*(self.game.verbs if self.game else ()), *USAGES)
        return [usage for usage in usages if self.seat.role == "gm" or not usage.gm_only]

    def usage_of(self, line: str) -> Usage | None:
        verb = "roll" if verb_of(line) == "r" else verb_of(line)
        return next((usage for usage in self.usages if verb == usage.name), None)

    def complete(self, line: str) -> list[Completion]:
        if not line.startswith("/"):
            return []
        if " " not in line:
            usages = [u for u in self.usages if f"/{u.name}".startswith(line.lower())]
            return [Completion(f"/{u.name} ", f"/{u.name}", u.help) for u in usages]
        usage, found = self.usage_of(line), _LAST_WORD.match(line)
        if usage is None or found is None:
            return []
        before, typed = found["before"], found["word"].strip('"')
        words = words_of(before)[1:]
        offers = dict.fromkeys(self._offers(usage, words, typed))
        return [
            Completion(before + _typeable(offer) + " " * (not offer.endswith("/")), offer)
            for offer in offers
            if plain(offer).startswith(plain(typed))
        ]

    def _offers(self, usage: Usage, words: list[str], typed: str) -> Iterator[str]:
        board, game = self.state.board, self.game
        slots = usage.usage.replace("[", " ").replace("]", " ").split()[1:]
        slot = slots[len(words)] if len(words) < len(slots) else ""
        required = len(words) < len(usage.usage.partition("[")[0].split()) - 1
        keyword = words[-1].lower() if words else ""
        if keyword in slots[:-1] and slots[slots.index(keyword) + 1].split("|")[0].isupper():
            slot, required = slots[slots.index(keyword) + 1], True
        if usage.name == "help":
            yield from (u.name for u in self.usages)
        elif usage.name == "house" and game:
            for rule in game.house_rules:
                yield from (rule.options if keyword == rule.name else ()) if words else [rule.name]
        elif usage.name == "preset" and game:
            yield from game.presets
        elif usage.name == "encounter" and words:
            yield from (encounter.name for encounter in board.encounters)
        elif (usage.name, len(words)) in (("add", 0), ("sheet", 1)):
            yield from game.examples if game and not words else ()
            yield from _sheet_files(typed)
        else:
            yield from self._names(slot, words)
            yield from self._options(usage.name, keyword if required else None)
            for kept in [slot] if required else slots[len(words) if slot.isupper() else 0 :]:
                yield from (w for w in kept.split("|") if re.fullmatch("[a-z][a-z-]+", w))

    def _names(self, slot: str, words: list[str]) -> Iterator[str]:
        combatants, kinds = self.state.board.combatants.values(), slot.split("|")
        named = [c for c in combatants if words and plain(c.name).startswith(plain(words[0]))]
        if "PLAYER" in kinds:
            seats = self.state.seats.values()
            yield from (seat.name for seat in seats if seat.role == "player" and not seat.removed)
        elif "TRACK" in kinds:
            yield from (track.name for combatant in named for track in combatant.tracks)
        elif {"LABEL", "CONDITION"} & set(kinds):
            yield from (tag.name for combatant in named for tag in combatant.tags)
        elif {"NAME", "TARGET", "WHO"} & set(kinds):
            acting = self.state.board.fight.acting if self.state.board.fight else ()
            # Whoever is to act leads the first name, and is the least likely second.
            ranked = sorted(combatants, key=lambda c: (c.id in acting) == bool(words))
            yield from (combatant.name for combatant in ranked)

    def _options(self, verb: str, keyword: str | None) -> Iterator[str]:
        """What the server's own actions would say: after `keyword`, or else at the end."""
        for action in self.actions:
            if action.line.split()[0] == f"/{verb}":
                for option in (o for choice in action.choices for o in choice.options):
                    words = words_of(option.text)
                    if words[1:] and words[0] == keyword:
                        yield words[1]
                    elif words and verb == "answer":
                        yield words[0]


def _typeable(word: str) -> str:
    return word if re.fullmatch(r"[^\s\"'#“„«‘]+", word) else quoted(word)


def _sheet_files(typed: str) -> list[str]:
    folder = typed[: typed.rfind("/") + 1]
    try:
        paths = list(islice(Path(folder).expanduser().iterdir(), _FILES_SEEN))
        names = [p.name for p in paths if p.suffix.lower() in (".toml", ".json")]
        names += [f"{p.name}/" for p in paths if typed and p.is_dir()]
    except (OSError, RuntimeError, ValueError):
        return []
    return [folder + name for name in sorted(names) if not name.startswith(".")]
