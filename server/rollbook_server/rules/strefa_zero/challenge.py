"""An opposed test against someone else's combatant: its player picks the base, and rolls."""

import re
from contextlib import suppress

from msgspec import Struct

from rollbook_protocol.board import Combatant, Option, Prompt
from rollbook_protocol.events import Noted, Term
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain
from rollbook_server.rules import Scene, Words, pack, unpack
from rollbook_server.rules.strefa_zero.base import Piece, read_pieces, side, terms_of
from rollbook_server.rules.strefa_zero.d10 import Result
from rollbook_server.rules.strefa_zero.rolling import roll_side, tell_winner, throws
from rollbook_server.rules.strefa_zero.sheet import Trait, character

BARE_BASES = range(1, 16)
_ROLL = "roll"
_YIELD = Option("Give way", "yield")

Offers = dict[Option, tuple[Term, ...]]


class Pending(Struct, frozen=True):
    """The roll to beat, and the base that each answer gives, whatever becomes of the sheet."""

    result: Result
    bases: dict[str, tuple[Term, ...]]
    asks_skill: bool


def may_be_challenged(prompts: tuple[Prompt, ...], other: Combatant) -> bool:
    return other.status == "active" and all(prompt.combatant != other.id for prompt in prompts)


def check_challenge(scene: Scene, other: Combatant, *, secret: bool) -> None:
    if secret:
        raise Refusal("usage", f"A secret test cannot ask {other.name} to roll. Leave secret out.")
    if not may_be_challenged(scene.board.prompts, other):
        why = "has a test to answer first" if other.status == "active" else "is out of action"
        raise Refusal("bad_target", f"{other.name} {why}.")


def challenge(
    scene: Scene, challenger: str, result: Result, other: Combatant, proposed: tuple[Piece, ...]
) -> None:
    offers = _offers(character(other).attributes, ()) or {
        Option(str(base), str(base)): (Term("Base", base),) for base in BARE_BASES
    }
    # A proposal that the sheet lacks is dropped in silence: a refusal would read out the sheet.
    with suppress(Refusal):
        if terms := terms_of(other, proposed):
            hint = " + ".join(f"{term.label} {term.value}" for term in terms)
            offers = {Option("Roll as proposed", _ROLL, hint): terms} | offers
    _ask(scene, other, challenger, result, offers, asks_skill=False)


def answer(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    who, pending = scene.get(prompt.combatant), unpack(Pending, prompt.memo)
    if option == _YIELD.text:
        words.done()
        scene.tell(Noted("{who} gives way", who.name))
        return
    mod, more = words.mod(), read_pieces(words)
    words.done()
    settled, sheet = pending.bases[option], character(who)
    if sheet.skills and not (pending.asks_skill or option == _ROLL or more or mod):
        offers = _offers(sheet.skills, settled) | {Option("No skill", _ROLL): settled}
        _ask(scene, who, prompt.other, pending.result, offers, asks_skill=True)
        return
    own = side(scene.board, who, terms_of(who, more, settled), mod)
    result = roll_side(scene, throws(scene, 1)[0], own, prompt.other, words.comment)
    tell_winner(scene, (prompt.other, who.name), pending.result, result)


def drop_stale(scene: Scene) -> None:
    """A challenge ends when the challenger leaves the table."""
    present = {"", *(c.name for c in scene.board.combatants.values())}
    for prompt in scene.board.prompts:
        if prompt.other not in present:
            scene.withdraw(prompt)


def _offers(traits: tuple[Trait, ...], settled: tuple[Term, ...]) -> Offers:
    """An answer is one bare word, so "Broń palna" is offered as bron-palna."""
    offers: Offers = {}
    taken = {"", "rolled", _ROLL, _YIELD.text}
    for trait in traits:
        word = "-".join(re.findall("[a-z0-9]+", plain(trait.name)))
        while word in taken:
            word += "x"
        taken.add(word)
        option = Option(trait.name, word, str(trait.value))
        offers[option] = (*settled, Term(trait.name, trait.value))
    return offers


def _ask(
    scene: Scene, who: Combatant, other: str, result: Result, offers: Offers, *, asks_skill: bool
) -> None:
    text = "{who} is opposed. Which skill?" if asks_skill else "{who} is opposed. Which attribute?"
    bases = {option.text: terms for option, terms in offers.items()}
    scene.ask(who.id, text, (*offers, _YIELD), other, pack(Pending(result, bases, asks_skill)))
