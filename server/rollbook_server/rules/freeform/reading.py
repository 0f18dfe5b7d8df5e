"""The parts that the tracker's lines share: who acts, and with what dice."""

import dataclasses
import re
from collections.abc import Iterable

from msgspec.structs import replace

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Rolled, Term
from rollbook_protocol.text import plain
from rollbook_server import notation
from rollbook_server.rules import Scene, Words, controls, roll_notation
from rollbook_server.rules.freeform.order import whose_turn

_DICE = re.compile(r"[-+(0-9]|[dkw]([0-9%]|f$)")


def dice_are_next(scene: Scene, words: Words) -> bool:
    return figure_is_next(scene, words, _DICE)


def figure_is_next(scene: Scene, words: Words, start: re.Pattern[str]) -> bool:
    """Whether the next word starts as `start` says and is no name, such as 2B. 7 takes quotes."""
    word = words.peek()
    named = not word.isdigit() and any(plain(c.name) == word for c in scene.seen())
    return bool(start.match(word)) and not named


def implied(scene: Scene, words: Words) -> Combatant:
    """Who acts where the line names nobody: whoever has the turn, or the seat's only one."""
    acting = whose_turn(scene.board)
    if acting and controls(scene.seat, acting):
        return scene.involve(acting)
    if len(own := scene.own()) != 1:
        raise words.refuse("Say who does it.")
    return scene.involve(own[0])


def leftover(words: Words) -> str:
    """The words that no keyword took."""
    taken = []
    while words:
        taken.append(words.next("dice"))
    return " ".join(taken)


def dice_with(text: str, mod: int, comment: str = "") -> notation.Expression:
    expression = notation.parse(text)
    comment = comment or expression.comment
    if mod:
        # In front, so that it stays on the dice's side of a comparison.
        expression = notation.parse(f"{mod} + {expression.reading}")
    return dataclasses.replace(expression, comment=comment)


def roll(
    scene: Scene,
    what: str,
    dice: notation.Expression,
    *,
    who: str = "",
    target: str = "",
    using: str = "",
    terms: Iterable[Term] = (),
    last: bool = True,
) -> int:
    """Roll and show `dice`. A plain number needs no throw, and shows nothing."""
    if not dice.dice:
        return notation.roll(dice, lambda sides: sides).total
    total = roll_notation(scene, scene.cup.throw(what, last=last), dice, who, target)
    shown = scene.told[-1]
    if isinstance(shown, Rolled):
        scene.told[-1] = replace(shown, using=using, terms=tuple(terms))
    return total
