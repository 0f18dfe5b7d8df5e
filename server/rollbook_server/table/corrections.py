"""/undo and /amend. Both only append: a marker, the moves told again, and the new values."""

import re
from contextlib import suppress

from msgspec.structs import replace

from rollbook_protocol import limits
from rollbook_protocol.entries import Part
from rollbook_protocol.events import Corrected, Event, MoveRedone, Rolled, Told
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat
from rollbook_protocol.text import quoted
from rollbook_server.rules import Words
from rollbook_server.rules.throws import Draw, rehearsal
from rollbook_server.table.audiences import GM_ONLY, board_parts
from rollbook_server.table.book import Book, Move
from rollbook_server.table.retelling import Retelling, retell
from rollbook_server.table.talk import entry_number

# A quoted name, or a signed number with or without its "mod".
_BARE_MODIFIER = re.compile(r'"(?:[^"\\]|\\.)*"|(?<!\S)(?:mod )?([-+−–][0-9]\S*)', re.IGNORECASE)


def undo(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    confirmed = words.flag("confirm")
    if not book.moves:
        raise Refusal("nothing_to_correct", "There is nothing to undo.")
    move = _move(book, words) if words else book.moves[-1]
    words.done()
    instead, trial = None, retell(book, move, None, rehearsal, [])
    actor = next((told.who for told in move.told if isinstance(told, Rolled) and told.who), "")
    if trial.dropped and actor:
        # Giving the action back would put later ones out of turn. Try it as passed instead.
        passed = replace(move, text=f"/pass {quoted(actor)}", amendment="", rolls=())
        with suppress(Refusal):
            other = retell(book, move, passed, rehearsal, [])
            if len(other.dropped) < len(trial.dropped):
                instead, trial = passed, other
    if not confirmed:
        spent = [f"{actor}'s action stays spent, so that later ones keep their turn."]
        _ask_first(book, trial, spent if instead else [], f"/undo {move.seq} confirm")
    marker = Corrected("undo", move.seq, seat.id)
    return _parts(book, marker, retell(book, move, instead, draw, []))


def amend(book: Book, seat: Seat, words: Words, draw: Draw) -> list[Part]:
    move = _move(book, words)
    typed_line = words.rest().partition("#")[0].strip()
    change = Words(typed_line)
    confirmed, typed = change.flag("confirm"), change.entered()
    if not change:
        raise words.refuse("Say what changes, such as mod -1 or target NAME.")
    amendment = f"{move.amendment} {_BARE_MODIFIER.sub(_with_mod, change.retyped())}".strip()
    if len(amendment) > limits.LINE_CHARS:
        raise Refusal("limit", f"Entry {move.seq} has been amended too often. Undo it instead.")
    instead = replace(move, amendment=amendment)
    trial = retell(book, move, instead, rehearsal, typed)
    if not confirmed:
        _ask_first(book, trial, [], f"/amend {move.seq} confirm {typed_line}")
    marker = Corrected("amend", move.seq, seat.id)
    return _parts(book, marker, retell(book, move, instead, draw, typed))


def _with_mod(found: re.Match[str]) -> str:
    return f"mod {found[1]}" if found[1] else found[0]


def _move(book: Book, words: Words) -> Move:
    seq = entry_number(book.state, words)
    for move in book.moves:
        if move.seq == seq:
            return move
    # A witnessed roll is declared in the entry before its dice.
    for move in book.moves:
        if move.seq == seq + 1 and move.witnessed:
            return move
    message = (
        f"Entry {seq} cannot be corrected: it is undone already, or no roll or change, "
        f"or not among the last {limits.CORRECTABLE_MOVES}. /set can still put a value right."
    )
    raise Refusal("nothing_to_correct", message)


def _ask_first(book: Book, trial: Retelling, effects: list[str], retry: str) -> None:
    """Refuse with a preview where later moves are touched. No real die has been drawn yet."""
    told = [r for r in (trial.instead, *trial.later) if r]
    depending = [r for r in trial.later if r.old.restore] or trial.dropped
    if any(r.drew for r in told) and depending:
        effects.append("New dice are drawn, so later actions may change or be undone.")
    else:
        fates = [(m, f"is undone too: {why}") for m, why in trial.dropped]
        fates += [
            (r.old, "needs new dice." if r.drew else f"becomes: {_retold(r.new.told)}.")
            for r in trial.later
            if r.differs
        ]
        fates.sort(key=lambda fate: fate[0].seq)
        effects += [f"#{m.seq} ({m.text}) {fate}" for m, fate in fates]
        if effects and not any(r.drew for r in told):
            effects += _standing(book, trial)
    if effects:
        lines = ["Later actions depend on this one.", *effects, f"To go ahead: {retry}"]
        raise Refusal("confirm", "\n".join(lines), retry)


def _retold(told: tuple[Told, ...]) -> str:
    return "; ".join(
        " ".join(filter(None, (t.who, t.what, str(t.total), t.outcome)))
        if isinstance(t, Rolled)
        else t.sentence
        for t in told
    )


def _standing(book: Book, trial: Retelling) -> list[str]:
    lines = []
    for id, now in trial.board.combatants.items():
        was = book.state.board.combatants.get(id, now)
        changes = [
            f"{track.name} {old.left} → {track.left}"
            for track in now.tracks
            if (old := was.track(track.name)) and old.left != track.left
        ]
        if was.status != now.status:
            changes.append(f"{was.status} → {now.status}")
        if changes:
            lines.append(f"{now.name}: {', '.join(changes)}.")
    return lines


def _parts(book: Book, marker: Corrected, retelling: Retelling) -> list[Part]:
    own: list[Event] = []
    others: list[Part] = []
    markers: list[Event] = [marker]
    markers += [Corrected("undo", move.seq, marker.seat) for move, _ in retelling.dropped]
    redone: list[Event] = []
    for retold in filter(None, (retelling.instead, *retelling.later)):
        new, corrected = retold.new, retold is retelling.instead
        if corrected or retold.differs:
            if not corrected:
                markers.append(Corrected("redo", new.seq, marker.seat))
            first, *rest = retold.parts
            if first.to == retelling.to:
                own += first.events or ()
                others += rest
            else:
                others += retold.parts
        if corrected or retold.differs or new.restore != retold.old.restore:
            redone.append(
                MoveRedone(new.seq, new.text, new.amendment, new.kept, new.told, new.restore)
            )
    if retelling.to == "all":
        own, markers = markers + own, []
    return [
        Part(retelling.to, events=tuple(own)),
        Part("all", events=tuple(markers)),
        *others,
        *board_parts(book.state.board, retelling.board),
        Part(GM_ONLY, events=tuple(redone)),
    ]
