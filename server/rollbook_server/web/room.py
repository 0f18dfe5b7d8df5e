"""Who is connected to a table, on this node and on others, and what each is sent."""

import asyncio

import msgspec
from msgspec import Raw

from rollbook_protocol.actions import Action
from rollbook_protocol.entries import Entry, copy_for
from rollbook_protocol.events import LinkReplaced, SeatRemoved, WitnessMissed
from rollbook_protocol.messages import Presence, Pushed
from rollbook_protocol.receipts import Receipt
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat, State
from rollbook_server.table import actions_for
from rollbook_server.web.chores import log_failure
from rollbook_server.web.guest import Guest, frame

# A node that has said nothing for this long is taken for dead.
_FORGET_NODE_S = 25
REMOVED = Refusal("seat_removed", "The GM has removed your seat.")
_REPLACED = Refusal("bad_token", "The GM has replaced this link. Ask for the new one.")


class Attendance(msgspec.Struct, frozen=True):
    """What a node tells the others."""

    node: str
    online: tuple[str, ...]
    witnesses: tuple[str, ...]
    # It is new to the table, and would like theirs.
    asks: bool = False


class Room:
    def __init__(self) -> None:
        self.guests: dict[Guest, None] = {}
        self._elsewhere: dict[str, tuple[float, Attendance]] = {}
        # Seats that the server itself plays.
        self.residents: set[str] = set()
        self._shown: tuple[str, ...] = ()

    @property
    def shared(self) -> bool:
        return bool(self._elsewhere)

    def attendance(self, node: str, *, asks: bool = False) -> Attendance:
        seated = [guest for guest in self.guests if guest.seat.id and not guest.closing]
        witnesses = {g.seat.id for g in seated if g.can_witness and not g.stalled}
        online = {guest.seat.id for guest in seated} | self.residents
        return Attendance(node, tuple(sorted(online)), tuple(sorted(witnesses)), asks)

    def heard(self, attendance: Attendance) -> bool:
        """True where that node was not known."""
        is_new = attendance.node not in self._elsewhere
        self._elsewhere[attendance.node] = (asyncio.get_running_loop().time(), attendance)
        return is_new

    def forget_silent_nodes(self) -> None:
        since = asyncio.get_running_loop().time() - _FORGET_NODE_S
        self._elsewhere = {node: seen for node, seen in self._elsewhere.items() if seen[0] > since}

    def online(self) -> tuple[str, ...]:
        return tuple(sorted({seat for there in self._everywhere() for seat in there.online}))

    def witnesses(self) -> list[str]:
        return sorted({seat for there in self._everywhere() for seat in there.witnesses})

    def show_presence(self, but: Guest | None = None) -> None:
        if (online := self.online()) != self._shown:
            self._shown = online
            text = frame(Presence(online))
            for guest in self.guests:
                if guest is not but:
                    guest.wire.send(text)

    def push(
        self,
        before: State,
        state: State,
        entry: Entry,
        stored: bytes,
        receipt: Receipt,
        ack: tuple[Guest, str] | None,
    ) -> None:
        """Send each guest its copy. Those that are alike are encoded once."""
        named = {seat for part in entry.parts if part.to != "all" for seat in part.to}
        new_actions = state.board is not before.board or state.closed
        frames: dict[str, bytes] = {}
        for guest in self.guests:
            seat = guest.seat.id if guest.seat.id in named else ""
            actions = _changed_actions(guest, state) if new_actions else None
            id = ack[1] if ack and ack[0] is guest else ""
            if id or actions is not None:
                guest.send(Pushed(Raw(copy_for(seat, stored)), receipt, actions, id))
                continue
            if seat not in frames:
                frames[seat] = frame(Pushed(Raw(copy_for(seat, stored)), receipt))
            guest.wire.send(frames[seat])
        if before.declared or state.lanes is before.lanes:
            self._follow_up(entry)

    def _follow_up(self, entry: Entry) -> None:
        for event in entry.events:
            if isinstance(event, SeatRemoved):
                self._dismiss(event.seat, REMOVED)
            elif isinstance(event, LinkReplaced):
                self._dismiss(event.holder, _REPLACED)
            elif isinstance(event, WitnessMissed):
                # A locked phone's socket looks open for a while. It must not hold up each roll.
                for guest in self.guests:
                    guest.stalled |= guest.seat.id == event.witness_seat

    def _dismiss(self, holder: str, why: Refusal) -> None:
        for guest in self.guests:
            if guest.holder == holder:
                guest.dismiss(why)

    def _everywhere(self) -> list[Attendance]:
        return [self.attendance(""), *(there for _, there in self._elsewhere.values())]


def offered(state: State, seat: Seat) -> tuple[Action, ...]:
    """A rule set that fails here costs the seat its buttons, and not its entries."""
    try:
        return actions_for(state, seat)
    except Exception as error:
        log_failure(error)
        return ()


def _changed_actions(guest: Guest, state: State) -> tuple[Action, ...] | None:
    actions = offered(state, guest.seat)
    if actions == guest.actions:
        return None
    guest.actions = actions
    return actions
