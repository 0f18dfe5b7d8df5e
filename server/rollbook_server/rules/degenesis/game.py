"""Degenesis as the table sees it."""

from typing import Any

from rollbook_protocol.actions import Action
from rollbook_protocol.board import Board, Combatant, Prompt
from rollbook_protocol.events import Rolled
from rollbook_protocol.state import Seat
from rollbook_server.rules.degenesis import (
    attack,
    defence,
    fainting,
    hit,
    offers,
    questions,
    rounds,
    trials,
)
from rollbook_server.rules.degenesis.bonus import NAMED_BONUS
from rollbook_server.rules.degenesis.conditions import is_imposed, lost
from rollbook_server.rules.degenesis.examples import (
    BLANK_SHEET,
    EXAMPLES,
    SHEET_HINTS,
    SHEET_OPTIONS,
)
from rollbook_server.rules.degenesis.house import HOUSE_RULES, PRESETS
from rollbook_server.rules.degenesis.imports import imported
from rollbook_server.rules.degenesis.polish import POLISH
from rollbook_server.rules.degenesis.sheet import read_character
from rollbook_server.rules.degenesis.verbs import VERBS
from rollbook_server.rules.ruleset import RuleSet, Sheet
from rollbook_server.rules.scene import Scene, pack
from rollbook_server.rules.words import Words

_ANSWERS = {
    questions.DEFEND: defence.answer,
    questions.CUT: hit.answer,
    questions.COUNTER: attack.counterattack,
    questions.WAKE: fainting.answer,
    questions.RESIST: trials.answer,
}


class Degenesis(RuleSet):
    name = "degenesis"
    title = "Degenesis: Rebirth"
    verbs = VERBS
    house_rules = HOUSE_RULES
    presets = PRESETS
    examples = EXAMPLES
    blank_sheet = BLANK_SHEET
    sheet_options = SHEET_OPTIONS
    sheet_hints = SHEET_HINTS
    bonus_pattern = NAMED_BONUS
    words = {"pl": POLISH}

    def read_sheet(self, data: dict[str, Any]) -> Sheet:
        source = imported(data)
        character, warnings = read_character(source.sheet)
        return Sheet(
            character.name,
            pack(character),
            tuple(map(source.wounded, character.tracks())),
            (*source.warnings, *warnings),
        )

    def settle(self, scene: Scene) -> None:
        rounds.settle(scene)

    def end_fight(self, scene: Scene) -> None:
        rounds.end_fight(scene)

    def answer(self, scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
        _ANSWERS[prompt.text](scene, prompt, option, words)

    def actions(self, board: Board, seat: Seat) -> list[Action]:
        return offers.actions(board, seat)

    def report(self, rolled: Rolled) -> dict[str, Any]:
        return trials.report(rolled) if rolled.result else super().report(rolled)

    def imposes(self, tag: str) -> bool:
        return is_imposed(tag)

    def health(self, combatant: Combatant) -> str:
        return "badly hurt" if lost(combatant, "trauma") else super().health(combatant)
