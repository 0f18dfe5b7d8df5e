"""Buttons for tests and Condition."""

from collections.abc import Iterator

from rollbook_protocol.actions import Action, Choice
from rollbook_protocol.board import Board, Combatant, Option
from rollbook_protocol.state import Seat
from rollbook_protocol.text import quoted
from rollbook_server.rules.freeform.actions import SECRET, choice, names, played_by
from rollbook_server.rules.strefa_zero.challenge import BARE_BASES, may_be_challenged
from rollbook_server.rules.strefa_zero.sheet import Trait, character

_BASE = Choice("Base", tuple(Option(str(base), str(base)) for base in BARE_BASES))
_MODIFIER = Choice(
    "Modifier",
    tuple(Option(f"{n:+}", f"mod {n}") if n else Option("0", "") for n in range(-5, 6)),
    5,
)


def actions(board: Board, seat: Seat) -> Iterator[Action]:
    for who in played_by(board, seat):
        if who.status == "active":
            yield from _tests(board, who)
        if steps := character(who).condition:
            line = f"/condition {quoted(who.name)}"
            yield Action(
                "Condition", line, combatant=who.id, choices=(choice("Step", _options(steps)),)
            )
    if seat.role != "spectator":
        yield Action("Test a number", "/test", choices=(_BASE, SECRET))


def _options(traits: tuple[Trait, ...]) -> tuple[Option, ...]:
    return tuple(Option(trait.name, quoted(trait.name), str(trait.value)) for trait in traits)


def _tests(board: Board, who: Combatant) -> Iterator[Action]:
    sheet, line = character(who), f"/test {quoted(who.name)}"
    base = [choice("Attribute", _options(sheet.attributes)) if sheet.attributes else _BASE]
    if sheet.skills:
        base.append(Choice("Skill", (*_options(sheet.skills), Option("No skill", ""))))
    yield Action("Test", line, combatant=who.id, choices=(*base, _MODIFIER, SECRET))
    rivals = [
        c
        for c in board.combatants.values()
        if (c.owner, c.side) != (who.owner, who.side) and may_be_challenged(board.prompts, c)
    ]
    if rivals:
        choices = (*base, _MODIFIER, names("Against", rivals, "vs "))
        yield Action("Opposed test", line, combatant=who.id, choices=choices)
