"""An attack that has been rolled, on its way through the prompts."""

import re

from msgspec.structs import replace

from rollbook_protocol.board import Value
from rollbook_protocol.events import Term
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import damage
from rollbook_server.rules.degenesis.conditions import lost
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.degenesis.house import read_house
from rollbook_server.rules.degenesis.pools import Tally
from rollbook_server.rules.degenesis.rolling import COUNTS
from rollbook_server.rules.scene import Scene


class Strike(Value, frozen=True):
    attacker: str
    target: str
    weapon: Weapon
    tally: Tally
    extra: tuple[Term, ...] = ()
    cutting: str = ""
    attacks_made: int = 0
    is_counter: bool = False
    # Real dice, typed before a prompt came between, by the roll that they are for.
    typed: dict[str, str] = {}

    @property
    def may_cut(self) -> bool:
        enough = self.tally.triggers >= damage.CUTTING_TRIGGERS
        return enough and bool(self.weapon.quality("cutting")) and self.cutting != "no-cutting"


def damage_dice_of(scene: Scene, strike: Strike) -> int:
    trauma = lost(scene.get(strike.attacker), "trauma")
    house = read_house(scene.board.house)
    return damage.damage_dice(strike.weapon.formula.dice, trauma, house.trauma_takes_dice)


def are_faces(value: str, dice: int) -> bool:
    return bool(re.fullmatch(",".join(["[1-6]"] * dice), value))


def carry_dice(scene: Scene, strike: Strike, defence: bool = False) -> Strike:
    """Keep the line's unused values for after the prompt.

    Which rolls will be made is not known yet, so the values are matched from the end. One that
    fits no roll is refused now, while the line can still be typed again.
    """
    spare = scene.cup.spare()
    strike = match_dice(scene, strike, spare, defence)
    if spare:
        raise Refusal("bad_dice", f'"{spare[-1][:40]}" fits no roll that this attack may need.')
    return strike


def match_dice(scene: Scene, strike: Strike, spare: list[str], defence: bool) -> Strike:
    """Takes from `spare` the values that fit a roll still to come."""
    typed = dict(strike.typed)
    for what, dice in (("damage", damage_dice_of(scene, strike)), ("cutting", strike.may_cut)):
        if spare and are_faces(spare[-1], dice):
            typed[what] = spare.pop()
    if defence and spare:
        last = spare[-1]
        if COUNTS.fullmatch(last) or are_faces(last, last.count(",") + 1):
            typed["defence"] = spare.pop()
    return replace(strike, typed=typed)
