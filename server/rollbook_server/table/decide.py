"""From a line to the events that it causes. Pure: the audit runs it again."""

import re
from collections.abc import Callable

from msgspec import Struct

from rollbook_protocol import limits
from rollbook_protocol.actions import Usage
from rollbook_protocol.board import Board
from rollbook_protocol.entries import Part
from rollbook_protocol.events import Noted, Rolled
from rollbook_protocol.messages import Line
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import GM, Seat, State
from rollbook_server.rules import Words, rule_set
from rollbook_server.rules.throws import Draw
from rollbook_server.table import corrections, talk
from rollbook_server.table.audiences import board_parts, joined, told_parts
from rollbook_server.table.book import Book
from rollbook_server.table.moves import check_gm, find_verb, play, split_verb


class _TableVerb(Struct, frozen=True):
    usage: Usage
    run: Callable[[Book, Seat, Words, Draw], list[Part]]


def _verb(
    usage: str,
    help: str,
    run: Callable[[Book, Seat, Words, Draw], list[Part]],
    gm_only: bool = True,
) -> tuple[str, _TableVerb]:
    name = usage.split()[0][1:]
    return name, _TableVerb(Usage(name, usage, help, gm_only), run)


# These are about the log itself, so they are no moves: a correction passes over them.
TABLE_VERBS = dict(
    [
        _verb("/undo [SEQ]", "Take back the last action, or an older one.", corrections.undo),
        _verb(
            "/amend SEQ mod -1|target NAME", "Correct an action, with its dice.", corrections.amend
        ),
        _verb("/reveal SEQ", "Show a hidden roll to everyone.", talk.reveal),
        _verb("/dispute SEQ WHY", "Contest a roll.", talk.dispute, gm_only=False),
        _verb("/ruling SEQ TEXT", "Settle a dispute.", talk.ruling),
        _verb("/kick PLAYER", "Remove a seat.", talk.kick),
        _verb("/close", "End the table for good, and reveal its seed.", talk.close),
    ]
)


def table_words(name: str, rest: str) -> Words:
    # Logs show an entry as #12, and people type what they see.
    return Words(re.sub(r"^\s*#(?=[0-9])", " ", rest), TABLE_VERBS[name].usage.usage)


def decide(book: Book, seat: Seat, line: Line, draw: Draw) -> list[Part]:
    """The parts of the next entry. The first is the command's own, and holds all the dice."""
    _check_may_speak(book.state, seat, line)
    drawn: list[tuple[int, int]] = []

    def recorded(sides: int) -> int:
        drawn.append((sides, face := draw(sides)))
        return face

    try:
        parts = joined(_parts(book, seat, line, recorded))
        shown = [die for e in parts[0].events or () if isinstance(e, Rolled) for die in e.dice]
        if shown != drawn:
            raise RuntimeError("the rules drew dice that they did not show in order")
    except Exception as error:
        if not drawn:
            raise
        # Refusing now would be a free re-roll, so the dice are spent in the open.
        why = Noted("The roll is void: {why}", values={"why": str(error)}, tone="warning")
        void = Rolled("void", dice=tuple(drawn))
        return [Part(tuple(sorted({GM, seat.id})), events=(void, why))]
    return parts


def _parts(book: Book, seat: Seat, line: Line, draw: Draw) -> list[Part]:
    state = book.state
    name, rest = split_verb(line.text)
    if name is None:
        parts = talk.chat(seat, line.text)
    elif verb := TABLE_VERBS.get(name):
        if verb.usage.gm_only:
            check_gm(seat, name)
        parts = verb.run(book, seat, table_words(name, rest), draw)
    else:
        find_verb(rule_set(state.rules), name, (*TABLE_VERBS, "help"))
        file = (line.file, line.content)
        scene = play(state, state.board, seat, state.seq + 1, line.text, draw, file=file)
        parts = told_parts(state.board, scene) + board_parts(state.board, scene.board)
    return parts


def _check_may_speak(state: State, seat: Seat, line: Line) -> None:
    if seat.role == "spectator":
        raise Refusal("spectator", "You are watching. Ask the GM for the invite to take a seat.")
    if seat.removed:
        raise Refusal("seat_removed", "The GM has removed your seat.")
    if state.closed:
        raise Refusal("table_closed", "This table is closed. You can still read and export it.")
    if len(line.text) > limits.LINE_CHARS:
        raise Refusal("too_long", f"A line has at most {limits.LINE_CHARS:,} characters.")
    if (line.file or line.content) and split_verb(line.text)[0] not in ("add", "sheet"):
        raise Refusal("usage", "Only /add and /sheet take a file.")
    if line.turn and not _is_now(state.board, seat, line.turn):
        raise Refusal(
            "stale_turn", "That moment has passed: it was done already, or play moved on."
        )


def _is_now(board: Board, seat: Seat, turn: str) -> bool:
    id = turn.partition("/")[0]
    combatant = board.combatants.get(id)
    if combatant is None or (seat.role != "gm" and combatant.owner != seat.id):
        return False
    return turn == board.turn_of(id) or any(prompt.id == turn for prompt in board.prompts)
