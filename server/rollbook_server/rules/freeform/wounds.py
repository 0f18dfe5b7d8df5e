"""/damage and /heal: points off a track and back on, from a number or a roll."""

from functools import partial

from rollbook_protocol import limits
from rollbook_protocol.actions import HouseRule
from rollbook_protocol.board import Board, Combatant, Track
from rollbook_protocol.events import Noted
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat
from rollbook_protocol.text import plain
from rollbook_server.rules import Scene, Verb, Words, controls, pick
from rollbook_server.rules.freeform.order import count_move
from rollbook_server.rules.freeform.reading import dice_with, implied, leftover, roll
from rollbook_server.rules.freeform.sheet import Roll, stats_of

REACH = HouseRule(
    "players-harm",
    "Whom a player may damage besides their own: the GM's combatants, anyone or nobody.",
    ("gm", "anyone", "nobody"),
)


def may_touch(board: Board, seat: Seat, target: Combatant, *, heals: bool) -> bool:
    reach = board.house[REACH.name]
    if controls(seat, target) or reach == "anyone":
        return True
    return reach == "gm" and (heals or not target.owner)


def _wound(scene: Scene, words: Words, *, heals: bool) -> None:
    first = words.next("a target")
    names = [words.option("target") or first, *words.options("also")]
    targets = list({c.id: c for c in map(scene.find, names)}.values())
    by, using, mod = words.option("by"), words.option("with"), words.mod()
    half = words.flag("half")
    named = words.option("track") or words.flag(*(plain(t.name) for t in targets[0].tracks))
    tracks = [_track(scene, target, named, heals) for target in targets]
    actor = scene.mine(by) if by else implied(scene, words) if using else None
    usual = _usual(actor, using, heals) if actor and using else None
    typed = "" if usual else leftover(words)
    if not (usual or typed):
        raise words.refuse("This needs a number or dice, such as 2d6+3.")
    words.done()
    dice = dice_with(usual.dice if usual else typed, mod, words.comment)
    if not dice.dice and typed.startswith(("-", "−", "–")):
        raise words.refuse("Give the points without a minus: /damage takes, and /heal gives.")

    total = roll(
        scene,
        "healing" if heals else "damage",
        dice,
        who=actor.name if actor else "",
        target=targets[0].name,
        using=usual.name if usual else "",
    )
    amount = max(0, min(total // 2 if half else total, limits.NUMBER))
    for target, track in zip(targets, tracks, strict=True):
        scene.set_track(target.id, track.name, track.left + (amount if heals else -amount))
        scene.tell(_note(target, track, amount, heals))
    if actor:
        count_move(scene, actor.id)


def _track(scene: Scene, target: Combatant, named: str, heals: bool) -> Track:
    if not may_touch(scene.board, scene.seat, target, heals=heals):
        raise Refusal("not_yours", f"{target.name} is not yours to change. Ask the GM.")
    if not target.tracks:
        raise Refusal("no_track", f"{target.name} has no points to lose. Give its sheet some hp.")
    if not named:
        return target.tracks[0]
    if controls(scene.seat, target):
        return pick(named, target.tracks, lambda track: track.name, f"track of {target.name}")
    # No hints: they would list a foe's tracks.
    for track in target.tracks:
        if plain(track.name) == plain(named):
            return track
    raise Refusal("unknown_name", f'{target.name} has no track called "{named}".')


def _usual(actor: Combatant, name: str, heals: bool) -> Roll:
    stats = stats_of(actor)
    rolls, what = (stats.healing, "healing") if heals else (stats.damage, "damage")
    return pick(name, rolls, lambda roll: roll.name, f"{what} on the sheet of {actor.name}")


def _note(target: Combatant, track: Track, amount: int, heals: bool) -> Noted:
    """It gives the amount rolled: the amount that fitted would betray a foe's points."""
    values: dict[str, int | str] = {"amount": amount}
    if track == target.tracks[0]:
        text = "{who} is healed by {amount}" if heals else "{who} takes {amount} damage"
    else:
        text = "{who} regains {amount} {track}" if heals else "{who} loses {amount} {track}"
        values["track"] = track.name
    return Noted(text, target.name, values=values, tone="heal" if heals else "harm")


_REST = "NAME DICE [track TRACK] [mod N] [half] [also NAME], or NAME with ROLL [by NAME]"
WOUND_VERBS = (
    Verb(
        "damage",
        f"/damage {_REST}",
        "Take points off a track: a number, dice, or a roll from your sheet.",
        partial(_wound, heals=False),
        aliases=("dmg",),
    ),
    Verb(
        "heal",
        f"/heal {_REST}",
        "Give points back, up to the track's maximum.",
        partial(_wound, heals=True),
    ),
)
