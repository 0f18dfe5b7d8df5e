"""An attack, from its roll to the point where the defender or the damage takes over."""

from rollbook_protocol.board import Prompt, Tag
from rollbook_protocol.events import Noted, Rolled
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import (
    combat,
    conditions,
    defence,
    gear,
    mental,
    pools,
    questions,
)
from rollbook_server.rules.degenesis.aiming import Attack, plan_attack
from rollbook_server.rules.degenesis.bonus import read_bonus
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.hit import hit, remind
from rollbook_server.rules.degenesis.names import weapon_of
from rollbook_server.rules.degenesis.pools import Tally
from rollbook_server.rules.degenesis.rolling import PoolRoll, pool_for
from rollbook_server.rules.degenesis.strike import Strike, match_dice
from rollbook_server.rules.degenesis.turns import spend_action
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.tags import after_action, put_tag
from rollbook_server.rules.words import Words

FAULTS = {
    conditions.BROKEN: "{who}: {weapon} breaks",
    conditions.JAMMED: "{who}: {weapon} jams, and clearing it takes an action",
    conditions.UNREADY: "{who} needs an action to recover {weapon}",
}
_USUAL_DEFENCE = combat.BASE_DEFENCE + combat.STANDING_DEFENCE


def attack(scene: Scene, words: Words) -> None:
    plan = plan_attack(scene, words)
    spend_action(scene, plan.attacker.id, further=bool(plan.attacks_made))
    _roll(scene, plan, words.comment)


def counterattack(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    """It costs no action, and meets passive defence only."""
    named, bonus = words.option("with"), read_bonus(words)
    cutting = words.flag("cutting", "no-cutting")
    words.done()
    attacker, target = scene.get(prompt.combatant), questions.other_in(scene.board, prompt)
    weapons = defence.close_weapons(attacker)
    if option != "counter" or not weapons or attacker.status != "active" or target.status == "dead":
        scene.tell(Noted("{who} holds back", attacker.name))
        return
    weapon = weapon_of(attacker, named) if named else weapons[0]
    if weapon not in weapons:
        names = ", ".join(weapon.name for weapon in weapons)
        raise Refusal("bad_weapon", f"A counterattack is made with one of: {names}.")
    pool = pool_for(attacker, sheet_of(attacker).attack_pool(weapon), "test", bonus)
    extra = tuple(conditions.scoped(attacker, "damage"))
    after_action(scene, attacker.id)
    plan = Attack(attacker, target, weapon, pool, extra, cutting=cutting)
    _roll(scene, plan, words.comment, is_counter=True)


def _roll(scene: Scene, plan: Attack, comment: str, is_counter: bool = False) -> None:
    attacker, target, weapon = plan.attacker, plan.target, plan.weapon
    needed = conditions.defence_of(target)
    if needed != _USUAL_DEFENCE:
        text, guard = "{who} has defence {defence}", conditions.passive_defence(target)
        scene.tell(Noted(text, target.name, values={"defence": needed}, terms=tuple(guard)))
    ammo = conditions.left(attacker, weapon.ammo_track)
    scene.set_track(attacker.id, weapon.ammo_track, ammo - plan.bullets)

    roll = PoolRoll(scene, "counterattack" if is_counter else "attack", plan.pool)
    outcome = pools.outcome(roll.tally, needed)
    hits = outcome == "success"
    contested = hits and not is_counter and defence.will_react(scene, target, weapon)
    outcome = "" if contested else {"success": "hit", "failure": "miss"}.get(outcome, outcome)
    who, at, using = attacker.name, target.name, weapon.name
    roll.show(Rolled(who=who, target=at, using=using, outcome=outcome, comment=comment), needed)
    if fault := fault_from(weapon, roll.tally, pools.triggers_that_count(roll.tally, needed)):
        _suffer(scene, plan, fault)
    remind(scene, who, gear.reminders(weapon.qualities, gear.WEAPON_QUALITIES))
    mental.terrify(scene, target.id, weapon)

    strike = Strike(
        attacker.id,
        target.id,
        weapon,
        roll.tally,
        plan.extra,
        plan.cutting,
        plan.attacks_made,
        is_counter,
    )
    # Real dice that were waiting behind a prompt outlast a correction.
    strike = match_dice(scene, strike, scene.cup.earlier, defence=contested)
    if contested:
        defence.react(scene, strike)
    elif hits:
        hit(scene, strike)


def fault_from(weapon: gear.Weapon, rolled: Tally, triggers: int) -> str:
    """What an attack does to its weapon, if anything. The attack itself still counts."""
    if weapon.quality("fragile") and combat.breaks(rolled):
        return conditions.BROKEN
    if weapon.quality("jamming") and combat.jams(rolled):
        return conditions.JAMMED
    return conditions.UNREADY if triggers < weapon.quality("impact") else ""


def _suffer(scene: Scene, plan: Attack, fault: str) -> None:
    name = conditions.fault_tag(fault, plan.weapon)
    put_tag(
        scene, plan.attacker.id, Tag(name, lasts="fight" if fault == conditions.UNREADY else "")
    )
    values: dict[str, int | str] = {"weapon": plan.weapon.name}
    scene.tell(Noted(FAULTS[fault], plan.attacker.name, values=values, tone="warning"))
