"""A pool as it is typed: 8D, melee, body+melee, agility+stealth-2."""

import re

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Term
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain
from rollbook_server.rules.degenesis.character import Character, sheet_of
from rollbook_server.rules.degenesis.polish import TRAITS
from rollbook_server.rules.degenesis.traits import ATTRIBUTES, SKILLS, label
from rollbook_server.rules.words import pick

LARGEST_POOL = 100
MOST_PARTS = 10
MENTAL_DEFENCE = "mental defence"

_DICE = re.compile(r"([+-]?[0-9]{1,9})(?:[dkw]6?)?")
_TRAITS = {plain(label(trait)): trait for trait in (*ATTRIBUTES, *SKILLS, MENTAL_DEFENCE)}
_IN_POLISH = {plain(polish): plain(english) for english, polish in TRAITS.items()}
_SIGNS = str.maketrans("−–—_", "--- ")


def _parts(text: str) -> list[str]:
    text = re.sub(r"- ?(?=[0-9])", "+-", plain(text.translate(_SIGNS)))
    parts = (part.strip().replace("defense", "defence") for part in text.split("+"))
    return [_IN_POLISH.get(part, part) for part in parts]


def starts_a_sum(text: str) -> bool:
    """Whether it starts with dice or a trait, and so not with a combatant's name."""
    first = _parts(text)[0]
    return " " not in first or first in _TRAITS


def is_flat(text: str) -> bool:
    return all(_DICE.fullmatch(part) for part in _parts(text))


def read_sum(text: str, combatant: Combatant | None) -> list[Term]:
    """A skill alone brings its attribute. An attribute may be paired with any skill."""
    parts = _parts(text)
    if len(parts) > MOST_PARTS or not all(parts):
        raise Refusal("usage", f'"{text[:60]}" is no pool. Type one such as 8D or body+melee.')
    numbers = [int(found[1]) for part in parts if (found := _DICE.fullmatch(part))]
    if any(abs(number) > LARGEST_POOL for number in (*numbers, sum(numbers))):
        raise Refusal("bad_number", f"A pool has at most {LARGEST_POOL} dice.")
    named = [part for part in parts if not _DICE.fullmatch(part)]
    traits = [_TRAITS[pick(part, _TRAITS, str, "attribute or skill")] for part in named]
    dice = [Term("Dice", number) for number in numbers]
    if combatant:
        return _terms(sheet_of(combatant), traits) + dice
    if traits:
        raise Refusal("usage", f"Say whose it is, as in: /test NAME {text[:60]}.")
    return dice


def _terms(sheet: Character, traits: list[str]) -> list[Term]:
    if sheet.is_creature:
        # Its skill is the whole pool already.
        traits = [trait for trait in traits if trait not in ATTRIBUTES] or traits
    terms = []
    for trait in traits:
        if trait == MENTAL_DEFENCE:
            terms += sheet.mental_defence_pool()
        elif trait in SKILLS and len(traits) == 1:
            terms += sheet.pool(trait)
        else:
            terms.append(Term(label(trait), sheet.level(trait)))
    return terms
