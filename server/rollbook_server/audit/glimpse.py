"""Play a line again on the part of the board that a player's copy shows.

Whatever the copy lacks is replaced by a value that raises when it is read. So all that the rules
work out before they touch one is sure, in any game, and can be held against the log.
"""

from contextlib import suppress
from itertools import takewhile
from typing import Any, NoReturn

from msgspec.structs import replace

from rollbook_protocol.board import Board, Combatant, Track
from rollbook_protocol.changes import TrackSet
from rollbook_protocol.entries import Entry
from rollbook_protocol.events import Noted, Rolled
from rollbook_protocol.messages import Line
from rollbook_protocol.state import Seat, State
from rollbook_server.audit.comparing import LoggedDice, Misruled, addressed, compare, mismatch
from rollbook_server.rules import Scene, Words, rule_set
from rollbook_server.rules.throws import Cup
from rollbook_server.table.audiences import board_parts, told_parts
from rollbook_server.table.moves import allowed_verb, may_enter_dice, settle, with_new_rules
from rollbook_server.table.view import UNSEEN, shows_tracks


class _Unseen(Exception):
    pass


def _raise(*_: Any) -> NoReturn:
    raise _Unseen


class _UnseenText(str):
    __bool__ = __len__ = __hash__ = __eq__ = __ne__ = _raise


class _UnseenTracks(tuple[Track, ...]):
    __bool__ = __len__ = __iter__ = __getitem__ = _raise


# It is no JSON either, for a parser that reads the string's bytes.
_TEXT, _TRACKS = _UnseenText("?"), _UnseenTracks()


def decide_in_part(state: State, seat: Seat, line: Line, entry: Entry) -> bool:
    """Whether all that this copy shows of the entry follows from the line."""
    rules = rule_set(state.rules)
    verb, rest = allowed_verb(rules, seat, line.text)
    words = Words(rest, verb.usage)
    typed = words.entered()
    if typed and not may_enter_dice(state.board, seat):
        raise Misruled("Dice are typed in by a seat that the house rules do not allow to.")
    board = _veiled(with_new_rules(rules, state.board))
    scene = Scene(board, seat, entry.seq, Cup(LoggedDice(entry.parts[0]).draw, typed))
    scene.file, scene.seats = (line.file, line.content), state.seats
    words.join_names(c.name for c in scene.seen())
    finished = False
    # A refusal, or any other failure, may come of not seeing a hidden combatant.
    with suppress(Exception):
        verb.run(scene, words)
        scene.cup.finish()
        finished = True
    _compare_rolls(entry, scene)
    if not finished:
        return False
    logged = addressed(entry.parts)
    if (
        scene.board is board
        and not _names_the_unseen(entry)
        and scene.audience == entry.parts[0].to
    ):
        compare(logged, addressed(told_parts(board, scene)))
        return True
    _compare_points(entry, board, scene)
    # Hidden combatants take turns too, so from here on a difference shows nothing either.
    with suppress(Exception):
        settle(rules, board, scene)
        parts = told_parts(board, scene) + board_parts(board, scene.board)
        readable = {"all", *(part.to for part in entry.parts if not part.digest)}
        return logged == [event for event in addressed(parts) if event[0] in readable]
    return False


def _compare_rolls(entry: Entry, scene: Scene) -> None:
    if _names_the_unseen(entry) or scene.audience != entry.parts[0].to:
        return
    logged = [event for event in entry.events if isinstance(event, Rolled)]
    # Harm may be held back, for a tie with someone hidden, and so leave later rolls as they were.
    sure = takewhile(lambda told: isinstance(told, Rolled) or told.tone != "harm", scene.told)
    due = [event for event in sure if isinstance(event, Rolled)]
    for shown, wanted in zip(logged, due, strict=False):
        if shown != wanted:
            raise mismatch(shown, wanted)
    if len(logged) < len(due):
        raise Misruled(f"The rules call for a roll ({due[len(logged)].what}) that is not there.")


def _compare_points(entry: Entry, before: Board, scene: Scene) -> None:
    """The points that the line itself set, where nothing more is told that could change them."""
    told = [event for event in entry.events if isinstance(event, Rolled | Noted)]
    if len(told) > len(scene.told) or entry.parts[0].to != "all" or _names_the_unseen(entry):
        return
    logged = [event for event in entry.events if isinstance(event, TrackSet)]
    for id, now in scene.board.combatants.items():
        was = before.combatants.get(id, now)
        if was.tracks is now.tracks or was.tracks is _TRACKS:
            continue
        # No change at all may be one that is held back, for a tie with someone hidden.
        left = {change.track.name: change.track.left for change in logged if change.id == id}
        for track in set(now.tracks) - set(was.tracks):
            if (shown := left.get(track.name, track.left)) != track.left:
                message = f"{now.name} is left with {shown} {track.name}"
                raise Misruled(f"{message}, but the rules give {track.left}.")


def _names_the_unseen(entry: Entry) -> bool:
    return any(UNSEEN in (getattr(t, "who", ""), getattr(t, "target", "")) for t in entry.events)


def _veiled(board: Board) -> Board:
    def veiled(combatant: Combatant) -> Combatant:
        if combatant.sheet:
            return combatant
        tracks = combatant.tracks if shows_tracks(board, combatant) else _TRACKS
        return replace(combatant, sheet=_TEXT, memo=_TEXT, tracks=tracks)

    return replace(
        board,
        combatants={id: veiled(combatant) for id, combatant in board.combatants.items()},
        prompts=tuple(replace(prompt, memo=_TEXT) for prompt in board.prompts),
        memo=_TEXT,
    )
