"""Strefa Zero: its own tests, and the tracker for fights."""

from typing import Any

from rollbook_protocol.actions import Action, HouseRule
from rollbook_protocol.board import Board, Prompt
from rollbook_protocol.events import Rolled
from rollbook_protocol.state import Seat
from rollbook_server.rules import Scene, Sheet, Words
from rollbook_server.rules.freeform.tracker import Tracker
from rollbook_server.rules.strefa_zero import challenge
from rollbook_server.rules.strefa_zero.actions import actions
from rollbook_server.rules.strefa_zero.base import SITUATION
from rollbook_server.rules.strefa_zero.examples import EXAMPLES
from rollbook_server.rules.strefa_zero.polish import POLISH
from rollbook_server.rules.strefa_zero.sheet import BLANK_SHEET, read_character
from rollbook_server.rules.strefa_zero.testing import TEST_VERBS


class StrefaZero(Tracker):
    name = "strefa-zero"
    title = "Strefa Zero"
    verbs = (*TEST_VERBS, *Tracker.verbs)
    house_rules = (
        HouseRule(
            SITUATION,
            "The GM's modifier to every test, for darkness or a storm.",
            ("0", "-1", "-2", "-3", "-4", "-5", "+1", "+2", "+3"),
        ),
        *Tracker.house_rules,
    )
    examples = EXAMPLES
    blank_sheet = BLANK_SHEET
    sheet_hints = {
        **Tracker.sheet_hints,
        "attributes": "A test adds one attribute and one skill. The names are yours.",
        "condition": "Each step and its modifier to every test, such as 0, -1 and -2.",
    }
    words = {"pl": POLISH}
    sketched = "attributes"

    def read_sheet(self, data: dict[str, Any]) -> Sheet:
        return read_character(data)

    def settle(self, scene: Scene) -> None:
        challenge.drop_stale(scene)
        super().settle(scene)

    def answer(self, scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
        challenge.answer(scene, prompt, option, words)

    def actions(self, board: Board, seat: Seat) -> list[Action]:
        return [*actions(board, seat), *super().actions(board, seat)]

    def report(self, rolled: Rolled) -> dict[str, Any]:
        if rolled.what != "test":
            return super().report(rolled)
        base, quality = rolled.result
        return {
            "base": base.value,
            "success": rolled.outcome.endswith("success"),
            "quality": quality.value,
            "critical": rolled.outcome.startswith("critical"),
        }
