"""Where a line cannot be decided again, the figures that it shows must still add up."""

from rollbook_protocol import events as e
from rollbook_protocol.changes import CombatantAdded, CombatantChanged, TrackSet
from rollbook_protocol.entries import Entry
from rollbook_protocol.state import State
from rollbook_server.audit.arithmetic import degenesis, totals
from rollbook_server.audit.comparing import Misruled, mismatch


def check_arithmetic(state: State, entry: Entry) -> None:
    events = entry.events
    for event in events:
        if isinstance(event, e.Rolled) and event.what != "void":
            if any(not 1 <= face <= sides for sides, face in event.faces):
                raise Misruled(f"The {event.what} has a die that shows a face it does not have.")
            if (due := _worked_out(state, event)) != event:
                raise mismatch(event, due)
    _check_tracks(state, events)
    if state.rules == "degenesis":
        degenesis.check_harm(state, entry)


def _worked_out(state: State, rolled: e.Rolled) -> e.Rolled:
    if rolled.what == "roll" or state.rules == "freeform":
        return totals.in_notation(rolled)
    if state.rules == "strefa-zero" and rolled.what == "test":
        return totals.in_strefa_zero(rolled)
    if state.rules == "degenesis":
        return degenesis.worked_out(rolled)
    return rolled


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
