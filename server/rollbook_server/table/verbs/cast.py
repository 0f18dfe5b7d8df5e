"""The GM's hand on the combatants that are at the table."""

from msgspec.structs import replace

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import clean_name, plain
from rollbook_server.rules import Scene, Words, pick, whole_number
from rollbook_server.table.verbs.arrivals import call_by, make_way, owner_named, side_named
from rollbook_server.table.view import shows_tracks


def remove(scene: Scene, words: Words) -> None:
    combatant = _named(scene, words)
    for prompt in scene.board.prompts:
        if prompt.combatant == combatant.id:
            scene.withdraw(prompt)
    others = {id: c for id, c in scene.board.combatants.items() if id != combatant.id}
    scene.board = replace(scene.board, combatants=others)
    scene.tell(Noted("{who} leaves the table", combatant.name))


def rename(scene: Scene, words: Words) -> None:
    combatant = scene.mine(words.next("a combatant"))
    name = clean_name(words.next("the new name"))
    words.done()
    if any(plain(c.name) == plain(name) and c.id != combatant.id for c in scene.seen()):
        raise Refusal("name_taken", f"There is a combatant called {name} already.")
    if plain(name) != plain(combatant.name):
        make_way(scene, name)
    call_by(scene, combatant, name)
    scene.tell(Noted("{old} is now called {who}", name, values={"old": combatant.name}))


def give(scene: Scene, words: Words) -> None:
    combatant = scene.find(words.next("a combatant"))
    words.flag("to")
    owner = owner_named(scene, words.next("a player"))
    words.done()
    scene.change(combatant.id, owner=owner, side="party" if owner else combatant.side)
    player = scene.seats[owner or scene.seat.id].name
    scene.tell(Noted("{player} now plays {who}", combatant.name, values={"player": player}))


def side(scene: Scene, words: Words) -> None:
    combatant = scene.find(words.next("a combatant"))
    chosen = side_named(words.next("a side"))
    words.done()
    scene.change(combatant.id, side=chosen)
    text = "{who} sides with the party" if chosen == "party" else "{who} sides with the foes"
    scene.tell(Noted(text, combatant.name))


def hide(scene: Scene, words: Words) -> None:
    combatant = scene.change(_named(scene, words).id, hidden=True)
    scene.keep_secret()
    scene.tell(Noted("{who} is hidden", combatant.name))


def show(scene: Scene, words: Words) -> None:
    combatant = scene.change(_named(scene, words).id, hidden=False)
    scene.announced.append(Noted("{who} appears", combatant.name))


def set_track(scene: Scene, words: Words) -> None:
    combatant = scene.find(words.next("a combatant"))
    track = pick(words.next("a track"), combatant.tracks, lambda t: t.name, "track")
    typed = words.next("the points left")
    left = whole_number(typed, "/set")
    words.done()
    if typed.startswith("+") or left < 0:
        message = f"/set takes the points left, not a change. {combatant.name}'s {track.name} is"
        raise Refusal("out_of_range", f"{message} {track.left}, and goes from 0 to {track.max}.")
    if left > track.max:
        message = f"{combatant.name}'s {track.name} goes from 0 to {track.max}, not {left}."
        raise Refusal("out_of_range", message)
    if not shows_tracks(scene.board, combatant):
        scene.keep_secret()
    scene.set_track(combatant.id, track.name, left)
    scene.announced.append(
        Noted("The GM overrides a value of {who}", combatant.name, tone="override")
    )


def _named(scene: Scene, words: Words) -> Combatant:
    combatant = scene.find(words.next("a combatant"))
    words.done()
    return combatant
