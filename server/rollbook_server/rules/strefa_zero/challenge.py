"""An opposed test against someone else's combatant: its player picks the base, and rolls."""

from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from rollbook_protocol.board import Combatant, Option, Prompt
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import quoted
from rollbook_server.rules import Scene, Words, pack, unpack
from rollbook_server.rules.strefa_zero.base import Side, read_pieces, side
from rollbook_server.rules.strefa_zero.d10 import Result
from rollbook_server.rules.strefa_zero.rolling import roll_side, tell_winner, throws
from rollbook_server.rules.strefa_zero.sheet import Trait, character

BARE_BASES = tuple(Option(str(base), str(base)) for base in range(1, 16))
_ROLL = "roll"
_YIELD = Option("Give way", "yield")


class Pending(Struct, frozen=True):
    """The roll to beat, and as much of the answering base as is settled."""

    result: Result
    pieces: tuple[str | int, ...] = ()
    asks_skill: bool = False


def trait_options(traits: tuple[Trait, ...]) -> tuple[Option, ...]:
    return tuple(Option(trait.name, quoted(trait.name), str(trait.value)) for trait in traits)


def may_be_challenged(prompts: tuple[Prompt, ...], other: Combatant) -> bool:
    return other.status == "active" and all(prompt.combatant != other.id for prompt in prompts)


def check_challenge(scene: Scene, other: Combatant, *, secret: bool) -> None:
    if secret:
        raise Refusal("usage", f"A secret test cannot ask {other.name} to roll. Leave secret out.")
    if not may_be_challenged(scene.board.prompts, other):
        why = "has a test to answer first" if other.status == "active" else "is out of action"
        raise Refusal("bad_target", f"{other.name} {why}.")


def challenge(
    scene: Scene, tester: Side, result: Result, other: Combatant, proposed: list[str | int]
) -> None:
    options = trait_options(character(other).attributes) or BARE_BASES
    pending = Pending(result)
    # A proposal that the sheet lacks is dropped in silence: a refusal would read out the sheet.
    with suppress(Refusal):
        if proposed:
            terms = side(scene.board, other, proposed).terms
            hint = " + ".join(f"{term.label} {term.value}" for term in terms)
            options = (Option("Roll as proposed", _ROLL, hint), *options)
            pending = Pending(result, tuple(proposed))
    text = "{who} is opposed. With what attribute?"
    challenger = tester.who.id if tester.who else ""
    scene.ask(other.id, text, (*options, _YIELD), challenger, pack(pending))


def answer(scene: Scene, prompt: Prompt, option: str, words: Words) -> None:
    who, pending = scene.get(prompt.combatant), unpack(Pending, prompt.memo)
    challenger = scene.get(prompt.other).name if prompt.other else ""
    if option == _YIELD.text:
        words.done()
        scene.tell(Noted("{who} gives way", who.name))
        return
    mod = words.mod()
    more = read_pieces(words)
    words.done()
    settled = pending.pieces if option == _ROLL or pending.asks_skill else ()
    picked = [] if option == _ROLL else read_pieces(Words(option))
    pieces, skills = [*settled, *picked, *more], character(who).skills
    if skills and not (settled or more):
        options = (*trait_options(skills), Option("No skill", _ROLL), _YIELD)
        memo = pack(
            replace(pending, pieces=(*pieces, mod) if mod else tuple(pieces), asks_skill=True)
        )
        scene.ask(who.id, "{who} is opposed. With what skill?", options, prompt.other, memo)
        return
    own = side(scene.board, who, pieces, mod)
    result = roll_side(scene, throws(scene, 1)[0], own, challenger, words.comment)
    tell_winner(scene, (challenger, who.name), pending.result, result)


def drop_stale(scene: Scene) -> None:
    """A challenge ends when either side leaves the table."""
    present = scene.board.combatants
    for prompt in scene.board.prompts:
        if prompt.combatant not in present or (prompt.other and prompt.other not in present):
            scene.withdraw(prompt)
