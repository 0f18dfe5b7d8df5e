"""/test, alone or opposed, and /condition."""

import re
from typing import NamedTuple

from rollbook_protocol.board import Combatant
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.text import plain
from rollbook_server.rules import Scene, Verb, Words, controls, pick
from rollbook_server.rules.freeform.reading import figure_is_next, leftover
from rollbook_server.rules.strefa_zero.base import AGAINST, Piece, Side, read_pieces, side, terms_of
from rollbook_server.rules.strefa_zero.challenge import challenge, check_challenge
from rollbook_server.rules.strefa_zero.rolling import roll_side, tell_winner, throws
from rollbook_server.rules.strefa_zero.sheet import CONDITION, character

_NUMBER = re.compile("[-+0-9]")


class Plan(NamedTuple):
    """A /test line that was read and found good."""

    tester: Side
    # One that rolls on the same line.
    opponent: Side | None = None
    # One whose player is asked for the roll, and what the line proposes that it rolls.
    challenged: Combatant | None = None
    proposed: tuple[Piece, ...] = ()


def read_test(scene: Scene, words: Words) -> Plan:
    """Draws no die, so the odds read a line with it too."""
    secret, mod, target = words.flag("secret"), words.mod(), words.option("target")
    who = _tester(scene, words)
    if not (pieces := read_pieces(words)):
        raise words.refuse("This needs a base: a number, or an attribute and a skill.")
    tester = side(scene.board, who, terms_of(who, pieces), mod)
    if secret:
        scene.keep_secret()
    if not words and target is None:
        words.done()
        return Plan(tester)
    other = _opponent(scene, words, target)
    pieces = read_pieces(words)
    words.done()
    if other and who and other.id == who.id:
        raise Refusal("bad_target", f"{who.name} needs someone else to oppose.")
    if other is None and not pieces:
        raise words.refuse("This needs an opponent, or a number.")
    if other is None or (pieces and controls(scene.seat, other)):
        return Plan(tester, side(scene.board, other, terms_of(other, pieces)))
    check_challenge(scene, other, secret=bool(secret))
    return Plan(tester, None, other, tuple(pieces))


def _tester(scene: Scene, words: Words) -> Combatant | None:
    """A player with one character may leave its name out."""
    word, own = words.peek(), scene.own()
    if not words or word in AGAINST or figure_is_next(scene, words, _NUMBER):
        return None
    named = any(plain(c.name).replace(" ", "").startswith(word) for c in scene.seen())
    if scene.seat.role == "player" and len(own) == 1 and not named:
        return scene.involve(own[0])
    return scene.mine(words.next("a name"))


def _opponent(scene: Scene, words: Words, target: str | None) -> Combatant | None:
    """The one after "vs", unless an amendment gives another `target`. None is a bare number."""
    named = None
    if words:
        words.next("vs")
        if not figure_is_next(scene, words, _NUMBER):
            named = words.next("an opponent, or a number")
    name = named if target is None else target
    return None if name is None else scene.find(name)


def _test(scene: Scene, words: Words) -> None:
    plan = read_test(scene, words)
    tester, opponent = plan.tester, plan.opponent
    other = opponent.who if opponent else plan.challenged
    names = (tester.who.name if tester.who else "", other.name if other else "")
    dice = throws(scene, 2 if opponent else 1)
    result = roll_side(scene, dice[0], tester, names[1], words.comment)
    if opponent:
        tell_winner(scene, names, result, roll_side(scene, dice[1], opponent, names[0]))
    elif other:
        challenge(scene, names[0], result, other, plan.proposed)


def _condition(scene: Scene, words: Words) -> None:
    who = scene.mine(words.next("a name"))
    steps = character(who).condition
    if not steps:
        raise Refusal("no_track", f"The sheet of {who.name} has no steps of Condition.")
    if not words:
        raise words.refuse(f"This needs a step: {', '.join(step.name for step in steps)}.")
    step = pick(leftover(words), steps, lambda step: step.name, "step of Condition")
    words.done()
    if who.side != "party":
        # The step's name would give away a foe's exact state.
        scene.keep_secret()
    scene.set_track(who.id, CONDITION, len(steps) - steps.index(step))
    scene.tell(Noted("{who}: Condition is now {step}", who.name, values={"step": step.name}))


TEST_VERBS = (
    Verb(
        "test",
        "/test 8, or /test NAME ATTRIBUTE+SKILL [-2|mod N] [vs NAME [ATTRIBUTE+SKILL]] [secret]",
        "Roll a d10 at or under the base, alone or against someone.",
        _test,
    ),
    Verb(
        "condition",
        "/condition NAME STEP",
        "Move to a step of Condition. Its modifier applies to every test.",
        _condition,
        aliases=("kondycja",),
    ),
)
