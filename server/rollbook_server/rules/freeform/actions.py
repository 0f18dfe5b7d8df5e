"""The tracker's buttons: all that a fight usually needs, with no typing."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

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


def tracker_actions(board: Board, seat: Seat) -> list[Action]:
    played, acting = played_by(board, seat), whose_turn(board)
    actions = list(_initiative(board, seat))
    for combatant in played:
        # Each lists every target, so in a fight the GM gets those of the one whose turn it is.
        if combatant == acting or (seat.role != "gm" and combatant.status == "active"):
            actions += _usual(board, seat, combatant, on_turn=combatant == acting)
    if acting and acting in played:
        actions += _turn(board, acting)
    if played:
        actions += _wounds(board, seat)
    for combatant in played:
        actions += _other_tracks(combatant)
    return [_for_absent(board, seat, action) for action in actions]


def _for_absent(board: Board, seat: Seat, action: Action) -> Action:
    """The GM may act for a player, but play is not waiting for the GM."""
    stands_in = seat.role == "gm" and action.combatant and board.combatants[action.combatant].owner
    return replace(action, kind="free") if stands_in else action


def _initiative(board: Board, seat: Seat) -> Iterator[Action]:
    waiting = [c for c in yet_to_roll(board) if controls(seat, c)]
    own = [c for c in waiting if seat.role != "gm" or not c.owner]
    if len(own) > 1:
        first = board.turn_of(own[0].id)
        yield Action("Roll initiative for all of yours", "/initiative", "turn", turn=first)
    for c in waiting:
        line = f"/initiative {quoted(c.name)}"
        yield Action("Roll initiative", line, "turn", c.id, turn=board.turn_of(c.id))


def _turn(board: Board, acting: Combatant) -> Iterator[Action]:
    name, turn = quoted(acting.name), board.turn_of(acting.id)
    yield Action("End turn", f"/pass {name}", "turn", acting.id, turn=turn)
    if waiting := yet_to_act(board, but=acting.id):
        after = names("Until after", waiting, "after ")
        yield Action("Delay", f"/delay {name}", "turn", acting.id, choices=(after,), turn=turn)


def _targets(board: Board, seat: Seat, heals: bool) -> list[Combatant]:
    """A foe whose points this seat cannot see shows by its `health` whether it has any."""
    return [
        c for c in board.combatants.values() if c.health and may_touch(board, seat, c, heals=heals)
    ]


def _usual(board: Board, seat: Seat, actor: Combatant, on_turn: bool) -> Iterator[Action]:
    stats = stats_of(actor)
    for label, verb, rolls in (
        ("Deal damage", "/damage", stats.damage),
        ("Heal", "/heal", stats.healing),
    ):
        heals = verb == "/heal"
        targets = [c for c in _targets(board, seat, heals) if c.status != "dead"]
        targets = [c for c in targets if heals or c != actor]
        targets.sort(key=lambda c: (c.side == actor.side) != heals)
        if rolls and targets:
            by = f"by {quoted(actor.name)} with "
            using = choice("With", (Option(r.name, by + quoted(r.name), r.dice) for r in rolls))
            yield Action(
                label,
                verb,
                "turn" if on_turn else "free",
                actor.id,
                choices=(names("Target", targets), using),
                turn=board.turn_of(actor.id) if on_turn else "",
            )


def _wounds(board: Board, seat: Seat) -> Iterator[Action]:
    for label, verb in ("Damage", "/damage"), ("Healing", "/heal"):
        if targets := _targets(board, seat, heals=verb == "/heal"):
            yield Action(label, verb, choices=(names("Target", targets), _AMOUNT))


def _other_tracks(combatant: Combatant) -> Iterator[Action]:
    if others := combatant.tracks[1:]:
        track = choice("Track", (Option(t.name, f"track {quoted(t.name)}") for t in others))
        choices = (track, Choice("Amount", _AMOUNT.options[:10], 0))
        for label, verb in ("Spend", "/damage"), ("Regain", "/heal"):
            line = f"{verb} {quoted(combatant.name)}"
            yield Action(label, line, combatant=combatant.id, choices=choices)
