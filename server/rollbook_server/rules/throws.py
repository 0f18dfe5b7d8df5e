"""Where rules get their dice: drawn, typed in by a person, or kept from before a correction."""

import re
from collections.abc import Callable, Iterable, Sequence

from rollbook_protocol.events import Dice, KeptRoll
from rollbook_protocol.refusal import Refusal

Draw = Callable[[int], int]

_FACE = r"([0-9]{1,5}|[+-]1?)"
_FACES = re.compile(f"{_FACE}(,{_FACE})*")
# A Fate die is a d3, and people type what it shows.
_FATE = {"-": 1, "-1": 1, "0": 2, "+": 3, "+1": 3, "1": 3}


def rehearsal(sides: int) -> int:
    """Stands in for the dice where a line is only tried out."""
    return (sides + 1) // 2


class Throw:
    """The dice of one roll."""

    def __init__(
        self,
        what: str,
        draw: Draw,
        typed: str = "",
        kept: KeptRoll | None = None,
        extra: Callable[[], str] = str,
    ) -> None:
        """`extra` is asked for typed faces once the kept ones run out."""
        self.what = what
        self.reused: list[tuple[int, int]] = []
        self.entered: list[tuple[int, int]] = []
        self.drawn: list[tuple[int, int]] = []
        self._draw = draw
        self._extra = extra
        self._kept: Dice = kept.dice if kept else ()
        self._take(kept.counts if kept else typed)
        self.is_kept = kept is not None

    def _take(self, typed: str) -> None:
        faces = _FACES.fullmatch(typed)
        self._typed = typed
        self._faces = typed.split(",") if faces else []
        # What was typed in place of faces. A rule that takes counts looks here before it draws.
        self.counts = "" if faces else typed.upper()

    def draw(self, sides: int) -> int:
        at = len(self.reused)
        fresh = self.entered or self.drawn
        if not fresh and at < len(self._kept) and self._kept[at][0] == sides:
            self.reused.append(self._kept[at])
            return self._kept[at][1]
        if not fresh and not self._typed:
            self._take(self._extra())
        if self.counts:
            message = f'The {self.what} needs faces, such as 3,5, not "{self.counts}".'
            raise Refusal("bad_dice", message)
        face = self._enter(sides) if self._typed else self._draw(sides)
        (self.entered if self._typed else self.drawn).append((sides, face))
        return face

    def _enter(self, sides: int) -> int:
        if len(self.entered) == len(self._faces):
            message = f'The {self.what} needs more dice than "{self._typed}".'
            raise Refusal("bad_dice", message + " Give every face, with commas: 6,5,2.")
        shown = self._faces[len(self.entered)]
        if sides == 3 and {"1"} != set(self._faces) <= _FATE.keys():
            return _FATE[shown]
        face = int(shown) if shown.isdigit() else -1
        if face == 0 and sides in (10, 100):
            return sides
        if not 1 <= face <= sides:
            raise Refusal("bad_dice", f"A d{sides} cannot show {shown}.")
        return face

    def finish(self) -> None:
        if len(self.entered) < len(self._faces):
            message = f'The {self.what} has {len(self.entered)} dice, but "{self._typed}" is more.'
            raise Refusal("bad_dice", message)


class Cup:
    """Hands out the throws of one line."""

    def __init__(
        self,
        draw: Draw,
        typed: Sequence[str] = (),
        kept: Iterable[KeptRoll] = (),
        earlier: Sequence[str] = (),
    ) -> None:
        self._draw = draw
        self.by_hand = bool(typed)
        self._typed = list(typed)
        self._kept = list(kept)
        # In a correction: what the line typed the first time, less the rolls made again so far.
        self.earlier = list(earlier)

    def throw(
        self, what: str, *, last: bool = False, typed: str = "", empty: bool = False
    ) -> Throw:
        """The next roll. `last` takes all that was typed, so that "3 5" serves for "3,5".

        `typed` is a value that `spare` gave on an earlier line. An `empty` roll has no dice,
        and so needs no value.
        """
        kept = next((roll for roll in self._kept if roll.what == what), None)
        if kept:
            self._kept.remove(kept)
            del self.earlier[: bool(kept.dice or kept.counts)]
            # Counts have no last die to drop, so an amendment may give them anew.
            if kept.counts and self._counts_are_next():
                return Throw(what, self._draw, self._typed.pop(0))
            if kept.dice or kept.counts:
                return Throw(what, self._draw, kept=kept, extra=lambda: self._next(what, last))
        if not typed and (not empty or self._counts_are_next()):
            typed = self._next(what, last)
        return Throw(what, self._draw, typed)

    def keeps(self, what: str) -> int:
        """How many such rolls of a corrected line have their dice already."""
        return sum(roll.what == what for roll in self._kept)

    def _counts_are_next(self) -> bool:
        return bool(self._typed) and not _FACES.fullmatch(self._typed[0])

    def _next(self, what: str, last: bool) -> str:
        if not self.by_hand:
            return ""
        if not self._typed:
            message = f'The {what} needs dice too: add a value for it after "rolled".'
            raise Refusal("bad_dice", message)
        return ",".join(self.spare()) if last else self._typed.pop(0)

    def spare(self) -> list[str]:
        """Take the typed values that are left, to carry them over a prompt."""
        spare, self._typed = self._typed, []
        return spare

    def finish(self) -> None:
        if self._typed:
            message = f'No roll needs "{" ".join(self._typed)}". Give one value for each roll'
            raise Refusal("bad_dice", message + ', and put "rolled" last in the line.')
