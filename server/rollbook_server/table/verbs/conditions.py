"""Putting conditions and named modifiers on a combatant."""

from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.board import Combatant, Tag
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import clean_name
from rollbook_server.rules import RuleSet, Scene, Words, pick, put_tag, whole_number


def tag(rules: RuleSet, scene: Scene, words: Words) -> None:
    combatant = scene.mine(words.next("a combatant"))
    label = words.next("a condition")
    _put(rules, scene, words, combatant, Tag(clean_name(label + _bonuses(rules, words))))


def mod(rules: RuleSet, scene: Scene, words: Words) -> None:
    combatant = scene.mine(words.next("a combatant"))
    bonuses = _bonuses(rules, words)
    # With its sign, the number may stand before the name too.
    signed = [found[0] for found in words.matching(r"[+-][0-9]+d?")]
    label = clean_name(words.next("a name for the modifier") + bonuses)
    numbers = signed or ([] if bonuses else [words.next("a number")])
    if len(numbers) > 1:
        raise words.refuse("A modifier has one number.")
    value = sum(whole_number(number, "A modifier") for number in numbers)
    _put(rules, scene, words, combatant, Tag(label, value))


def toggle(rules: RuleSet, scene: Scene, words: Words) -> None:
    combatant, found = _existing(rules, scene, words)
    tags = tuple(replace(t, off=not t.off) if t == found else t for t in combatant.tags)
    scene.change(combatant.id, tags=tags)
    text = "{who}: {tag} is switched on" if found.off else "{who}: {tag} is switched off"
    scene.tell(Noted(text, combatant.name, values={"tag": found.name}))


def untag(rules: RuleSet, scene: Scene, words: Words) -> None:
    combatant, found = _existing(rules, scene, words)
    scene.change(combatant.id, tags=tuple(t for t in combatant.tags if t != found))
    scene.tell(Noted("{who}: {tag} ends", combatant.name, values={"tag": found.name}))


def _bonuses(rules: RuleSet, words: Words) -> str:
    return "".join(f" {found[0].upper()}" for found in words.matching(rules.bonus_pattern))


def _check_may_meddle(rules: RuleSet, scene: Scene, tag: Tag) -> None:
    if scene.seat.role != "gm" and rules.imposes(tag.name):
        raise Refusal("gm_only", f'"{tag.name}" comes from the rules. Only the GM may change it.')


def _put(rules: RuleSet, scene: Scene, words: Words, combatant: Combatant, new: Tag) -> None:
    _check_may_meddle(rules, scene, new)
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


def _existing(rules: RuleSet, scene: Scene, words: Words) -> tuple[Combatant, Tag]:
    combatant = scene.mine(words.next("a combatant"))
    found = pick(words.next("its name"), combatant.tags, lambda t: t.name, "condition or modifier")
    words.done()
    _check_may_meddle(rules, scene, found)
    return combatant, found
