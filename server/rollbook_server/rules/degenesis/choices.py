"""The blanks of the buttons. All but a target, a skill and Ego have a default."""

from collections.abc import Iterable

from rollbook_protocol.actions import Choice
from rollbook_protocol.board import Board, Combatant, Option
from rollbook_protocol.text import quoted
from rollbook_server.rules.degenesis import combat, pools
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.degenesis.rolling import pool_for
from rollbook_server.rules.degenesis.traits import SKILLS, label

_MODIFIERS = (-4, -3, -2, -1, 0, 1, 2, 3, 4)
MODIFIER = Choice(
    "Modifier",
    tuple(
        Option(f"{n:+}D".replace("-", "−"), f"mod {n:+}") if n else Option("0", "")
        for n in _MODIFIERS
    ),
    _MODIFIERS.index(0),
)
_DIFFICULTIES = tuple(Option(str(n), f"vs {n}") for n in pools.DIFFICULTIES)
DIFFICULTY = Choice("Difficulty", _DIFFICULTIES, pools.DIFFICULTIES.index(2))
OPEN_DIFFICULTY = Choice("Difficulty", (Option("None", ""), *_DIFFICULTIES), 0)
SECRECY = Choice("Seen by", (Option("Everyone", ""), Option("Only me and the GM", "secret")), 0)
ANY_SKILL = Choice("Skill", tuple(Option(label(skill), skill) for skill in SKILLS))
COVER = Choice(
    "Cover", (Option("Partial", "partial"), Option("Full", "full"), Option("None", "none"))
)
DAYS = Choice("Days", tuple(Option(str(n), f"days {n}") for n in (1, 2, 3, 7, 14, 30)))


def one_of(title: str, options: Iterable[Option]) -> Choice:
    """It must be picked, unless there is only one."""
    among = tuple(options)
    return Choice(title, among, 0 if len(among) == 1 else None)


def who(title: str, combatants: Iterable[Combatant], keyword: str = "") -> Choice:
    return one_of(title, (Option(c.name, keyword + quoted(c.name)) for c in combatants))


def opponents(board: Board, combatant: Combatant) -> list[Combatant]:
    """The living of the other side, the standing first. With no other side, everyone else."""
    others = [c for c in board.combatants.values() if c.id != combatant.id]
    facing = [c for c in others if c.side != combatant.side]
    # A player whose foes are all hidden is not offered their friends.
    among = facing or ([] if combatant.owner else others)
    return sorted((c for c in among if c.status != "dead"), key=lambda c: c.status != "active")


def skills(combatant: Combatant) -> Choice:
    sheet, extra = sheet_of(combatant), sum(t.value for t in pool_for(combatant, (), "test").terms)
    hints = (f"{max(0, sheet.dice(skill) + extra)}D" for skill in SKILLS)
    pairs = zip(ANY_SKILL.options, hints, strict=True)
    return Choice("Skill", tuple(Option(o.label, o.text, hint) for o, hint in pairs))


def ego(most: int) -> Choice:
    return one_of("Ego", (Option(str(n), f"ego {n}" if n else "") for n in range(most + 1)))


def weapons(combatant: Combatant, among: Iterable[Weapon]) -> Choice:
    def option(weapon: Weapon) -> Option:
        pool = pool_for(combatant, sheet_of(combatant).attack_pool(weapon), "action")
        return Option(weapon.name, f"with {quoted(weapon.name)}", f"{pool.size}D · {weapon.damage}")

    return Choice("Weapon", tuple(map(option, among)), 0)


def ranges(weapon: Weapon) -> Choice:
    ends = (f"≤ {weapon.close} m", f"≤ {weapon.far} m", f"> {weapon.far} m")
    options = (
        Option(band.title(), f"range {band}", end if weapon.far else "")
        for band, end in zip(combat.RANGE_DICE, ends, strict=True)
    )
    return Choice("Range", tuple(options), 0)


def salvoes(most: int) -> Choice:
    sizes = sorted({*range(1, min(most, 10) + 1), most})
    return Choice("Bullets", tuple(Option(str(n), f"salvo {n}" if n > 1 else "") for n in sizes), 0)
