"""The prompts. Their text also says which rule takes the answer."""

from rollbook_protocol.board import Board, Combatant, Prompt
from rollbook_server.rules.scene import Scene, controls

DEFEND = "{target} is about to hit {who}. Spend an action on defence?"
CUT = "{who} hits {target}. Give up 2 Triggers for 1D of damage?"
COUNTER = "{who} may strike back at {target}. Counterattack?"
WAKE = "{who} has one chance to come round. Roll mental defence against 2?"
RESIST = "{target} makes an opposed roll against {who}. Resist?"


def pressing(board: Board) -> list[Prompt]:
    """The prompts that hold the round up."""
    return [prompt for prompt in board.prompts if prompt.text != RESIST]


def holding_up(board: Board, combatant: Combatant) -> list[Prompt]:
    """Those that must be answered before this combatant acts. Others in a tie may go on."""
    return [
        prompt
        for prompt in pressing(board)
        if prompt.combatant == combatant.id
        or (prompt.other == combatant.name and prompt.text != CUT)
    ]


def waiting_for(scene: Scene, asked: list[Prompt]) -> str:
    """For a refusal: who must answer and, where this seat may, how."""
    own = (p for p in asked if controls(scene.seat, scene.get(p.combatant)))
    how = next((" " + " | ".join(option.text for option in p.options) for p in own), "")
    return f"Waiting for {scene.names(prompt.combatant for prompt in asked)} to /answer{how}."


def other_in(board: Board, prompt: Prompt) -> Combatant:
    return next(c for c in board.combatants.values() if c.name == prompt.other)
