"""Where rules get their dice: drawn, typed in by a person, or kept from before a correction."""

import re
from collections.abc import Callable, Iterable, Sequence

from rollbook_protocol.events import Dice, KeptRoll
from rollbook_protocol.refusal import Refusal

Draw = Callable[[int], int]

_FACES = re.compile(r"[0-9]{1,5}(,[0-9]{1,5})*")


def rehearsal(sides: int) -> int:
    """Stands in for the dice where a line is only tried out."""
    return (sides + 1) // 2


class Throw:
    """The dice of one roll."""

    def __init__(
        self, what: str, draw: Draw, typed: str = "", kept: KeptRoll | None = None
    ) -> None:
        self.what = what
        self.reused: list[tuple[int, int]] = []
        self.entered: list[tuple[int, int]] = []
        self.drawn: list[tuple[int, int]] = []
        self._draw = draw
        self._typed = typed
        self._kept: Dice = kept.dice if kept else ()
        faces = _FACES.fullmatch(typed)
        self._faces = [int(face) for face in typed.split(",")] if faces else []
        # What was typed in place of faces. A rule that takes counts looks here before it draws.
        self.counts = (kept.counts if kept else "") or ("" if faces else typed.upper())

    def draw(self, sides: int) -> int:
        at = len(self.reused)
        fresh = self.entered or self.drawn
        if not fresh and at < len(self._kept) and self._kept[at][0] == sides:
            self.reused.append(self._kept[at])
            return self._kept[at][1]
        if self.counts:
            message = f'The {self.what} needs faces, such as 3,5, not "{self.counts}".'
            raise Refusal("bad_dice", message)
        face = self._enter(sides) if self._typed else self._draw(sides)
        (self.entered if self._typed else self.drawn).append((sides, face))
        return face

    def _enter(self, sides: int) -> int:
        if len(self.entered) == len(self._faces):
            raise Refusal("bad_dice", f'The {self.what} needs more dice than "{self._typed}".')
        face = self._faces[len(self.entered)]
        if face == 0 and sides in (10, 100):
            return sides
        if not 1 <= face <= sides:
            raise Refusal("bad_dice", f"A d{sides} cannot show {face}.")
        return face

    def finish(self) -> None:
        if len(self.entered) < len(self._faces):
            message = f'The {self.what} has {len(self.entered)} dice, but "{self._typed}" is more.'
            raise Refusal("bad_dice", message)


class Cup:
    """Hands out the throws of one line."""

    def __init__(
        self, draw: Draw, typed: Sequence[str] = (), kept: Iterable[KeptRoll] = ()
    ) -> None:
        self._draw = draw
        self._by_hand = bool(typed)
        self._typed = list(typed)
        self._kept = list(kept)

    def throw(self, what: str, *, last: bool = False, typed: str = "") -> Throw:
        """The next roll. `last` takes all that was typed, so that "3 5" serves for "3,5".

        `typed` is a value that `spare` gave on an earlier line.
        """
        kept = next((roll for roll in self._kept if roll.what == what), None)
        if kept:
            self._kept.remove(kept)
            return Throw(what, self._draw, kept=kept)
        if self._by_hand and not typed:
            if not self._typed:
                message = f'The {what} needs dice too: add a value for it after "rolled".'
                raise Refusal("bad_dice", message)
            typed = ",".join(self.spare()) if last else self._typed.pop(0)
        return Throw(what, self._draw, typed)

    def spare(self) -> list[str]:
        """Take the typed values that are left, to carry them over a prompt."""
        spare, self._typed = self._typed, []
        return spare

    def finish(self) -> None:
        if self._typed:
            message = f'No roll needs "{" ".join(self._typed)}". Give one value for each roll.'
            raise Refusal("bad_dice", message)
