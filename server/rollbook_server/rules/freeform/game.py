"""The freeform game: the tracker, and named rolls in any notation."""

from typing import Any

from rollbook_protocol.actions import Action
from rollbook_protocol.board import Board, Option
from rollbook_protocol.state import Seat
from rollbook_protocol.text import quoted
from rollbook_server import notation
from rollbook_server.rules import (
    Scene,
    Sheet,
    Verb,
    Words,
    after_action,
    modifiers,
    pack,
    pick,
    unpack,
)
from rollbook_server.rules.freeform.actions import SECRET, choice, offer, played_by
from rollbook_server.rules.freeform.examples import EXAMPLES
from rollbook_server.rules.freeform.order import count_move
from rollbook_server.rules.freeform.polish import FREEFORM_POLISH
from rollbook_server.rules.freeform.reading import (
    dice_are_next,
    dice_with,
    leftover,
    roll,
)
from rollbook_server.rules.freeform.sheet import (
    ALIASES,
    Roll,
    Stats,
    blank_stats,
    read_rolls,
    read_stats,
)
from rollbook_server.rules.freeform.tracker import Tracker
from rollbook_server.sheets import Fields


class Character(Stats, frozen=True, kw_only=True):
    rolls: tuple[Roll, ...]


def _test(scene: Scene, words: Words) -> None:
    who = usual = None
    if not dice_are_next(scene, words):
        who = scene.mine(words.next("a name or dice"))
    if who and not dice_are_next(scene, words):
        rolls = unpack(Character, who.sheet).rolls
        what = f"roll on the sheet of {who.name}"
        usual = pick(words.next("dice, or the name of a roll"), rolls, lambda r: r.name, what)
    if words.flag("secret"):
        scene.keep_secret()
    terms = modifiers(who) if who else []
    mod = words.mod() + sum(term.value for term in terms)
    dice = dice_with(usual.dice if usual else leftover(words), mod, words.comment)
    words.done()
    if not dice.dice:
        raise words.refuse("A test needs dice, such as 1d20+3.")
    name, using = who.name if who else "", usual.name if usual else ""
    roll(scene, "test", dice, who=name, using=using, terms=terms)
    if who:
        after_action(scene, who.id)
        count_move(scene, who.id)


class Freeform(Tracker):
    name = "freeform"
    title = "Any game"
    verbs = (
        Verb(
            "test",
            "/test NAME ROLL|DICE [mod N] [secret]",
            "Roll for a combatant, with its named modifiers.",
            _test,
        ),
        *Tracker.verbs,
    )
    examples = EXAMPLES
    blank_sheet = blank_stats() | {"rolls": [{"name": "", "dice": ""}]}
    sheet_hints = {
        **Tracker.sheet_hints,
        "rolls": "Checks and attack rolls, such as 1d20+5.",
    }
    words = {"pl": FREEFORM_POLISH}

    def read_sheet(self, data: dict[str, Any]) -> Sheet:
        fields = Fields(data, ALIASES)
        sheet = Character(**read_stats(fields), rolls=read_rolls(fields, "rolls"))
        for usual in sheet.rolls:
            if not notation.parse(usual.dice).dice:
                raise fields.refuse(f"rolls.{usual.name}", 'must hold dice, such as "1d20+3"')
        fields.done()
        return Sheet(sheet.name, pack(sheet), sheet.fresh_tracks())

    def actions(self, board: Board, seat: Seat) -> list[Action]:
        tests = []
        for c in played_by(board, seat):
            if c.status != "dead" and (rolls := unpack(Character, c.sheet).rolls):
                which = choice("Roll", (Option(r.name, quoted(r.name), r.dice) for r in rolls))
                line = f"/test {quoted(c.name)}"
                tests.append(offer(board, seat, c, "Test", line, which, SECRET))
        return tests + super().actions(board, seat)
