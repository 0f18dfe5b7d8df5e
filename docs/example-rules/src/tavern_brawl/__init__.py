"""Tavern Brawl: on your turn, punch with 2d6 + Might. On 7 or more the target must choose."""

from typing import Any

from rollbook_protocol.actions import Action, Choice, HouseRule
from rollbook_protocol.board import Board, Option, Prompt, Tag
from rollbook_protocol.events import Noted, Rolled, Term
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat
from rollbook_protocol.text import quoted
from rollbook_server.rules import (
    Scene,
    Sheet,
    Verb,
    Words,
    after_action,
    controls,
    modifiers,
    pack,
    put_tag,
    unpack,
)
from rollbook_server.rules.freeform import (
    Stats,
    Tracker,
    blank_stats,
    end_turn,
    on_turn,
    read_stats,
    whose_turn,
)
from rollbook_server.sheets import Fields

CHOICES = (Option("Take it", "take", "2 damage"), Option("Stagger", "stagger", "1 damage, then −2"))


class Brawler(Stats, frozen=True, kw_only=True):
    might: int


def punch(scene: Scene, words: Words) -> None:
    # First read and check the whole line.
    who = on_turn(scene, words)
    named = words.next("a target")
    target = scene.find(words.option("target") or named)
    terms = [Term("Might", unpack(Brawler, who.sheet).might), *modifiers(who)]
    if mod := words.mod():
        terms.append(Term("Modifier", mod))
    words.done()
    if target == who or target.status != "active":
        raise Refusal("bad_target", "Pick on someone else who is still standing.")

    # Then roll. Nothing may be refused from here on.
    throw = scene.cup.throw("punch", last=True)
    bonus = sum(term.value for term in terms)
    total = throw.draw(6) + throw.draw(6) + bonus
    hit = total >= int(scene.house("to-hit"))
    rolled = Rolled(
        who=who.name,
        target=target.name,
        reading=f"2d6{bonus:+}",
        terms=tuple(terms),
        total=total,
        outcome="hit" if hit else "miss",
    )
    scene.show(throw, rolled)
    after_action(scene, who.id)
    end_turn(scene, who.id)
    if hit:
        scene.ask(target.id, "{target} hits {who}. What now?", CHOICES, other=who.name)


class TavernBrawl(Tracker):
    name = "tavern-brawl"
    title = "Tavern Brawl"
    verbs = (Verb("punch", "/punch NAME TARGET [mod N]", "Throw a punch.", punch), *Tracker.verbs)
    house_rules = (HouseRule("to-hit", "What a punch needs.", ("7", "9")), *Tracker.house_rules)
    examples = {
        "sailor": 'name = "Sailor"\nhp = 6\nmight = 1',
        "smith": 'name = "Smith"\nhp = 4\nmight = 2',
    }
    blank_sheet = blank_stats("1d6") | {"hp": 6, "might": 0}

    def read_sheet(self, data: dict[str, Any]) -> Sheet:
        fields = Fields(data)
        sheet = Brawler(**read_stats(fields, "1d6"), might=fields.number("might", 0, high=3))
        fields.done()
        if not sheet.hp:
            raise fields.refuse("hp", "must be 1 or more")
        return Sheet(sheet.name, pack(sheet), sheet.fresh_tracks())

    def answer(self, scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
        words.done()
        who, damage = scene.get(prompt.combatant), 2 if option == "take" else 1
        scene.set_track(who.id, "hp", who.tracks[0].left - damage)
        scene.tell(Noted("{who} takes {n} damage", who.name, values={"n": damage}, tone="harm"))
        if option == "stagger":
            put_tag(scene, who.id, Tag("staggering", -2, lasts="action"))

    def actions(self, board: Board, seat: Seat) -> list[Action]:
        usual, who = super().actions(board, seat), whose_turn(board)
        standing = [c for c in board.combatants.values() if c.status == "active" and c != who]
        if not (who and controls(seat, who) and standing):
            return usual
        targets = (Choice("Target", tuple(Option(c.name, quoted(c.name)) for c in standing)),)
        line, turn = f"/punch {quoted(who.name)}", board.turn_of(who.id)
        return [Action("Punch", line, "turn", who.id, choices=targets, turn=turn), *usual]
