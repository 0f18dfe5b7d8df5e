"""Combatants and weapons as a line names them."""

from rollbook_protocol.board import Combatant
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis.character import sheet_of
from rollbook_server.rules.degenesis.gear import Weapon
from rollbook_server.rules.scene import Scene, controls
from rollbook_server.rules.words import Words, pick


def read_names(words: Words, most: int) -> list[str]:
    """All that is left of the line once its keywords are taken."""
    names = [words.next("a name") for _ in range(len(words))]
    words.done()
    if len(names) > most:
        raise words.refuse(f'"{names[most]}" does not belong here.')
    return names


def actor(scene: Scene, words: Words, names: list[str]) -> Combatant:
    """The one named, or else the seat's one whose turn it is, or else its only one."""
    if names:
        return scene.mine(names[0])
    fight = scene.board.fight
    turns = fight.order if fight and fight.phase == "actions" else ()
    due = [
        scene.get(t.combatant) for t in turns if t.actions and fight and t.combatant in fight.acting
    ]
    own = scene.own()
    likely = [c for c in due if c in own] or [c for c in due if controls(scene.seat, c)]
    if not likely and len(own) != 1:
        raise words.refuse("This needs a combatant's name.")
    return scene.involve((likely or own)[0])


def read_actor(scene: Scene, words: Words) -> Combatant:
    return actor(scene, words, read_names(words, 1))


def read_pair(scene: Scene, words: Words) -> tuple[Combatant, Combatant]:
    """[ACTOR] TARGET. An amendment's `target NAME` takes the place of the second."""
    amended = words.option("target")
    names = read_names(words, 2)
    if not names and amended is None:
        raise words.refuse("This needs a target.")
    one = actor(scene, words, names[:-1])
    other = scene.find(names[-1] if amended is None else amended)
    if other.status == "dead":
        raise Refusal("bad_target", f"{other.name} is dead.")
    return one, other


def weapon_of(combatant: Combatant, name: str) -> Weapon:
    return pick(name, sheet_of(combatant).arms, lambda weapon: weapon.name, "weapon")


def join_weapon_names(scene: Scene, words: Words) -> None:
    """So that Hunting rifle needs no quotes."""
    sheets = (sheet_of(c) for c in scene.board.combatants.values() if controls(scene.seat, c))
    words.join_names(w.name for sheet in sheets for w in sheet.weapons + sheet.attacks)
