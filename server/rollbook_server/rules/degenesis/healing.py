"""First aid, surgery and rest."""

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Noted, Rolled, Term
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis.bonus import read_bonus
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.conditions import AIDED, has, left, lost, untag
from rollbook_server.rules.degenesis.effects import cause
from rollbook_server.rules.degenesis.memos import Effect, memo_of, remember
from rollbook_server.rules.degenesis.names import read_names, read_pair
from rollbook_server.rules.degenesis.rolling import Pool, PoolRoll, pool_for
from rollbook_server.rules.degenesis.turns import spend_action_in_a_fight
from rollbook_server.rules.scene import Scene, controls
from rollbook_server.rules.tags import put_tag
from rollbook_server.rules.words import Words

FIRST_AID_DIFFICULTY = 2
DAYS_FOR_TRAUMA = 10
HEALED = {
    "flesh": "{who} treats {target} for {points} Flesh",
    "trauma": "{who} treats {target} for {points} Trauma",
}


def points_healed(triggers: int) -> int:
    return 1 + triggers


def rest_heals(flesh_lost: int, days: int, rested: int = 0) -> tuple[int, int, int]:
    """Flesh and Trauma regained, and the days that count towards the next point of Trauma."""
    flesh = min(days, flesh_lost)
    return flesh, *divmod(rested + days - flesh, DAYS_FOR_TRAUMA)


def first_aid(scene: Scene, words: Words) -> None:
    healer, patient, pool = _attend(scene, words, "flesh")
    if has(patient, AIDED.name):
        raise Refusal("already_aided", f"{patient.name} has had first aid for this fight.")
    put_tag(scene, patient.id, AIDED)
    _treat(scene, PoolRoll(scene, "first aid", pool), healer, patient, "flesh")


def surgery(scene: Scene, words: Words) -> None:
    _require_peace(scene, "Surgery")
    healer, patient, pool = _attend(scene, words, "trauma")
    _treat(scene, PoolRoll(scene, "surgery", pool), healer, patient, "trauma")


def rest(scene: Scene, words: Words) -> None:
    _require_peace(scene, "Rest")
    days = words.number("days")
    if days is not None and days < 1:
        raise Refusal("bad_number", "Rest takes at least 1 day.")
    named = {c.id: c for c in map(scene.find, read_names(words, limits.COMBATANTS))}
    resting = named.values() or [scene.involve(c) for c in scene.seen() if c.side == "party"]
    living = [combatant for combatant in resting if combatant.status != "dead"]
    if not living:
        raise words.refuse("Name someone living: with no name, the party rests.")
    for combatant in living:
        _rest(scene, combatant, days or 1)


def _require_peace(scene: Scene, what: str) -> None:
    if scene.board.fight:
        raise Refusal("in_a_fight", f"{what} must wait for /fight end.")


def _attend(scene: Scene, words: Words, track: str) -> tuple[Combatant, Combatant, Pool]:
    bonus = read_bonus(words)
    healer, patient = read_pair(scene, words)
    # The roll and the refusals below would tell a player how a foe's tracks stand.
    if patient.side != "party" and not controls(scene.seat, patient):
        raise Refusal("not_yours", f"{patient.name} is not of the party. Ask the GM to roll it.")
    if not lost(patient, track):
        raise Refusal("bad_target", f"{patient.name} has lost no {track.title()}.")
    pool = pool_for(healer, sheet_of(healer).pool("medicine"), "action", bonus)
    spend_action_in_a_fight(scene, healer)
    return healer, patient, pool


def _treat(scene: Scene, roll: PoolRoll, healer: Combatant, patient: Combatant, track: str) -> None:
    difficulty = FIRST_AID_DIFFICULTY if track == "flesh" else lost(patient, "trauma")
    if roll.judge(Rolled(who=healer.name, target=patient.name), difficulty):
        triggers = roll.tally.triggers
        points = points_healed(triggers)
        terms = (Term("Base", points - triggers), Term("Triggers", triggers))
        scene.tell(
            Noted(HEALED[track], healer.name, patient.name, {"points": points}, terms, "heal")
        )
        cause(scene, Effect(patient.id, track, -points))


def _rest(scene: Scene, combatant: Combatant, days: int) -> None:
    flesh, trauma, rested = rest_heals(lost(combatant, "flesh"), days, memo_of(combatant).rested)
    for track, points in (("flesh", flesh), ("trauma", trauma), ("ego", days)):
        scene.set_track(combatant.id, track, left(combatant, track) + points)
    still_hurt = lost(scene.get(combatant.id), "trauma")
    remember(scene, combatant.id, rested=rested if still_hurt else 0)
    untag(scene, combatant.id, AIDED.name)
    scene.tell(Noted("{who} rests. Days: {days}", combatant.name, "", {"days": days}, tone="heal"))
