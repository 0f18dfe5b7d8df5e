"""Reads /attack into a plan. No die is drawn here, and the target's sheet is not needed."""

from typing import NamedTuple

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Term
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import combat, conditions
from rollbook_server.rules.degenesis.bonus import read_bonus
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.degenesis.house import read_house
from rollbook_server.rules.degenesis.memos import memo_of
from rollbook_server.rules.degenesis.names import join_weapon_names, read_pair, weapon_of
from rollbook_server.rules.degenesis.rolling import Pool, pool_for
from rollbook_server.rules.degenesis.turns import require_action, require_turn
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.words import Words, pick, whole_number

_REMEDIES = {
    conditions.BROKEN: "Choose another with: with WEAPON.",
    conditions.JAMMED: "Clear it with /ready.",
    conditions.UNREADY: "Recover it with /ready.",
    "empty": "Load it with /reload.",
}


class Attack(NamedTuple):
    attacker: Combatant
    target: Combatant
    weapon: Weapon
    pool: Pool
    # Damage from a salvo, Scatter and modifiers.
    extra: tuple[Term, ...] = ()
    bullets: int = 1
    # "cutting", "no-cutting", or empty to ask after the roll.
    cutting: str = ""
    # Smooth Running: the attacks that came before this one in its run.
    attacks_made: int = 0


def plan_attack(scene: Scene, words: Words) -> Attack:
    join_weapon_names(scene, words)
    named, distance, salvo = words.option("with"), words.option("range"), words.number("salvo")
    bonus = read_bonus(words)
    cutting = words.flag("cutting", "no-cutting")
    attacker, target = read_pair(scene, words)
    require_turn(scene, attacker)
    if target.id == attacker.id:
        raise Refusal("bad_target", f"{attacker.name} needs someone else to attack.")
    memo = memo_of(attacker)
    weapon = _weapon(attacker, named or memo.further)
    if cutting == "cutting" and not weapon.quality("cutting"):
        raise Refusal("bad_weapon", f"{weapon.name} does not have Cutting.")
    attacks_made = memo.attacks_made if weapon.name == memo.further else 0
    if not attacks_made:
        require_action(scene, attacker)

    band = _band(weapon, distance)
    bullets = _bullets(attacker, weapon, salvo)
    burst = Term("Salvo", combat.salvo_bonus(bullets, read_house(scene.board.house).first_counts))
    scatters = band != "close" and bool(weapon.quality("scatter"))
    dice = (
        Term("Range", 0 if scatters else combat.RANGE_DICE[band]),
        burst,
        Term("Smooth Running", combat.further_attack_dice(attacks_made)),
    )
    extra = (burst, Term("Scatter", combat.SCATTER_DAMAGE * scatters))
    base = sheet_of(attacker).attack_pool(weapon) + [term for term in dice if term.value]
    return Attack(
        attacker,
        target,
        weapon,
        pool_for(attacker, base, "action", bonus),
        (*(term for term in extra if term.value), *conditions.scoped(attacker, "damage")),
        bullets,
        cutting,
        attacks_made,
    )


def _weapon(attacker: Combatant, name: str) -> Weapon:
    weapon = weapon_of(attacker, name) if name else sheet_of(attacker).arms[0]
    if fault := conditions.fault_of(attacker, weapon):
        raise Refusal("bad_weapon", f"{weapon.name} is {fault}. {_REMEDIES[fault]}")
    return weapon


def _band(weapon: Weapon, distance: str | None) -> str:
    if distance is None:
        return "close"
    if not weapon.shoots:
        raise Refusal("bad_weapon", f"{weapon.name} does not shoot, so it has no range.")
    if not distance[:1].isdigit():
        return pick(distance, combat.RANGE_DICE, str, "range")
    if not weapon.far:
        message = f"The sheet gives {weapon.name} no metres. Say range close, far or extreme."
        raise Refusal("bad_weapon", message)
    metres = whole_number(distance.lower().removesuffix("m"), '"range"')
    return combat.range_band(metres, weapon.close, weapon.far)


def largest_salvo(attacker: Combatant, weapon: Weapon) -> int:
    most = max(1, weapon.quality("salvoes"))
    return min(most, conditions.left(attacker, weapon.ammo_track)) if weapon.magazine else most


def _bullets(attacker: Combatant, weapon: Weapon, salvo: int | None) -> int:
    most = largest_salvo(attacker, weapon)
    if salvo is not None and not 1 <= salvo <= most:
        allowed = f"1 to {most} bullets" if most > 1 else "only single shots"
        raise Refusal("bad_salvo", f"{weapon.name} can fire {allowed} now.")
    return salvo or 1
