"""Active defence: a dodge or a parry, for an action."""

from rollbook_protocol.board import Combatant, Option, Prompt
from rollbook_protocol.events import Noted, Rolled, Term
from rollbook_server.rules.degenesis import combat, pools, questions
from rollbook_server.rules.degenesis.bonus import Bonus, read_bonus
from rollbook_server.rules.degenesis.character import sheet_of, total
from rollbook_server.rules.degenesis.conditions import usable
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.degenesis.hit import hit
from rollbook_server.rules.degenesis.memos import memo_of, remember
from rollbook_server.rules.degenesis.names import actor, read_names
from rollbook_server.rules.degenesis.rolling import NO_BONUS, PoolRoll, pool_for
from rollbook_server.rules.degenesis.strike import Strike, carry_dice
from rollbook_server.rules.degenesis.turns import full_actions, spend_action
from rollbook_server.rules.scene import Scene, controls, pack, unpack
from rollbook_server.rules.words import Words

STANCES = {"ask": "Ask me", "dodge": "Dodge", "parry": "Parry", "passive": "Passive"}
STANCE_TAKEN = {
    "ask": "{who} will be asked how to defend",
    "dodge": "{who} will dodge while actions last",
    "parry": "{who} will parry while actions last",
    "passive": "{who} will defend passively",
}
NO_POOL = "{who} has no dice for that on the sheet, and so defends passively"
_COUNTER_OPTIONS = (Option("Counterattack", "counter"), Option("Hold back", "no-counter"))


def stance_of(combatant: Combatant) -> str:
    return memo_of(combatant).stance or ("ask" if combatant.owner else "passive")


def close_weapons(combatant: Combatant) -> list[Weapon]:
    return [weapon for weapon in usable(combatant) if not weapon.shoots]


def defence_pools(defender: Combatant, shoots: bool) -> dict[str, list[Term]]:
    """A parry is made with the best close weapon, or bare hands. Nothing parries a shot."""
    sheet = sheet_of(defender)
    ways = {"dodge": sheet.pool("mobility")}
    if not shoots:
        held = close_weapons(defender)
        parries = [[Term("Attack", w.dice)] if w.dice else sheet.pool(w.skill) for w in held]
        ways["parry"] = max([*parries, sheet.pool("brawl")], key=total)
    return {way: pool for way, pool in ways.items() if total(pool)}


def ways_to_defend(scene: Scene, defender: Combatant, weapon: Weapon) -> dict[str, list[Term]]:
    """Each active defence that is open to the defender now, with its pool."""
    able = defender.status == "active" and full_actions(scene.board, defender)
    return defence_pools(defender, weapon.shoots) if able else {}


def will_react(scene: Scene, defender: Combatant, weapon: Weapon) -> bool:
    stance = stance_of(defender)
    ways = {} if stance == "passive" else ways_to_defend(scene, defender, weapon)
    return bool(ways) if stance == "ask" else stance in ways


def react(scene: Scene, strike: Strike) -> None:
    defender = scene.get(strike.target)
    if (stance := stance_of(defender)) != "ask":
        _defend(scene, strike, stance, NO_BONUS)
        return
    options = [
        Option(STANCES[way], way, f"{pool_for(defender, pool, 'action').size}D")
        for way, pool in ways_to_defend(scene, defender, strike.weapon).items()
    ]
    options.append(Option("Take the hit", "passive"))
    memo = pack(carry_dice(scene, strike, defence=True))
    scene.ask(defender.id, questions.DEFEND, options, scene.get(strike.attacker).name, memo)


def answer(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    bonus = read_bonus(words)
    words.done()
    _defend(scene, unpack(Strike, prompt.memo), option, bonus)


def defend(scene: Scene, words: Words) -> None:
    """Set how a combatant meets attacks or, if it is being asked, answer for this one."""
    bonus = read_bonus(words)
    stance = words.flag(*STANCES)
    if not stance:
        raise words.refuse("This needs ask, dodge, parry or passive.")
    names = read_names(words, 1)
    asked = [p for p in scene.board.prompts if p.text == questions.DEFEND]
    mine = [c for p in asked if controls(scene.seat, c := scene.get(p.combatant))]
    defender = scene.involve(mine[0]) if mine and not names else actor(scene, words, names)
    asked = [prompt for prompt in asked if prompt.combatant == defender.id]
    if not asked or stance == "ask":
        remember(scene, defender.id, stance=stance)
        if stance in ("ask", "passive", *defence_pools(defender, shoots=False)):
            scene.tell(Noted(STANCE_TAKEN[stance], defender.name))
        else:
            scene.tell(Noted(NO_POOL, defender.name, tone="warning"))
        return
    offered = [option.text for option in asked[0].options]
    if stance not in offered:
        raise words.refuse(f"Against this attack the choice is {' or '.join(offered)}.")
    scene.withdraw(asked[0])
    _defend(scene, unpack(Strike, asked[0].memo), stance, bonus)


def _defend(scene: Scene, strike: Strike, way: str, bonus: Bonus) -> None:
    defender, attacker = scene.get(strike.target), scene.get(strike.attacker)
    base = ways_to_defend(scene, defender, strike.weapon).get(way)
    if base is None:
        if way != "passive":
            scene.tell(Noted("{who} can no longer defend", defender.name))
        hit(scene, strike)
        return
    pool = pool_for(defender, base, "action", bonus)
    spend_action(scene, defender.id)
    # Dice typed with the attack may have been meant for the other defence.
    carried = "" if scene.cup.by_hand else strike.typed.get("defence", "")
    roll = PoolRoll(scene, "defence", pool, carried)
    outcome = pools.outcome(roll.tally, strike.tally.successes)
    shown = Rolled(who=defender.name, target=attacker.name, using=STANCES[way], outcome=outcome)
    roll.show(shown, strike.tally.successes)
    if not combat.defence_holds(strike.tally, roll.tally):
        hit(scene, strike)
        return
    scene.tell(Noted("{who} fends off {target}", defender.name, attacker.name))
    in_reach = not strike.weapon.shoots and close_weapons(defender)
    if in_reach and combat.may_counter(strike.tally, roll.tally):
        scene.ask(defender.id, questions.COUNTER, _COUNTER_OPTIONS, attacker.name)
