"""Counts a new character's points and caps. It warns, and never forbids."""

from collections import Counter
from typing import NamedTuple

from rollbook_protocol.refusal import did_you_mean
from rollbook_protocol.text import plain
from rollbook_server.rules.degenesis.character import Character
from rollbook_server.rules.degenesis.origins import CONCEPTS, CULTS, CULTURES
from rollbook_server.rules.degenesis.traits import label


class Budget(NamedTuple):
    what: str
    start: int
    points: int
    cap: int


ATTRIBUTES = Budget("attribute", start=1, points=10, cap=3)
SKILLS = Budget("skill", start=0, points=28, cap=2)
BACKGROUNDS = Budget("background", start=0, points=4, cap=3)


def creation_warnings(character: Character) -> list[str]:
    """Only a sheet that names a Culture, Concept or Cult is held to the rules of creation."""
    if character.is_creature or not (character.culture or character.concept or character.cult):
        return []
    raised, warnings = _raised_caps(character)
    warnings += _count(ATTRIBUTES, character.attributes, raised)
    warnings += _count(SKILLS, character.skills, raised)
    if character.backgrounds:
        warnings += _count(BACKGROUNDS, character.backgrounds, raised)
    return warnings


def _raised_caps(character: Character) -> tuple[Counter[str], list[str]]:
    raised: Counter[str] = Counter()
    warnings = []
    for what, given, known in (
        ("Culture", character.culture, CULTURES),
        ("Concept", character.concept, CONCEPTS),
        ("Cult", character.cult, CULTS),
    ):
        bonuses = next((caps for name, caps in known.items() if _stem(name) == _stem(given)), "")
        if given and not bonuses:
            hint = did_you_mean(given, known)
            warnings.append(f'"{given}" is no known {what}, so it raises no cap.{hint}')
        raised.update(bonuses.split())
    raised["faith"] = raised["willpower"] = raised["will"]
    return raised, warnings


def _stem(name: str) -> str:
    """So that Spitalian is Spitalians, and The Healer is Healer."""
    return plain(name).removeprefix("the ").removesuffix("s")


def _count(budget: Budget, levels: dict[str, int], raised: Counter[str]) -> list[str]:
    warnings = [
        f"{label(trait)} is {level}, above its cap of {cap} at creation."
        for trait, level in levels.items()
        if level > (cap := budget.cap + raised[trait])
    ]
    spent = sum(level - budget.start for level in levels.values())
    if spent != budget.points:
        warnings.append(f"It spends {spent} {budget.what} points. Creation gives {budget.points}.")
    return warnings
