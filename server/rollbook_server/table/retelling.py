"""Goes back to a move, and plays it and every later one again with the dice that they had."""

from msgspec import Struct
from msgspec.structs import replace

from rollbook_protocol.board import Board
from rollbook_protocol.changes import PromptsSet
from rollbook_protocol.entries import Audience, Part
from rollbook_protocol.events import KeptRoll, Noted, Rolled, Told
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import State
from rollbook_server.rules import rule_set
from rollbook_server.rules.throws import Draw, rehearsal
from rollbook_server.table.audiences import told_parts
from rollbook_server.table.book import Book, Move, rolls_of
from rollbook_server.table.difference import apply_all, difference
from rollbook_server.table.moves import find_verb, play, split_verb


class Retold(Struct, frozen=True):
    old: Move
    new: Move
    parts: list[Part]
    board: Board

    @property
    def drew(self) -> bool:
        return any(isinstance(told, Rolled) and told.dice for told in self.new.told)

    @property
    def differs(self) -> bool:
        return self.drew or _results(self.old.told) != _results(self.new.told)


class Retelling(Struct):
    board: Board
    # Who reads the correction, and with it any new dice.
    to: Audience = "all"
    # What now stands in the corrected move's place.
    instead: Retold | None = None
    later: list[Retold] = []
    # Later moves that can no longer be made, and why.
    dropped: list[tuple[Move, str]] = []


def retell(book: Book, move: Move, instead: Move | None, draw: Draw, typed: list[str]) -> Retelling:
    """Refuses only where `instead` cannot be played."""
    later = [m for m in book.moves if m.seq > move.seq]
    board = book.state.board
    for undone in (*reversed(later), move):
        board = apply_all(board, undone.restore)
    retelling = Retelling(board)
    if instead:
        retelling.instead = _again(book.state, board, move, instead, draw, typed)
        retelling.board, retelling.to = retelling.instead.board, retelling.instead.parts[0].to
    for old in later:
        try:
            retold = _again(book.state, retelling.board, old, old, rehearsal, [])
        except Refusal as refusal:
            retelling.dropped.append((old, refusal.message))
            continue
        if _answered(book.state, old) and not _answered(book.state, retold.new):
            retelling.dropped.append((old, "Nothing is being asked."))
            continue
        # All new dice of an entry lie in one part, and so have one audience.
        if retold.drew and retold.parts[0].to != retelling.to:
            retelling.dropped.append((old, "It would need new dice, for other eyes."))
            continue
        if retold.drew:
            retold = _again(book.state, retelling.board, old, old, draw, [])
        retelling.later.append(retold)
        retelling.board = retold.board
    return retelling


def _again(
    state: State, before: Board, old: Move, move: Move, draw: Draw, typed: list[str]
) -> Retold:
    scene = play(
        state,
        before,
        state.seats[move.seat],
        move.seq,
        move.text,
        draw,
        file=move.file,
        amendment=move.amendment,
        kept=move.kept,
        typed=typed,
    )
    if old.to != "all" and scene.audience == "all":
        scene.audience = old.to
    parts = told_parts(before, scene)
    told = tuple(e for part in parts for e in part.events or () if isinstance(e, (Rolled, Noted)))
    rolls = _longest(move.kept, rolls_of(told))
    new = replace(move, told=told, rolls=rolls, restore=difference(scene.board, before))
    return Retold(old, new, parts, scene.board)


def _answered(state: State, move: Move) -> bool:
    verb = find_verb(rule_set(state.rules), split_verb(move.text)[0] or "")
    return verb.answers and any(isinstance(change, PromptsSet) for change in move.restore)


def _longest(old: tuple[KeptRoll, ...], new: tuple[KeptRoll, ...]) -> tuple[KeptRoll, ...]:
    """Dropped dice are remembered: amending down and up again must not roll them anew."""
    rest, rolls = list(old), []
    for roll in new:
        twin = next((kept for kept in rest if kept.what == roll.what), None)
        if twin:
            rest.remove(twin)
        rolls.append(twin if twin and len(twin.dice) > len(roll.dice) else roll)
    return (*rolls, *rest)


def _results(told: tuple[Told, ...]) -> list[object]:
    return [
        (t.what, t.who, t.target, t.faces, t.total, t.result, t.outcome)
        if isinstance(t, Rolled)
        else t
        for t in told
    ]
