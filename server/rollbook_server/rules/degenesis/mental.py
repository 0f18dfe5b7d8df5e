"""Attacks on the mind, and Terrifying weapons. Both meet mental defence."""

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Noted, Rolled, Term
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import combat, damage
from rollbook_server.rules.degenesis.bonus import read_bonus
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.effects import cause
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.degenesis.hit import HARM
from rollbook_server.rules.degenesis.memos import Effect, memo_of, remember
from rollbook_server.rules.degenesis.names import read_pair
from rollbook_server.rules.degenesis.rolling import PoolRoll, pool_for
from rollbook_server.rules.degenesis.sums import read_sum
from rollbook_server.rules.degenesis.turns import require_action, spend_action
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.words import Words

USUAL_SKILL = "domination"


def mental_attack(scene: Scene, words: Words) -> None:
    skill, bonus = words.option("with") or USUAL_SKILL, read_bonus(words)
    attacker, target = read_pair(scene, words)
    require_action(scene, attacker)
    if target.id == attacker.id or target.status != "active":
        raise Refusal("bad_target", "A mental attack needs someone else, who is conscious.")
    pool = pool_for(attacker, read_sum(skill, attacker), "action", bonus)
    spend_action(scene, attacker.id)
    roll = PoolRoll(scene, "mental attack", pool)
    shown = Rolled(who=attacker.name, target=target.name, comment=words.comment)
    if not roll.tally.successes:
        roll.judge(shown, 1)
        return
    roll.show(shown)
    resistance = _mental_defence(scene, target)
    resistance.judge(Rolled(who=target.name, target=attacker.name), roll.tally.successes)
    if not combat.defence_holds(roll.tally, resistance.tally):
        triggers = roll.tally.triggers
        points = damage.mental_damage(triggers)
        terms = (Term("Base", points - triggers), Term("Triggers", triggers))
        scene.tell(
            Noted(HARM["ego"], attacker.name, target.name, {"damage": points}, terms, "harm")
        )
        cause(scene, Effect(target.id, "ego", points))


def terrify(scene: Scene, id: str, weapon: Weapon) -> None:
    """The first Terrifying attack that a combatant faces in a fight tests its nerve."""
    target, difficulty = scene.get(id), weapon.quality("terrifying")
    if not difficulty or target.status != "active" or memo_of(target).faced_terror:
        return
    remember(scene, id, faced_terror=True)
    if not _mental_defence(scene, target).judge(Rolled(who=target.name), difficulty):
        scene.tell(Noted("{who} is terrified: −2D for this fight", target.name, tone="harm"))
        cause(scene, Effect(id, "terror"))


def _mental_defence(scene: Scene, target: Combatant) -> PoolRoll:
    pool = pool_for(target, sheet_of(target).mental_defence_pool(), "reflex")
    return PoolRoll(scene, "mental defence", pool)
