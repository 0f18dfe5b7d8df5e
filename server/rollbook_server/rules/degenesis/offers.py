"""What a seat may do now, from the board as that seat sees it."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollbook_protocol.actions import Action, Choice
from rollbook_protocol.board import Board, Combatant, Fight, Option
from rollbook_protocol.state import Seat
from rollbook_protocol.text import quoted
from rollbook_server.rules.degenesis import choices, conditions, questions, readying
from rollbook_server.rules.degenesis.aiming import largest_salvo
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.choices import MODIFIER
from rollbook_server.rules.degenesis.defence import STANCES, stance_of
from rollbook_server.rules.degenesis.initiative import ego_limit, unrolled
from rollbook_server.rules.degenesis.memos import memo_of
from rollbook_server.rules.degenesis.mental import USUAL_SKILL
from rollbook_server.rules.degenesis.turns import full_actions, still_to_act
from rollbook_server.rules.scene import controls


def actions(board: Board, seat: Seat) -> list[Action]:
    mine = [c for c in board.combatants.values() if controls(seat, c) and c.status == "active"]
    offered = list(_in_the_fight(board, board.fight, seat, mine)) if board.fight else []
    if seat.role == "gm":
        return offered + list(_for_the_gm(board, mine))
    return offered + [action for c in mine for action in _at_any_time(board, c)]


def _offer(label: str, verb: str, combatant: Combatant, *blanks: Choice) -> Action:
    return Action(label, f"/{verb} {quoted(combatant.name)}", "free", combatant.id, choices=blanks)


def _in_the_fight(
    board: Board, fight: Fight, seat: Seat, mine: list[Combatant]
) -> Iterator[Action]:
    waiting = unrolled(fight)
    owner = "" if seat.role == "gm" else seat.id
    own_waiting = [c for c in mine if c.owner == owner and c.id in waiting]
    if len(own_waiting) > 1:
        turn = board.turn_of(own_waiting[0].id)
        yield Action("Roll initiative for all", "/initiative", "turn", turn=turn)
    # The GM may act for an absent player too, but the GM's own come first.
    for combatant in sorted(mine, key=lambda c: c.owner != owner):
        if combatant.id in waiting:
            most = ego_limit(combatant)[0]
            blanks = (choices.ego(most),) if most else ()
            offered = [_offer("Roll initiative", "initiative", combatant, *blanks)]
        elif combatant.id in fight.acting and not questions.holding_up(board, combatant):
            offered = list(_on_its_turn(board, fight, combatant))
        else:
            continue
        yield from (replace(a, kind="turn", turn=board.turn_of(combatant.id)) for a in offered)


def _on_its_turn(board: Board, fight: Fight, combatant: Combatant) -> Iterator[Action]:
    memo, has_action = memo_of(combatant), full_actions(board, combatant)
    if not has_action and not memo.further:
        return
    foes = choices.opponents(board, combatant)
    if foes:
        yield from _attacks(combatant, choices.who("Target", foes), bool(has_action))
    if has_action:
        yield from _upkeep(board, combatant, "aid")
        awake = [foe for foe in foes if foe.status == "active"]
        if awake and sheet_of(combatant).dice(USUAL_SKILL):
            yield _offer(
                "Mental attack", "mental", combatant, choices.who("Target", awake), MODIFIER
            )
    if not memo.moved:
        yield _offer("Move", "move", combatant)
    if not memo.delayed and still_to_act(fight, combatant.id):
        yield _offer("Delay", "delay", combatant)
    yield _offer("Pass", "pass", combatant)


def _attacks(combatant: Combatant, target: Choice, has_action: bool) -> Iterator[Action]:
    """One button for all close weapons and one for each gun, that of the usual weapon first."""
    further = memo_of(combatant).further
    weapons = [w for w in conditions.usable(combatant) if has_action or w.name == further]
    weapons.sort(key=lambda weapon: weapon.name != further)
    close = [weapon for weapon in weapons if not weapon.shoots]
    for weapon in weapons:
        if weapon.shoots:
            blanks = [choices.weapons(combatant, [weapon]), choices.ranges(weapon)]
            if (most := largest_salvo(combatant, weapon)) > 1:
                blanks.append(choices.salvoes(most))
            label = "Shoot" if len(weapons) - len(close) == 1 else weapon.name
            yield _offer(label, "attack", combatant, target, *blanks, MODIFIER)
        elif weapon == close[0]:
            held = choices.weapons(combatant, close)
            yield _offer("Attack", "attack", combatant, target, held, MODIFIER)


def _upkeep(board: Board, combatant: Combatant, *cures: str) -> Iterator[Action]:
    """What takes an action in a fight, and is free outside one."""
    for label, verb, weapons in (
        ("Reload", "reload", readying.to_reload(combatant)),
        ("Ready a weapon", "ready", readying.to_ready(combatant)),
    ):
        if weapons:
            options = (Option(weapon.name, quoted(weapon.name)) for weapon in weapons)
            yield _offer(label, verb, combatant, choices.one_of("Weapon", options))
    if not sheet_of(combatant).dice("medicine"):
        return
    friends = [
        c for c in board.combatants.values() if c.side == combatant.side and c.status != "dead"
    ]
    for verb in cures:
        label, track = ("First aid", "flesh") if verb == "aid" else ("Surgery", "trauma")
        hurt = [c for c in friends if conditions.lost(c, track) and _may_treat(combatant, c, verb)]
        if hurt:
            yield _offer(label, verb, combatant, choices.who("Patient", hurt), MODIFIER)


def _may_treat(healer: Combatant, patient: Combatant, verb: str) -> bool:
    if patient.side != "party" and patient.owner != healer.owner:
        return False
    return verb != "aid" or not conditions.has(patient, conditions.AIDED.name)


def _at_any_time(board: Board, combatant: Combatant) -> Iterator[Action]:
    skill = choices.skills(combatant)
    yield _offer(
        "Test", "test", combatant, skill, choices.OPEN_DIFFICULTY, MODIFIER, choices.SECRECY
    )
    if board.fight:
        if not any(prompt.combatant == combatant.id for prompt in board.prompts):
            yield _offer("Defence", "defend", combatant, _stances(stance_of(combatant)))
        yield _offer("Cover", "cover", combatant, choices.COVER)
        return
    yield from _upkeep(board, combatant, "aid", "surgery")
    party = [c for c in board.combatants.values() if c.side == combatant.side and c != combatant]
    if friends := [c for c in party if c.status == "active"]:
        helped = choices.who("For", friends, "for ")
        yield _offer("Assist", "assist", combatant, choices.ANY_SKILL, choices.DIFFICULTY, helped)


def _stances(present: str = "") -> Choice:
    options = (Option(name, way, "✓" if way == present else "") for way, name in STANCES.items())
    return Choice("Defence", tuple(options))


def _for_the_gm(board: Board, standing: list[Combatant]) -> Iterator[Action]:
    """One button for all combatants, so that the list stays short at a crowded table."""
    if standing:
        who = choices.who("Who", standing)
        blanks = (who, choices.ANY_SKILL, choices.OPEN_DIFFICULTY, MODIFIER, choices.SECRECY)
        yield Action("Test", "/test", choices=blanks)
        if board.fight:
            yield Action("Cover", "/cover", "table", choices=(who, choices.COVER))
            if not board.prompts:
                yield Action("Defence", "/defend", "table", choices=(who, _stances()))
            if board.fight.phase == "initiative":
                yield Action("Surprise", "/surprise", "table", choices=(who,))
    party = (c for c in board.combatants.values() if c.side == "party" and c.status != "dead")
    if not board.fight and any(party):
        yield Action("Rest", "/rest", "table", choices=(choices.DAYS,))
