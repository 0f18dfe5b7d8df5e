"""Where a line cannot be decided again, its own figures must still add up."""

from collections.abc import Callable

from msgspec.structs import replace

from rollbook_protocol import events as e
from rollbook_protocol.changes import CombatantAdded, CombatantChanged, TrackSet
from rollbook_protocol.entries import Entry
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import State
from rollbook_server import notation
from rollbook_server.audit.comparing import Misruled, mismatch
from rollbook_server.rules.strefa_zero import d10


def check_arithmetic(state: State, entry: Entry) -> None:
    events = entry.events
    for event in events:
        if isinstance(event, e.Rolled) and event.what != "void":
            if any(not 1 <= face <= sides for sides, face in event.faces):
                raise Misruled(f"The {event.what} has a die that shows a face it does not have.")
            due = _WORKED_OUT.get((state.rules, event.what), _in_notation)(state, event)
            if due != event:
                raise mismatch(event, due)
    _check_tracks(state, events)


def _faces(rolled: e.Rolled) -> Callable[[int], int]:
    faces = iter(rolled.faces)

    def draw(sides: int) -> int:
        shown, face = next(faces, (0, 0))
        if shown != sides:
            raise Misruled(f"The {rolled.what} does not have the dice that {rolled.reading} takes.")
        return face

    return draw


def _in_notation(state: State, rolled: e.Rolled) -> e.Rolled:
    # Another game's reading may look like notation and mean something else.
    if rolled.what != "roll" and state.rules != "freeform":
        return rolled
    try:
        outcome = notation.roll(notation.parse(rolled.reading), _faces(rolled))
    except Refusal:
        raise Misruled(f"The {rolled.what} does not say which dice it takes.") from None
    if len(outcome.faces) != len(rolled.faces):
        raise Misruled(f"The {rolled.what} has more dice than {rolled.reading} takes.")
    return replace(rolled, total=outcome.total, working=outcome.working)


def _strefa_test(state: State, rolled: e.Rolled) -> e.Rolled:
    base = next((term.value for term in rolled.result if term.label == "Base"), 0)
    if rolled.terms and sum(term.value for term in rolled.terms) != base:
        raise Misruled(f"The test has a base of {base}, which its parts do not add up to.")
    result = d10.roll_test(base, _faces(rolled))
    outcome = "critical " * result.critical + ("success" if result.success else "failure")
    figures = e.Term("Base", base), e.Term("Quality", result.quality)
    return replace(rolled, total=result.quality, result=figures, outcome=outcome)


_WORKED_OUT: dict[tuple[str, str], Callable[[State, e.Rolled], e.Rolled]] = {
    ("strefa-zero", "test"): _strefa_test,
}


def _check_tracks(state: State, events: list[e.Event]) -> None:
    """Each change of points starts from what the combatant had."""
    tracks = {id: c.tracks for id, c in state.board.combatants.items()}
    for event in events:
        if isinstance(event, CombatantAdded):
            tracks[event.combatant.id] = event.combatant.tracks
        elif isinstance(event, CombatantChanged) and event.tracks is not None:
            tracks[event.id] = event.tracks
        elif isinstance(event, TrackSet):
            new, had = event.track, tracks.get(event.id, ())
            if not any(t.name == new.name and t.left == event.was for t in had):
                raise Misruled(f"{event.who} did not have {event.was} {new.name} before this.")
            tracks[event.id] = tuple(new if t.name == new.name else t for t in had)
