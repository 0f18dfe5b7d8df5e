"""Movement, cover and surprise."""

from rollbook_protocol import limits
from rollbook_protocol.board import Tag
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_server.rules.degenesis import combat
from rollbook_server.rules.degenesis.character import sheet_of, total
from rollbook_server.rules.degenesis.conditions import MOVING, PRONE, SURPRISED, untag
from rollbook_server.rules.degenesis.memos import memo_of, remember
from rollbook_server.rules.degenesis.names import read_actor, read_names
from rollbook_server.rules.degenesis.turns import require_awake, require_turn
from rollbook_server.rules.scene import Scene
from rollbook_server.rules.tags import put_tag
from rollbook_server.rules.words import Words

COVERS = {"partial": "cover", "full": "full cover", "none": ""}
COVER_TAKEN = {
    "partial": "{who} is in partial cover",
    "full": "{who} is in full cover",
    "none": "{who} is out of cover",
}


def move(scene: Scene, words: Words) -> None:
    """Part of the next action, which it costs 2D. Whoever moves is up and out of cover."""
    combatant = read_actor(scene, words)
    require_turn(scene, combatant)
    if memo_of(combatant).moved:
        raise Refusal("already_moved", f"{combatant.name} has moved. Act, or /pass.")
    remember(scene, combatant.id, moved=True)
    untag(scene, combatant.id, PRONE, *combat.COVER_DEFENCE)
    put_tag(scene, combatant.id, MOVING)
    reach = sheet_of(combatant).pool("athletics")
    if total(reach):
        text = "{who} moves up to {metres} m: −2D on this action, +1 defence this round"
        scene.tell(Noted(text, combatant.name, "", {"metres": total(reach)}, tuple(reach)))
    else:
        scene.tell(Noted("{who} moves: −2D on this action, +1 defence this round", combatant.name))


def cover(scene: Scene, words: Words) -> None:
    kind = words.flag(*COVERS) or "partial"
    combatant = read_actor(scene, words)
    if scene.seat.role != "gm":
        require_awake(combatant)
    untag(scene, combatant.id, *combat.COVER_DEFENCE)
    if COVERS[kind]:
        put_tag(scene, combatant.id, Tag(COVERS[kind], lasts="fight"))
    scene.tell(Noted(COVER_TAKEN[kind], combatant.name))


def surprise(scene: Scene, words: Words) -> None:
    side = words.flag("party", "foes")
    caught = [scene.find(name) for name in read_names(words, limits.COMBATANTS)]
    caught += [scene.involve(c) for c in scene.seen() if c.side == side and c not in caught]
    if not caught:
        raise words.refuse("This needs someone to surprise.")
    for combatant in caught:
        put_tag(scene, combatant.id, SURPRISED)
        scene.tell(Noted("{who} is surprised, and cannot spend Ego this round", combatant.name))
