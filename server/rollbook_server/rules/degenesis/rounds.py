"""Moves a fight on: who acts next, when held effects land, and when a round ends."""

from msgspec.structs import replace

from rollbook_protocol.board import Fight, Turn
from rollbook_protocol.events import Noted
from rollbook_server.rules.degenesis import fainting, questions
from rollbook_server.rules.degenesis.conditions import AIDED, MOVING, untag
from rollbook_server.rules.degenesis.effects import land_held, status_of, tied_with
from rollbook_server.rules.degenesis.initiative import unrolled
from rollbook_server.rules.degenesis.memos import Memo, memo_of, remember
from rollbook_server.rules.degenesis.turns import current_fight
from rollbook_server.rules.scene import Scene, pack
from rollbook_server.rules.tags import after_round

TIE = "All with initiative {score} act at once: wounds wait until the last has acted"


def settle(scene: Scene) -> None:
    board = scene.board
    for combatant in board.combatants.values():
        if combatant.status != (status := status_of(combatant)):
            scene.change(combatant.id, status=status)
    for prompt in board.prompts:
        names = {"", *(combatant.name for combatant in board.combatants.values())}
        if prompt.combatant not in board.combatants or prompt.other not in names:
            scene.withdraw(prompt)
    if board.fight is None:
        return
    if board.fight.round == 1 and not board.fight.order:
        for id in board.combatants:
            untag(scene, id, AIDED.name)
    fight = _call_the_roll(scene)
    if fight.phase == "initiative" and (unrolled(fight) or not fight.order):
        _give_turn(scene, [])
    else:
        scene.set_fight(replace(fight, phase="actions"))
        _move_on(scene)
    fight = current_fight(scene)
    if not fight.order:
        # With everyone down no action ends the round, but the chance to wake still comes.
        fainting.offer_waking(scene, fight.round)


def end_fight(scene: Scene) -> None:
    land_held(scene)
    for combatant in scene.board.combatants.values():
        memo = memo_of(combatant)
        lasting = Memo(stance=memo.stance, rested=memo.rested)
        scene.change(combatant.id, memo=pack(lasting))


def _call_the_roll(scene: Scene) -> Fight:
    """Drop whoever is gone, stop whoever is down, and seat late arrivals."""
    fight, combatants = current_fight(scene), scene.board.combatants
    standing = [id for id, combatant in combatants.items() if combatant.status == "active"]
    order = [
        turn if turn.combatant in standing else replace(turn, actions=0)
        for turn in fight.order
        if turn.combatant in (standing if turn.score is None else combatants)
    ]
    seated = {turn.combatant for turn in order}
    order += [Turn(id) for id in standing if id not in seated]
    scene.set_fight(replace(fight, order=tuple(order)))
    fainting.note_the_fainted(scene, fight.round)
    return current_fight(scene)


def _move_on(scene: Scene) -> None:
    fight = current_fight(scene)
    acting = [t for t in fight.order if t.combatant in fight.acting and t.score is not None]
    if questions.pressing(scene.board):
        _give_turn(scene, acting)
        return
    due = [turn for turn in acting if turn.actions]
    if due:
        _give_turn(scene, _level_with(scene, due[0]))
        return
    land_held(scene)
    if due := [turn for turn in _call_the_roll(scene).order if turn.actions]:
        _give_turn(scene, level := _level_with(scene, due[0]))
        if sum(not scene.get(turn.combatant).hidden for turn in level) > 1:
            scene.tell(Noted(TIE, values={"score": due[0].score or 0}))
    elif fainting.offer_waking(scene, fight.round):
        _give_turn(scene, [])
    else:
        _next_round(scene)


def _level_with(scene: Scene, turn: Turn) -> list[Turn]:
    return [other for other in tied_with(scene.board, turn) if other.actions]


def _give_turn(scene: Scene, turns: list[Turn]) -> None:
    fight = current_fight(scene)
    scene.set_fight(replace(fight, acting=(*(t.combatant for t in turns), *unrolled(fight))))


def _next_round(scene: Scene) -> None:
    fight = current_fight(scene)
    for id, combatant in scene.board.combatants.items():
        # Everyone knows that a move is over, so it ends without a word.
        scene.change(id, tags=tuple(tag for tag in combatant.tags if tag != MOVING))
        after_round(scene, id)
        remember(scene, id, ego_dice=0, moved=False, delayed=False, further="", attacks_made=0)
    scene.set_fight(Fight(fight.started, fight.round + 1, "initiative"))
    _call_the_roll(scene)
    _give_turn(scene, [])
    scene.tell(Noted("Round {round}", values={"round": fight.round + 1}, tone="heading"))
    if _is_decided(scene):
        scene.tell(Noted("Nobody is left to fight"))


def _is_decided(scene: Scene) -> bool:
    """Where all are on one side, as when the GM plays everyone, it is each against each."""
    everyone = scene.board.combatants.values()
    standing = [combatant.side for combatant in everyone if combatant.status == "active"]
    return len(standing) < 2 or len(set(standing)) == 1 < len({c.side for c in everyone})
