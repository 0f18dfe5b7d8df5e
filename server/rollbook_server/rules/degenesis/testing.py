"""Reads /test into a plan. No die is drawn here."""

from typing import NamedTuple

from rollbook_protocol.board import Combatant
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain
from rollbook_server.rules.degenesis.bonus import read_bonus
from rollbook_server.rules.degenesis.names import actor
from rollbook_server.rules.degenesis.questions import RESIST
from rollbook_server.rules.degenesis.rolling import Pool, Use, pool_for
from rollbook_server.rules.degenesis.sums import LARGEST_POOL, is_flat, read_sum, starts_a_sum
from rollbook_server.rules.degenesis.turns import require_action, require_awake
from rollbook_server.rules.scene import Scene, controls
from rollbook_server.rules.words import Words, whole_number


class Side(NamedTuple):
    """Who rolls, if anyone, and the pool as it was typed."""

    combatant: Combatant | None
    text: str


class Trial(NamedTuple):
    combatant: Combatant | None
    pool: Pool
    difficulty: int | None = None
    rival: Side | None = None
    takes_action: bool = False


def plan_test(scene: Scene, words: Words) -> Trial:
    """Take any keywords of your own first: this uses up the line."""
    takes_action, bonus = bool(words.flag("action")), read_bonus(words)
    ours, theirs = _halves(words)
    amended = words.option("vs")
    words.done()
    side = _side(scene, words, ours, mine=True)
    if side.combatant:
        require_awake(side.combatant)
    if takes_action:
        side = side._replace(combatant=side.combatant or actor(scene, words, []))
        assert side.combatant is not None
        require_action(scene, side.combatant)
    use: Use = "action" if takes_action else "test"
    pool = pool_for(side.combatant, read_sum(side.text, side.combatant), use, bonus)
    trial = Trial(side.combatant, pool, takes_action=takes_action)
    theirs = theirs if amended is None else [amended]
    if theirs is None:
        return trial
    if len(theirs) == 1 and theirs[0].isdecimal():
        return trial._replace(difficulty=_difficulty(theirs[0]))
    return trial._replace(rival=_rival(scene, words, theirs, side))


def _halves(words: Words) -> tuple[list[str], list[str] | None]:
    """The words before and after "vs"."""
    halves: list[list[str]] = [[]]
    while words:
        divides = words.peek() in ("vs", "vs.", "against") and len(halves) == 1
        word = words.next("a pool")
        if divides:
            halves.append([])
        else:
            halves[-1].append(word)
    if not all(halves):
        raise words.refuse('Something must follow "vs".' if halves[0] else "This needs a pool.")
    return halves[0], halves[1] if len(halves) > 1 else None


def _side(scene: Scene, words: Words, typed: list[str], mine: bool) -> Side:
    text = " ".join(typed)
    name, *rest = typed
    is_whole_name = any(plain(name) == plain(combatant.name) for combatant in scene.seen())
    if (is_whole_name and not is_flat(text)) or not starts_a_sum(text):
        if not rest:
            raise words.refuse(f"This needs a pool after {name}.")
        return Side(scene.mine(name) if mine else scene.find(name), " ".join(rest))
    nobody = is_flat(text) or not mine or not scene.own()
    return Side(None if nobody else actor(scene, words, []), text)


def _difficulty(text: str) -> int:
    difficulty = whole_number(text, '"vs"')
    if not 1 <= difficulty <= LARGEST_POOL:
        raise Refusal("bad_number", f"A difficulty is from 1 to {LARGEST_POOL}.")
    return difficulty


def _rival(scene: Scene, words: Words, typed: list[str], ours: Side) -> Side:
    rival = _side(scene, words, typed, mine=False)
    if rival.combatant:
        require_awake(rival.combatant)
        if rival.combatant == ours.combatant:
            raise Refusal("bad_target", "An opposed roll needs someone else.")
        if ours.combatant is None and not controls(scene.seat, rival.combatant):
            raise words.refuse(f"Name the combatant who takes on {rival.combatant.name}.")
        unanswered = ((p.combatant, p.other) for p in scene.board.prompts if p.text == RESIST)
        if ours.combatant and (rival.combatant.id, ours.combatant.name) in unanswered:
            raise Refusal("prompt_open", f"{rival.combatant.name} has yet to answer the last one.")
    read_sum(rival.text, rival.combatant)
    return rival
