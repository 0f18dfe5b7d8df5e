"""What a hit does: Cutting, the damage dice, armour, and Smooth Running."""

from msgspec.structs import replace

from rollbook_protocol.board import Option, Prompt
from rollbook_protocol.events import Noted, Rolled, Term
from rollbook_server.rules.degenesis import damage, gear, questions
from rollbook_server.rules.degenesis.character import Character, sheet_of, total
from rollbook_server.rules.degenesis.effects import cause
from rollbook_server.rules.degenesis.house import House, read_house
from rollbook_server.rules.degenesis.memos import Effect, remember
from rollbook_server.rules.degenesis.strike import Strike, are_faces, carry_dice, damage_dice_of
from rollbook_server.rules.degenesis.turns import change_turn, full_actions
from rollbook_server.rules.scene import Scene, pack, unpack
from rollbook_server.rules.words import Words

HARM = {
    "flesh": "{who} hits {target} for {damage} damage",
    "trauma": "{who} hits {target} for {damage} Trauma",
    "ego": "{who} hits {target} for {damage} Ego",
}
_CUTTING_OPTIONS = (Option("Cut", "cutting", "−2T +1D"), Option("Keep the Triggers", "no-cutting"))


def hit(scene: Scene, strike: Strike) -> None:
    if strike.may_cut and not strike.cutting:
        memo = pack(carry_dice(scene, strike))
        target = scene.get(strike.target).name
        scene.ask(strike.attacker, questions.CUT, _CUTTING_OPTIONS, target, memo)
        return
    _wound(scene, strike)
    _run_smoothly(scene, strike)


def answer(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    words.done()
    hit(scene, replace(unpack(Strike, prompt.memo), cutting=option))


def weapon_terms(
    sheet: Character, weapon: gear.Weapon, house: House, triggers: int, thrown: int, cut: int
) -> list[Term]:
    """What the weapon itself does. `thrown` is the formula's dice, and `cut` the Cutting die."""
    formula = weapon.formula
    return [
        Term("Weapon", formula.flat),
        Term("Force", sheet.force_damage(weapon, house)),
        Term("Damage dice", damage.fraction(thrown, formula.dice_over, house.round_up)),
        Term("Cutting", cut),
        Term("Triggers again", triggers * formula.triggers_again),
    ]


def _wound(scene: Scene, strike: Strike) -> None:
    attacker, target, weapon = scene.get(strike.attacker), scene.get(strike.target), strike.weapon
    house = read_house(scene.board.house)
    triggers = strike.tally.triggers - damage.CUTTING_TRIGGERS * strike.may_cut
    cut = _roll(scene, strike, "cutting", int(strike.may_cut))
    thrown = _roll(scene, strike, "damage", damage_dice_of(scene, strike))
    terms = [*weapon_terms(sheet_of(attacker), weapon, house, triggers, thrown, cut), *strike.extra]
    worn = sheet_of(target).worn
    armor = gear.armor_against(worn, weapon)
    points = damage.damage_dealt(total(terms), triggers, armor)
    terms += [Term("Triggers", triggers), Term("Armour", -armor)]
    working = tuple(term for term in terms if term.value)
    values: dict[str, int | str] = {"damage": points}
    scene.tell(Noted(HARM[weapon.harms], attacker.name, target.name, values, working, "harm"))
    for piece in worn:
        remind(scene, target.name, gear.reminders(piece.qualities, gear.ARMOR_QUALITIES))
    if points:
        cause(scene, Effect(target.id, weapon.harms, points))


def remind(scene: Scene, who: str, qualities: list[str]) -> None:
    if qualities:
        text = "For the GM to apply: {who} has {qualities}"
        scene.tell(Noted(text, who, values={"qualities": ", ".join(qualities)}, tone="warning"))


def _roll(scene: Scene, strike: Strike, what: str, dice: int) -> int:
    if not dice:
        return 0
    # A house rule or a wound may have changed the number of dice while the prompt was open.
    typed = strike.typed.get(what, "")
    throw = scene.cup.throw(what, typed=typed if are_faces(typed, dice) else "")
    rolled = sum(throw.draw(6) for _ in range(dice))
    who, target = scene.get(strike.attacker).name, scene.get(strike.target).name
    using = strike.weapon.name
    scene.show(throw, Rolled(who=who, target=target, using=using, reading=f"{dice}D", total=rolled))
    return rolled


def _run_smoothly(scene: Scene, strike: Strike) -> None:
    needs, attacker = strike.weapon.quality("smooth running"), scene.get(strike.attacker)
    if strike.is_counter or not 0 < needs <= strike.tally.triggers or attacker.status != "active":
        return
    change_turn(scene, attacker.id, actions=full_actions(scene.board, attacker) + 1)
    remember(scene, attacker.id, further=strike.weapon.name, attacks_made=strike.attacks_made + 1)
    text = "Smooth Running: {who} may attack again with {weapon}"
    scene.tell(Noted(text, attacker.name, values={"weapon": strike.weapon.name}))
