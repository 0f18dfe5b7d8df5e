"""Everyone rolls initiative each round, and may put Ego into it."""

from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant, Fight, Turn
from rollbook_protocol.events import Rolled, Term
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import combat
from rollbook_server.rules.degenesis.bonus import Bonus, read_bonus
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.conditions import SURPRISED, has, left
from rollbook_server.rules.degenesis.memos import memo_of, remember
from rollbook_server.rules.degenesis.names import read_names
from rollbook_server.rules.degenesis.rolling import PoolRoll, pool_for
from rollbook_server.rules.degenesis.turns import current_fight, hold_up, require_awake
from rollbook_server.rules.scene import Scene, controls
from rollbook_server.rules.words import Words


def unrolled(fight: Fight) -> list[str]:
    return [turn.combatant for turn in fight.order if turn.score is None]


def ego_limit(combatant: Combatant) -> tuple[int, str]:
    """The most Ego that it may spend, and why no more."""
    if not sheet_of(combatant).may_spend_ego:
        return 0, "is a creature and cannot spend Ego, unless its sheet has spends_ego = true"
    if has(combatant, SURPRISED.name):
        return 0, "is surprised and cannot spend Ego"
    most = combat.ego_allowed(left(combatant, "ego"))
    why = "" if most == combat.MOST_EGO else ": without the last point one faints"
    return most, f"may spend at most {most} Ego{why}"


def initiative(scene: Scene, words: Words) -> None:
    ego = words.number("ego") or 0
    if ego < 0:
        raise Refusal("bad_number", f'"ego" takes a number from 0 to {combat.MOST_EGO}.')
    bonus = read_bonus(words)
    everyone = bool(words.flag("all", "everyone"))
    rollers = _rollers(scene, read_names(words, limits.COMBATANTS), everyone)
    for combatant in rollers:
        most, why = ego_limit(combatant)
        if ego > most:
            raise Refusal("bad_ego", f"{combatant.name} {why}.")
    for combatant in rollers:
        _roll(scene, combatant, ego, bonus)


def _rollers(scene: Scene, names: list[str], everyone: bool) -> list[Combatant]:
    due = unrolled(current_fight(scene))
    named = list({combatant.id: combatant for combatant in map(scene.mine, names)}.values())
    for combatant in named:
        require_awake(combatant)
        if combatant.id not in due:
            message = f"{combatant.name} has rolled initiative this round. {hold_up(scene)}"
            raise Refusal("already_rolled", message)
    if named:
        return named
    mine = [c for c in scene.seen() if controls(scene.seat, c)] if everyone else scene.own()
    rollers = [scene.involve(combatant) for combatant in mine if combatant.id in due]
    if not rollers:
        raise Refusal("already_rolled", f"None of yours has initiative to roll. {hold_up(scene)}")
    return rollers


def _roll(scene: Scene, combatant: Combatant, ego: int, bonus: Bonus) -> None:
    base = sheet_of(combatant).initiative_pool() + ([Term("Ego", ego)] if ego else [])
    roll = PoolRoll(scene, "initiative", pool_for(combatant, base, "initiative", bonus))
    actions = combat.actions_from(roll.tally.triggers)
    roll.show(Rolled(who=combatant.name, result=(Term("Actions", actions),)))
    scene.set_track(combatant.id, "ego", left(combatant, "ego") - ego)
    remember(scene, combatant.id, ego_dice=ego)
    _take_place(scene, combatant.id, roll.tally.successes, actions)


def _take_place(scene: Scene, id: str, score: int, actions: int) -> None:
    def is_behind(turn: Turn) -> bool:
        return (
            turn.score is None or turn.score < score or memo_of(scene.get(turn.combatant)).delayed
        )

    fight = current_fight(scene)
    order = [turn for turn in fight.order if turn.combatant != id]
    place = max((n + 1 for n, turn in enumerate(order) if not is_behind(turn)), default=0)
    order.insert(place, Turn(id, score, actions))
    acting = tuple(other for other in fight.acting if other != id)
    scene.set_fight(replace(fight, order=tuple(order), acting=acting))
