"""Whose turn it is, and what an action costs."""

from typing import Any

from msgspec.structs import replace

from rollbook_protocol.board import Board, Combatant, Fight, Turn
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import questions
from rollbook_server.rules.degenesis.effects import tied_with
from rollbook_server.rules.degenesis.memos import memo_of, remember
from rollbook_server.rules.degenesis.names import read_actor
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.tags import after_action
from rollbook_server.rules.words import Words


def current_fight(scene: Scene) -> Fight:
    if scene.board.fight is None:
        raise Refusal("no_fight", "There is no fight. The GM starts one with /fight.")
    return scene.board.fight


def require_awake(combatant: Combatant) -> None:
    if combatant.status != "active":
        raise Refusal("cannot_act", f"{combatant.name} is {combatant.status}.")


def require_turn(scene: Scene, combatant: Combatant) -> Turn:
    fight = current_fight(scene)
    require_awake(combatant)
    turn = fight.turn(combatant.id)
    if fight.phase == "initiative" or turn is None or turn.score is None:
        waiting = scene.names(t.combatant for t in fight.order if t.score is None)
        raise Refusal("not_your_turn", f"/initiative comes first. Waiting for {waiting}.")
    if asked := questions.holding_up(scene.board, combatant):
        raise Refusal("prompt_open", questions.waiting_for(scene, asked))
    if combatant.id not in fight.acting or not turn.actions:
        raise Refusal("not_your_turn", f"It is not {combatant.name}'s turn. {hold_up(scene)}")
    return turn


def hold_up(scene: Scene) -> str:
    """For a refusal: what the round is waiting for."""
    fight = current_fight(scene)
    if asked := questions.pressing(scene.board):
        return questions.waiting_for(scene, asked)
    if due := [t.combatant for t in fight.order if t.actions and t.combatant in fight.acting]:
        return f"Waiting for {scene.names(due)} to act or /pass."
    return f"Waiting for {scene.names(fight.acting)}."


def full_actions(board: Board, combatant: Combatant) -> int:
    """The actions left for anything: a further attack from Smooth Running is not one."""
    turn = board.fight.turn(combatant.id) if board.fight else None
    return max(0, turn.actions - bool(memo_of(combatant).further)) if turn else 0


def require_action(scene: Scene, combatant: Combatant) -> None:
    require_turn(scene, combatant)
    if not full_actions(scene.board, combatant):
        weapon = memo_of(combatant).further
        message = f"{combatant.name} has only a further attack with {weapon} left, or /pass."
        raise Refusal("no_action", message)


def change_turn(scene: Scene, id: str, **fields: Any) -> None:
    fight = current_fight(scene)
    order = tuple(replace(t, **fields) if t.combatant == id else t for t in fight.order)
    scene.set_fight(replace(fight, order=order))


def spend_action(scene: Scene, id: str, further: bool = False) -> None:
    """Spend a full action, which gives up any further attack, or with `further` only that."""
    turn = current_fight(scene).turn(id)
    assert turn is not None
    actions = full_actions(scene.board, scene.get(id)) - (not further)
    change_turn(scene, id, actions=actions, taken=turn.taken + 1)
    remember(scene, id, ego_dice=0, moved=False, further="", attacks_made=0)
    after_action(scene, id)


def spend_action_in_a_fight(scene: Scene, combatant: Combatant) -> None:
    """For what can also be done at leisure."""
    require_awake(combatant)
    if scene.board.fight:
        require_action(scene, combatant)
        spend_action(scene, combatant.id)
    else:
        after_action(scene, combatant.id)


def pass_action(scene: Scene, words: Words) -> None:
    combatant = read_actor(scene, words)
    require_turn(scene, combatant)
    spend_action(scene, combatant.id, further=bool(memo_of(combatant).further))
    scene.tell(Noted("{who} passes", combatant.name))


def still_to_act(fight: Fight, id: str) -> list[Turn]:
    return [turn for turn in fight.order if turn.actions and turn.combatant != id]


def delay(scene: Scene, words: Words) -> None:
    after = words.option("after")
    combatant = read_actor(scene, words)
    turn = require_turn(scene, combatant)
    fight = current_fight(scene)
    if memo_of(combatant).delayed:
        raise Refusal("cannot_delay", f"{combatant.name} has delayed once. Act, or /pass.")
    others = still_to_act(fight, combatant.id)
    if after is not None:
        awaited = scene.find(after)
        others = [other for other in others if other.combatant == awaited.id]
    if not others:
        raise Refusal("cannot_delay", "There is no such turn left to wait for. Act, or /pass.")
    remember(scene, combatant.id, delayed=True)
    order = [other for other in fight.order if other != turn]
    order.insert(max(map(order.index, tied_with(scene.board, others[-1]))) + 1, turn)
    acting = tuple(id for id in fight.acting if id != combatant.id)
    scene.set_fight(replace(fight, order=tuple(order), acting=acting))
    change_turn(scene, combatant.id, taken=turn.taken + 1)
    scene.tell(Noted("{who} waits", combatant.name))
