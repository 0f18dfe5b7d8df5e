"""Seeded evenings of honest play, with all that makes an audit hard: secrets and corrections."""

import random
from contextlib import suppress

from rollbook_protocol.events import LogBroken
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import GM
from rollbook_protocol.text import quoted
from tests.support.table import Sitting

CASTS = {
    "degenesis": ("spit", "gendo"),
    "freeform": ("ranger", "wolf"),
    "strefa-zero": ("zwiadowca", "bandyta"),
}
ANYONE = (
    "/roll 4d6kh3 + 2",
    "/r 3d6! # boom",
    "/gmroll d20",
    "/blindroll 2d10",
    "/roll 2d6 rolled 3,4",
    "Zażółć 🎲",
    "/dispute {seq} why?",
    "/mod {who} Blessed 2 rounds 2",
    "/tag {who} Prone",
    "/test 8",
    "/test 8D vs 2",
    "/test {who} body+melee vs {other} body+force",
    "/test {who} siła vs {other} siła",
    "/damage {other} 1d4",
    "/heal {who} 1d4+1",
    "/attack {who} {other}",
    "/attack {who} {other} rolled 5S3T 4",
    "/initiative",
)
GM_ONLY = (
    "/undo confirm",
    "/undo {seq} confirm",
    "/amend {seq} confirm mod 2",
    "/amend {seq} confirm mod -2",
    "/amend {seq} confirm target {other}",
    "/reveal {seq}",
    "/ruling {seq} It stands.",
    "/hide {who}",
    "/show {who}",
    "/show {who}",
    "/give {who} Ana",
    "/give {who} gm",
    "/set {who} {track} 1",
    "/house foe-health exact",
    "/house foe-health rough",
    "/house witness all",
    "/house entered-dice all",
    "/encounter save Den",
    "/add {foe}",
    "/fight",
)


def seated(rules, seed=0):
    """Ana (s2) and Bo (s3) have a hero each, and the GM a foe."""
    t, (hero, foe) = Sitting(rules, seed=seed), CASTS[rules]
    t.join("Ana"), t.join("Bo")
    t.script(f"/add {hero} for Ana\n/add {hero} as Other for Bo\n/add {foe}")
    return t


def evening(rules, seed, lines):
    t, chance = seated(rules, seed), random.Random(seed)
    t.script(f"/add {CASTS[rules][1]} as Lurker" + " hidden" * (seed % 2))
    t.play("/fight")
    for _ in range(lines):
        seat = chance.choice([GM, "s2", "s3"])
        t.witnesses = chance.choice([[], ["s2"], ["s2", "s3"]])
        with suppress(Refusal):
            t.send(t.command(_line(t, seat, chance), seat), seat)
        if chance.random() < 0.005:
            t.append(t.dealer.mark_broken(t.book, LogBroken("restored"), t.now))
        if t.state.declared:
            t.resolve(chance.randbytes(32) if chance.random() < 0.9 else None)
    t.append(t.dealer.replace_links(t.book, ["s2", "invite"], t.now))
    t.script("/kick Bo\n/close")
    return t


def _line(t, seat, chance):
    actions = [action for action in t.actions(seat) if action.kind != "table"]
    urgent = [action for action in actions if action.kind != "free"]
    if actions and chance.random() < (0.6 if urgent else 0.2):
        action = chance.choice(urgent or actions)
        return " ".join([action.line, *(chance.choice(c.options).text for c in action.choices)])
    everyone = list(t.board.combatants.values())
    if not everyone:
        return f"/add {CASTS[t.state.rules][0]}"
    who = chance.choice([c for c in everyone if c.owner == seat] or everyone)
    return chance.choice(GM_ONLY if seat == GM and chance.random() < 0.7 else ANYONE).format(
        seq=max(1, t.state.seq - chance.randrange(4)),
        who=quoted(who.name),
        other=quoted(chance.choice(everyone).name),
        track=who.tracks[0].name if who.tracks else "hp",
        foe=CASTS[t.state.rules][1],
    )
