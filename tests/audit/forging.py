"""Rewrite the log of a real table, as its host could: hashes repaired and signed again."""

import io
import json
from functools import reduce

from rollbook_protocol.entries import read_entry
from rollbook_server.audit import audit
from rollbook_server.table import Book, enter
from tests.audit.bare import canon, rechain


def rewrite(t, edit):
    """`edit` changes the list of entries in place."""
    entries = [json.loads(stored) for stored in t.stored]
    edit(entries)
    rechain(entries)
    t.stored = [canon(entry) for entry in entries]
    t.book = reduce(enter, map(read_entry, t.stored), Book())


def forge(t, edit):
    """Change the last entry, and give its seq."""
    rewrite(t, lambda entries: edit(entries[-1]))
    return t.state.seq


def events(entry, kind, **fields):
    found = (event for part in entry["parts"] for event in part["events"] if event["type"] == kind)
    return [event for event in found if fields.items() <= event.items()]


def audited(t, seat="s1", kept=(), roll=0):
    return audit(io.BytesIO(t.export(seat)), kept, roll)


def named(report):
    return [(problem.seq, problem.kind) for problem in report.problems]


def land_a_bite(t):
    """Play Degenesis until the Gendo wounds Ana's Spit, in the last entry."""
    t.script("/remove Other\n/defend Spit passive\n/fight")
    for _ in range(200):
        fight = t.board.fight
        if fight.phase == "initiative":
            t.play("/initiative everyone")
        elif len(fight.acting) > 1 or t.combatant("Spit").id in fight.acting:
            t.play(f"/pass {t.board.combatants[fight.acting[0]].name}")
        else:
            flesh = t.left("Spit", "flesh")
            t.play("/attack Gendo Spit")
            if t.left("Spit", "flesh") < flesh:
                return
    raise AssertionError("the Gendo never hit")
