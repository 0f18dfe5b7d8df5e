"""Pools and damage in Degenesis, as far as they show without a sheet."""

from msgspec.structs import replace

from rollbook_protocol.changes import TrackSet
from rollbook_protocol.entries import Entry
from rollbook_protocol.events import Corrected, Noted, Rolled, Term
from rollbook_protocol.state import State
from rollbook_server.audit.comparing import Misruled
from rollbook_server.rules.degenesis import damage, pools
from rollbook_server.rules.degenesis.hit import HARM

_AS_ATTACK = {"success": ("hit", ""), "failure": ("miss",), "botch": ()}


def worked_out(rolled: Rolled) -> Rolled:
    faces = [face for _, face in rolled.faces]
    figures = {term.label: term.value for term in rolled.result}
    if any(sides != 6 for sides, _ in rolled.faces):
        raise Misruled(f"The {rolled.what} has a die that is no d6.")
    if "Successes" not in figures:
        return replace(rolled, total=sum(faces))
    if rolled.counts:
        return rolled
    size = sum(term.value for term in rolled.terms)
    # The house rule may have been another when a corrected move was made.
    dice, automatic = pools.split_pool(size, one_die_at_least=bool(faces))
    if len(faces) != dice:
        raise Misruled(f"The {rolled.what} has {len(faces)} dice, but its pool comes to {dice}.")
    thrown = pools.tally(faces)
    tally = pools.Tally(
        max(0, thrown.successes + automatic + figures.get("Bonus successes", 0)),
        max(0, thrown.triggers + figures.get("Bonus Triggers", 0)),
        thrown.ones,
    )
    against = rolled.reading.partition(" vs ")[2]
    needed = int(against) if against.isdecimal() else 0
    figures |= {"Successes": tally.successes, "Triggers": pools.triggers_that_count(tally, needed)}
    outcome = pools.outcome(tally, needed) if against.isdecimal() else rolled.outcome
    return replace(
        rolled,
        total=tally.successes,
        result=tuple(Term(*figure) for figure in figures.items()),
        outcome=rolled.outcome if rolled.outcome in _AS_ATTACK.get(outcome, ()) else outcome,
    )


def check_harm(state: State, entry: Entry) -> None:
    events = entry.events
    notes = [event for event in events if isinstance(event, Noted)]
    blows = [note for note in notes if note.text in HARM.values()]
    for blow in blows:
        due = max(0, sum(term.value for term in blow.terms))
        if blow.values.get("damage") != due:
            raise Misruled(f"{blow.sentence}, but the parts of that damage come to {due}.")
    # A correction, or the end of a tie, brings wounds from other entries too.
    others = any(isinstance(event, Corrected) for event in events) or any(
        not note.who and not note.tone for note in notes
    )
    if len(blows) == 1 and not others:
        _check_dice(blows[0], [event for event in events if isinstance(event, Rolled)])
        _check_wound(state, blows[0], [event for event in events if isinstance(event, TrackSet)])


def _check_dice(blow: Noted, rolls: list[Rolled]) -> None:
    thrown = {roll.what: roll.total or 0 for roll in rolls}
    for term in blow.terms:
        # A formula may halve its dice, but never adds to them.
        most = {"Cutting": thrown.get("cutting", 0), "Damage dice": thrown.get("damage", 0)}
        if term.value > most.get(term.label, term.value):
            raise Misruled(f"{term.label} counts for {term.value}, which is more than was rolled.")


def _check_wound(state: State, blow: Noted, changes: list[TrackSet]) -> None:
    after = {c.track.name: c.track.left for c in changes if c.who == blow.target}
    target = next((c for c in state.board.combatants.values() if c.name == blow.target), None)
    before = {track.name: track.left for track in target.tracks} if target else {}
    # With no change the wound is held back for a tie, or lies on tracks that this copy lacks.
    if blow.text != HARM["flesh"] or not after.keys() & before.keys() & {"flesh", "trauma"}:
        return
    due = damage.wound(before["flesh"], before["trauma"], int(blow.values["damage"]))
    left = before | after
    if (left["flesh"], left["trauma"]) != due:
        raise Misruled(
            f"{blow.target} is left with {left['flesh']} Flesh and {left['trauma']} Trauma, "
            f"but that damage leaves {due[0]} and {due[1]}."
        )
