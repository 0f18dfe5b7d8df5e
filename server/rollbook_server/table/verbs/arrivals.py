"""How combatants come to the table: from examples, sheet files and saved encounters."""

from itertools import count

from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant, Encounter
from rollbook_protocol.changes import EncounterSet, apply
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import clean_name, plain
from rollbook_server.rules import RuleSet, Scene, Words, pick
from rollbook_server.table.characters import read_character
from rollbook_server.table.view import UNSEEN


def add(rules: RuleSet, scene: Scene, words: Words) -> None:
    # A file needs no name on the line, so there the first word may be a keyword.
    what = "" if any(scene.file) else words.next("an example's name or a sheet file")
    name, player, side = words.option("as"), words.option("for"), words.option("side")
    hidden = bool(words.flag("hidden"))
    copies = [int(found[1]) for found in words.matching(r"[x×*]([0-9]{1,9})")] or [1]
    if any(scene.file) and words:
        what = words.next("the file's name")
    owner = "" if scene.seat.role == "gm" else scene.seat.id
    _check_may_edit(scene)
    if owner and (hidden or side or (player and owner_named(scene, player) != owner)):
        raise Refusal("gm_only", "Only the GM adds a combatant hidden, to a side or for another.")
    if player:
        owner = owner_named(scene, player)
    if len(copies) > 1 or copies[0] < 1:
        raise words.refuse("Give one number of copies, such as x3.")
    combatant, warnings = read_character(rules, scene.file, what, words)
    combatant = replace(
        combatant,
        name=clean_name(name or combatant.name),
        owner=owner,
        side=side_named(side) if side else "party" if owner else "foes",
        hidden=hidden,
    )
    _check_room(scene, copies[0])
    _bring_in(scene, [combatant] * copies[0], numbered=copies[0] > 1)
    _warn(scene, combatant, warnings)


def replace_sheet(rules: RuleSet, scene: Scene, words: Words) -> None:
    old = scene.mine(words.next("a combatant"))
    _check_may_edit(scene)
    what = words.next("a sheet file") if words or not scene.file[1] else ""
    new, warnings = read_character(rules, scene.file, what, words)
    lost = {track.name: track.max - track.left for track in old.tracks}
    tracks = tuple(
        replace(t, left=max(0, t.max - lost[t.name])) if t.name in lost else t for t in new.tracks
    )
    scene.keep_secret()
    scene.change(old.id, sheet=new.sheet, tracks=tracks)
    scene.announced.append(Noted("{who} has a new sheet", old.name, tone="override"))
    _warn(scene, old, warnings)


def encounter(scene: Scene, words: Words) -> None:
    how = pick(words.next("save, load or delete"), ("save", "load", "delete"), str, "choice")
    name = clean_name(words.next("the encounter's name"))
    hidden = how == "load" and bool(words.flag("hidden"))
    words.done()
    scene.keep_secret()
    if how == "save":
        _save(scene, name)
        return
    saved = pick(name, scene.board.encounters, lambda e: e.name, "saved encounter")
    if how == "load":
        _check_room(scene, len(saved.combatants))
        _bring_in(scene, [replace(c, hidden=c.hidden or hidden) for c in saved.combatants])
    else:
        scene.board = apply(scene.board, EncounterSet(Encounter(saved.name, ())))
        scene.tell(Noted("Encounter {name} is deleted", values={"name": saved.name}))


def owner_named(scene: Scene, name: str) -> str:
    """A player's seat, or "" for the GM."""
    if plain(name) == "gm":
        return ""
    seat = pick(
        name, (s for s in scene.seats.values() if not s.removed), lambda s: s.name, "player"
    )
    return "" if seat.role == "gm" else seat.id


def side_named(name: str) -> str:
    return pick(name, ("party", "foes"), str, "side")


def make_way(scene: Scene, name: str) -> None:
    """A hidden combatant gives up its name, as a refusal or a gap in numbers would betray it."""
    if name == UNSEEN:
        raise Refusal("bad_name", f'"{UNSEEN}" stands for someone unseen. Choose another name.')
    holders = {plain(c.name): c for c in scene.board.combatants.values()}
    if holder := holders.get(plain(name)):
        call_by(scene, holder, _first_free(name, set(holders), numbered=False))


def call_by(scene: Scene, combatant: Combatant, name: str) -> None:
    """Rename it, in the open prompts too."""
    scene.change(combatant.id, name=name)
    prompts = [
        replace(p, other=name) if p.other == combatant.name else p for p in scene.board.prompts
    ]
    scene.board = replace(scene.board, prompts=tuple(prompts))


def _first_free(name: str, taken: set[str], numbered: bool) -> str:
    if not numbered and not {plain(name), plain(f"{name} 1")} & taken:
        return name
    stem, _, last = name.rpartition(" ")
    if not (stem and last.isdigit()):
        stem = name
    numbers = count(2 if plain(stem) in taken else 1)
    return next(f"{stem} {n}" for n in numbers if plain(f"{stem} {n}") not in taken)


def _bring_in(scene: Scene, arrivals: list[Combatant], numbered: bool = False) -> None:
    # The line may hold a foe's figures, or its whole sheet.
    scene.keep_secret()
    # Hidden ones last, so that they leave no gap in the ids either.
    for index, combatant in enumerate(sorted(arrivals, key=lambda c: c.hidden)):
        rivals = [c for c in scene.seen() if combatant.hidden or not c.hidden or c.owner]
        name = _first_free(combatant.name, {plain(c.name) for c in rivals}, numbered)
        make_way(scene, name)
        scene.put(replace(combatant, id=f"c{scene.seq}-{index:02}", name=name))
        scene.announced.append(Noted("{who} joins the table", name))


def _save(scene: Scene, name: str) -> None:
    foes = tuple(replace(c, memo="") for c in scene.own() if c.side == "foes")
    if not foes:
        raise Refusal("no_combatants", "An encounter is the foes now at the table. /add some.")
    name = next((e.name for e in scene.board.encounters if plain(e.name) == plain(name)), name)
    scene.board = apply(scene.board, EncounterSet(Encounter(name, foes)))
    if len(scene.board.encounters) > limits.ENCOUNTERS:
        raise Refusal("limit", f"A table keeps at most {limits.ENCOUNTERS} encounters.")
    scene.tell(Noted("Encounter {name} is saved", values={"name": name}))


def _check_may_edit(scene: Scene) -> None:
    if scene.seat.role != "gm" and scene.house("players-add") == "no":
        raise Refusal("gm_only", "At this table only the GM adds and edits characters.")


def _check_room(scene: Scene, more: int) -> None:
    if len(scene.board.combatants) + more > limits.COMBATANTS:
        raise Refusal("limit", f"A table holds at most {limits.COMBATANTS} combatants.")


def _warn(scene: Scene, combatant: Combatant, warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        scene.tell(Noted("{who}: {text}", combatant.name, values={"text": warning}, tone="warning"))
