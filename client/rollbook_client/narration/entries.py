"""An entry of the log, in words."""

import msgspec
from rich.text import Text

from rollbook_client.narration.rolls import told
from rollbook_client.narration.safe import text
from rollbook_protocol import changes as c
from rollbook_protocol import events as e
from rollbook_protocol.entries import Entry, Part
from rollbook_protocol.state import GM, State

GUTTER = 6
_CORRECTIONS = {"undo": "{} undid #{}.", "amend": "{} amended #{}:", "redo": "So #{1} now reads:"}
_BREAKS = {
    "restored": "The log was restored from a backup. Later entries may be lost.",
    "lost": "The server's store lost entries from the end of this log.",
}


def narrate(entry: Entry, state: State, proof: str = "") -> list[Text]:
    """No lines, for an entry that only keeps the books. `state` gives the seats their names."""
    events = entry.events
    lines: list[Text] = []
    if not any(isinstance(event, e.SecretOpened) for event in events):
        rollers = [_name(state, ev.seat) for ev in events if isinstance(ev, e.LaneAdvanced)]
        lines += [text(f"{name} makes a hidden roll.", "dim italic") for name in rollers]
    aftermath = _aftermath(events)
    for part in entry.parts:
        for event in part.events or ():
            # Wounds belong to the round that dealt them, not under the next one's heading.
            if isinstance(event, e.Noted) and event.tone == "heading" and lines:
                lines, aftermath = lines + aftermath, []
            lines += _lines(event, part, state, proof)
    return lines + aftermath


def numbered(seq: int, lines: list[Text]) -> list[Text]:
    """`lines` behind the entry's number, which corrections and disputes need."""
    gutters = [f"#{seq} ".rjust(GUTTER), *[" " * GUTTER] * len(lines)]
    return [Text.assemble((g, "dim"), line) for g, line in zip(gutters, lines, strict=False)]


def _name(state: State, seat: str) -> str:
    return state.seats[seat].name if seat in state.seats else seat


def _lines(event: e.Event, part: Part, state: State, proof: str) -> list[Text]:
    if isinstance(event, e.PartRevealed):
        return _revealed(event, state)
    if not isinstance(event, e.Told):
        return [line] if (line := _happening(event, state)) else []
    lines = told(event, _name(state, part.seat), proof)
    if part.to != "all":
        lines[0].append(" (GM only)" if part.to == (GM,) else " (private)", "dim magenta")
    return lines


def _revealed(revealed: e.PartRevealed, state: State) -> list[Text]:
    try:
        part = msgspec.convert({**revealed.part, "to": "all"}, Part)
    except msgspec.ValidationError:
        return [text(f"#{revealed.seq} is revealed, in a form that is unknown here.", "yellow")]
    lines = [line for event in part.events or () for line in _lines(event, part, state, "")]
    return [text(f"#{revealed.seq} is revealed:", "magenta"), *lines] if lines else []


def _happening(event: e.Event, state: State) -> Text | None:
    match event:
        case e.Said():
            return text(f"{event.name}: ", "bold blue") + text(event.text)
        case e.TableOpened():
            return text(f"The table {event.name} opens ({event.rules}).", "bold cyan")
        case e.TableClosed():
            return text("The table is closed, and its seed is in the log.", "bold cyan")
        case e.SeatAdded() if event.role != "gm":
            return text(f"New at the table: {event.name}", "dim")
        case e.SeatRemoved():
            return text(f"{event.name} has lost their seat.", "dim")
        case e.LinkReplaced():
            return text(f"The link for {_name(state, event.holder)} was replaced.", "dim")
        case e.WitnessMissed():
            witness = _name(state, event.witness_seat)
            return text(f"{witness} did not answer as witness in time.", "yellow")
        case e.LogBroken():
            return text(_BREAKS[event.cause], "bold red")
        case e.Corrected():
            words = _CORRECTIONS[event.how].format(_name(state, event.seat), event.seq)
            return text(words, "magenta")
        case e.Disputed():
            return text(f"{event.name} disputes #{event.seq}: {event.why}", "bold yellow")
        case e.Ruled():
            return text(f"The GM rules on #{event.seq}: {event.text}", "bold magenta")
    return None


def _aftermath(events: list[e.Event]) -> list[Text]:
    """Points lost and regained, or for a seat that may not see them, how a combatant looks."""
    counted = [event for event in events if isinstance(event, c.TrackSet)]
    lines = [_points(event) for event in counted if event.track.left != event.was]
    for event in events:
        if isinstance(event, c.CombatantChanged):
            if event.status:
                lines.append(text(f"{event.who} is {event.status}", "bold"))
            elif event.health and all(other.id != event.id for other in counted):
                lines.append(text(f"{event.who} looks {event.health}"))
    return lines


def _points(event: c.TrackSet) -> Text:
    track = event.track
    change = f"{event.who}: {title(track.name)} {event.was} → {track.left}/{track.max}"
    return text(change, "red" if track.left < event.was else "green")


def title(track: str) -> str:
    return track.upper() if len(track) <= 2 else track[:1].upper() + track[1:]
