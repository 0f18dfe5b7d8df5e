"""The tracker's buttons: all that a fight usually needs, with no typing."""

from collections.abc import Iterable, Iterator

from rollbook_protocol.actions import Action, Choice
from rollbook_protocol.board import Board, Combatant, Option
from rollbook_protocol.state import Seat
from rollbook_protocol.text import quoted
from rollbook_server.rules import controls
from rollbook_server.rules.freeform.order import whose_turn, yet_to_act, yet_to_roll
from rollbook_server.rules.freeform.sheet import stats_of
from rollbook_server.rules.freeform.wounds import may_touch

_AMOUNTS = (*map(str, range(1, 13)), "15", "20", "1d4", "1d6", "1d8", "1d10", "1d12", "2d6")
_AMOUNT = Choice("Amount", tuple(Option(amount, amount) for amount in _AMOUNTS))
SECRET = Choice("Who sees it", (Option("Everyone", ""), Option("Only the GM", "secret")), 0)


def names(label: str, combatants: Iterable[Combatant], before: str = "") -> Choice:
    return choice(label, (Option(c.name, before + quoted(c.name)) for c in combatants))


def choice(label: str, among: Iterable[Option]) -> Choice:
    """A lone option needs no tap."""
    options = tuple(among)
    return Choice(label, options, 0 if len(options) == 1 else None)


def played_by(board: Board, seat: Seat) -> list[Combatant]:
    return [c for c in board.combatants.values() if controls(seat, c)]


def offer(
    board: Board, seat: Seat, who: Combatant, label: str, line: str, *choices: Choice
) -> Action:
    """Part of its turn, if it has the turn. A GM who stands in for a player is not awaited."""
    due = who == whose_turn(board)
    awaited = due and (seat.role != "gm" or not who.owner)
    turn = board.turn_of(who.id) if due else ""
    return Action(label, line, "turn" if awaited else "free", who.id, choices=choices, turn=turn)


def tracker_actions(board: Board, seat: Seat) -> list[Action]:
    played, acting = played_by(board, seat), whose_turn(board)
    actions = list(_initiative(board, seat))
    for combatant in played:
        # Each lists every target, so in a fight the GM gets those of the one whose turn it is.
        if combatant == acting or (seat.role != "gm" and combatant.status == "active"):
            actions += _usual(board, seat, combatant)
    if acting and acting in played:
        actions += _turn(board, seat, acting)
    if played:
        actions += _wounds(board, seat)
    for combatant in played:
        actions += _other_tracks(combatant)
    return actions


def _initiative(board: Board, seat: Seat) -> Iterator[Action]:
    waiting = [c for c in yet_to_roll(board) if controls(seat, c)]
    own = [c for c in waiting if seat.role != "gm" or not c.owner]
    if len(own) > 1:
        first = board.turn_of(own[0].id)
        yield Action("Roll initiative for all of yours", "/initiative", "turn", turn=first)
    for c in waiting:
        line, turn = f"/initiative {quoted(c.name)}", board.turn_of(c.id)
        yield Action("Roll initiative", line, "turn" if c in own else "free", c.id, turn=turn)


def _turn(board: Board, seat: Seat, acting: Combatant) -> Iterator[Action]:
    name = quoted(acting.name)
    yield offer(board, seat, acting, "End turn", f"/pass {name}")
    if waiting := yet_to_act(board, but=acting.id):
        after = names("Until after", waiting, "after ")
        yield offer(board, seat, acting, "Delay", f"/delay {name}", after)


def _targets(board: Board, seat: Seat, heals: bool) -> list[Combatant]:
    """A foe whose points this seat cannot see shows by its `health` whether it has any."""
    return [
        c for c in board.combatants.values() if c.health and may_touch(board, seat, c, heals=heals)
    ]


def _usual(board: Board, seat: Seat, actor: Combatant) -> Iterator[Action]:
    stats = stats_of(actor)
    for label, verb, rolls in (
        ("Roll damage", "/damage", stats.damage),
        ("Roll healing", "/heal", stats.healing),
    ):
        heals = verb == "/heal"
        targets = [c for c in _targets(board, seat, heals) if c.status != "dead"]
        targets = [c for c in targets if heals or c != actor]
        targets.sort(key=lambda c: (c.side == actor.side) != heals)
        if rolls and targets:
            by = f"by {quoted(actor.name)} with "
            using = choice("With", (Option(r.name, by + quoted(r.name), r.dice) for r in rolls))
            yield offer(board, seat, actor, label, verb, names("Target", targets), using)


def _wounds(board: Board, seat: Seat) -> Iterator[Action]:
    for label, verb in ("Damage", "/damage"), ("Heal", "/heal"):
        if targets := _targets(board, seat, heals=verb == "/heal"):
            yield Action(label, verb, choices=(names("Target", targets), _AMOUNT))


def _other_tracks(combatant: Combatant) -> Iterator[Action]:
    if others := combatant.tracks[1:]:
        track = choice("Track", (Option(t.name, f"track {quoted(t.name)}") for t in others))
        choices = (track, Choice("Amount", _AMOUNT.options[:10], 0))
        for label, verb in ("Spend", "/damage"), ("Regain", "/heal"):
            line = f"{verb} {quoted(combatant.name)}"
            yield Action(label, line, combatant=combatant.id, choices=choices)
