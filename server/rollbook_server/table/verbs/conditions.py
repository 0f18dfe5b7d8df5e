"""Putting conditions and named modifiers on a combatant."""

from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant, Tag
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import clean_name
from rollbook_server.rules import Scene, Words, pick, put_tag, whole_number


def tag(scene: Scene, words: Words) -> None:
    combatant = scene.mine(words.next("a combatant"))
    _put(scene, words, combatant, Tag(clean_name(words.next("a condition"))))


def mod(scene: Scene, words: Words) -> None:
    combatant = scene.mine(words.next("a combatant"))
    label = clean_name(words.next("a name for the modifier"))
    _put(scene, words, combatant, Tag(label, whole_number(words.next("a number"), "A modifier")))


def toggle(scene: Scene, words: Words) -> None:
    combatant, found = _existing(scene, words)
    tags = tuple(replace(t, off=not t.off) if t == found else t for t in combatant.tags)
    scene.change(combatant.id, tags=tags)
    text = "{who}: {tag} is switched on" if found.off else "{who}: {tag} is switched off"
    scene.tell(Noted(text, combatant.name, values={"tag": found.name}))


def untag(scene: Scene, words: Words) -> None:
    combatant, found = _existing(scene, words)
    scene.change(combatant.id, tags=tuple(t for t in combatant.tags if t != found))
    scene.tell(Noted("{who}: {tag} ends", combatant.name, values={"tag": found.name}))


def _put(scene: Scene, words: Words, combatant: Combatant, new: Tag) -> None:
    new = _lasting(new, words)
    words.done()
    put_tag(scene, combatant.id, new)
    if len(scene.get(combatant.id).tags) > limits.TAGS:
        raise Refusal("limit", f"A combatant has at most {limits.TAGS} conditions and modifiers.")
    label = f"{new.name} {new.value:+}" if new.value else new.name
    scene.tell(Noted("{who} gets {tag}", combatant.name, values={"tag": label}))


def _lasting(new: Tag, words: Words) -> Tag:
    words.flag("for")
    # "3 rounds", "rounds 3" and a bare "3" all say the same.
    counts = words.matching(r"[0-9]{1,9}")
    span = words.flag("action", "round", "rounds", "fight")
    if counts or span == "round":
        rounds = whole_number(counts[-1][0], '"rounds"') if counts else 1
        if rounds < 1 or len(counts) > 1 or span in ("action", "fight"):
            raise words.refuse("Give one number of rounds, 1 or more.")
        return replace(new, lasts="rounds", rounds=rounds)
    if span == "rounds":
        raise words.refuse("Say how many rounds.")
    return replace(new, lasts=span)


def _existing(scene: Scene, words: Words) -> tuple[Combatant, Tag]:
    combatant = scene.mine(words.next("a combatant"))
    found = pick(words.next("its name"), combatant.tags, lambda t: t.name, "condition or modifier")
    words.done()
    return combatant, found
