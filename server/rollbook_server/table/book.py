"""The state, and the recent moves that a correction can reach. A pure fold, like the state."""

from collections.abc import Iterable

from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.board import Value
from rollbook_protocol.changes import Change
from rollbook_protocol.entries import Audience, Entry
from rollbook_protocol.events import (
    Corrected,
    KeptRoll,
    MoveRedone,
    Noted,
    Rolled,
    SeatRemoved,
    Told,
)
from rollbook_protocol.state import State, fold
from rollbook_server.table.difference import difference


class Move(Value, frozen=True):
    """A line that rolled or changed the board, as it stands after any corrections."""

    seq: int
    seat: str
    to: Audience
    text: str
    file: tuple[str, str]
    told: tuple[Told, ...]
    # Takes the board after the move back to the board before it.
    restore: tuple[Change, ...]
    witnessed: bool = False
    amendment: str = ""
    # Set by a correction: with the dice that it dropped, so that they are never rolled anew.
    rolls: tuple[KeptRoll, ...] | None = None

    @property
    def kept(self) -> tuple[KeptRoll, ...]:
        return rolls_of(self.told) if self.rolls is None else self.rolls


class Waiting(Value, frozen=True):
    """The command of a declared roll."""

    command: dict[str, str]
    to: Audience


class Book(Value, frozen=True):
    state: State = State()
    moves: tuple[Move, ...] = ()
    waiting: Waiting | None = None


def rolls_of(told: Iterable[Told]) -> tuple[KeptRoll, ...]:
    return tuple(KeptRoll(t.what, t.faces, t.counts) for t in told if isinstance(t, Rolled))


def enter(book: Book, entry: Entry) -> Book:
    """The book after an entry of the GM's copy."""
    state = fold(book.state, entry)
    first = entry.parts[0]
    if state.declared:
        waiting = Waiting(first.command, first.to) if first.command else book.waiting
        return Book(state, book.moves, waiting)
    command = first.command or (book.waiting.command if book.waiting and first.seat else None)
    if command is None:
        return Book(state, book.moves)
    events = entry.events
    kinds = set(map(type, events))
    if Corrected in kinds:
        undone = {e.seq for e in events if isinstance(e, Corrected) and e.how == "undo"}
        redone = {e.seq: e for e in events if isinstance(e, MoveRedone)}
        moves = [
            _as_redone(move, redone[move.seq]) if move.seq in redone else move
            for move in book.moves
            if move.seq in redone or move.seq not in undone
        ]
        return Book(state, tuple(moves))
    restore = difference(state.board, book.state.board)
    if SeatRemoved in kinds and restore:
        # Going back past this would hand combatants to a seat that is gone.
        return Book(state)
    if not restore and Rolled not in kinds:
        return Book(state, book.moves)
    move = Move(
        entry.seq,
        first.seat,
        first.to,
        command.get("text", ""),
        (command.get("file", ""), command.get("content", "")),
        tuple(e for e in events if isinstance(e, (Rolled, Noted))),
        restore,
        witnessed=first.command is None,
    )
    return Book(state, (*book.moves[1 - limits.CORRECTABLE_MOVES :], move))


def _as_redone(move: Move, new: MoveRedone) -> Move:
    move = replace(move, text=new.text, amendment=new.amendment, rolls=new.rolls)
    return replace(move, told=new.told, restore=new.restore)
