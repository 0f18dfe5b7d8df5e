"""Getting a weapon back into use. In a fight it takes an action."""

from collections.abc import Callable

from rollbook_protocol.board import Combatant, Tag
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.conditions import (
    HALF_LOADED,
    JAMMED,
    UNREADY,
    fault_of,
    fault_tag,
    has,
    lost,
    untag,
)
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.degenesis.names import actor, join_weapon_names, read_names, weapon_of
from rollbook_server.rules.degenesis.turns import spend_action_in_a_fight
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.tags import put_tag
from rollbook_server.rules.words import Words


def to_reload(combatant: Combatant) -> list[Weapon]:
    return [weapon for weapon in sheet_of(combatant).arms if lost(combatant, weapon.ammo_track)]


def to_ready(combatant: Combatant) -> list[Weapon]:
    return [w for w in sheet_of(combatant).arms if fault_of(combatant, w) in (JAMMED, UNREADY)]


def reload(scene: Scene, words: Words) -> None:
    combatant, weapon = _tend(scene, words, to_reload, "reloading")
    half = fault_tag(HALF_LOADED, weapon)
    if weapon.quality("muzzle loader") and scene.board.fight and not has(combatant, half):
        put_tag(scene, combatant.id, Tag(half, lasts="fight"))
        text = "{who} starts to reload {weapon}: it takes one more action"
    else:
        untag(scene, combatant.id, half)
        scene.set_track(combatant.id, weapon.ammo_track, weapon.magazine)
        text = "{who} reloads {weapon}"
    scene.tell(Noted(text, combatant.name, values={"weapon": weapon.name}))


def ready(scene: Scene, words: Words) -> None:
    combatant, weapon = _tend(scene, words, to_ready, "clearing or recovering")
    untag(scene, combatant.id, fault_tag(JAMMED, weapon), fault_tag(UNREADY, weapon))
    scene.tell(Noted("{who} has {weapon} ready", combatant.name, values={"weapon": weapon.name}))


def _tend(
    scene: Scene, words: Words, in_need: Callable[[Combatant], list[Weapon]], need: str
) -> tuple[Combatant, Weapon]:
    join_weapon_names(scene, words)
    names = read_names(words, 2)
    has_name = len(names) == 2 or any(
        plain(c.name).startswith(plain(name)) for name in names for c in scene.seen()
    )
    combatant = actor(scene, words, names if has_name else [])
    weapons = in_need(combatant)
    if len(names) > has_name:
        named = weapon_of(combatant, names[-1])
        if named not in weapons:
            raise Refusal("bad_weapon", f"{named.name} needs no {need}.")
        weapons = [named]
    if not weapons:
        raise Refusal("bad_weapon", f"{combatant.name} has nothing that needs {need}.")
    spend_action_in_a_fight(scene, combatant)
    return combatant, weapons[0]
