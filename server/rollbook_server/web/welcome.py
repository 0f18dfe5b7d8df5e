"""Letting a client in, and bringing it up to date."""

from msgspec import Raw

from rollbook_protocol.entries import copy_for, read_entry
from rollbook_protocol.events import LogBroken
from rollbook_protocol.messages import PROTOCOL, Hello, Welcome
from rollbook_protocol.receipts import Receipt
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import SPECTATOR, Seat, State
from rollbook_server.table import state_for
from rollbook_server.web import shelf
from rollbook_server.web.guest import Guest
from rollbook_server.web.host import Host
from rollbook_server.web.room import REMOVED, offered
from rollbook_server.web.tokens import INVITE, holder_of

# A client that missed more gets a snapshot and the tail.
MISSED_ENTRIES = 1000
TAIL_ENTRIES = 50
_WELCOME_BYTES = 2_000_000


def seat_of(state: State, holder: str) -> Seat:
    if holder == INVITE:
        message = "This is the invite. Take a seat with it first: rollbook join LINK --name NAME"
        raise Refusal("not_seated", message)
    seat = state.seats.get(holder, SPECTATOR)
    if seat.removed:
        raise Refusal(*REMOVED.args)
    return seat


async def welcome(host: Host, guest: Guest, hello: Hello) -> None:
    # Under the lock no entry can slip in between the catch-up and the first push.
    async with host.scribe.lock:
        guest.holder = holder_of(await host.store.grants(host.table), hello.token)
        await host.scribe.catch_up()
        guest.seat = seat_of(host.state, guest.holder)
        if hello.receipt:
            await _check_receipt(host, hello.receipt)
        state = host.state
        missed, differs = await _missed(host, hello)
        entries = await _tail(host) if missed is None else missed
        shelf.check_end(entries, state.hash)
        guest.can_witness = hello.witness and guest.seat.role == "player"
        guest.actions = offered(state, guest.seat)
        host.room.guests[guest] = None
        message = Welcome(
            PROTOCOL,
            guest.seat,
            tuple(Raw(copy_for(guest.seat.id, stored)) for stored in entries),
            host.receipt(),
            guest.actions,
            host.room.online(),
            state_for(state, guest.seat.id) if missed is None else None,
            differs,
        )
        guest.send(message)
    host.room.show_presence(but=guest)
    if host.room.shared:
        host.announce()


def farewell(host: Host, guest: Guest) -> None:
    host.room.guests.pop(guest, None)
    host.room.show_presence()
    if host.room.shared:
        host.announce()


async def _check_receipt(host: Host, receipt: Receipt) -> None:
    """A client may hold the only sign that entries were lost. The signature shows it is true."""
    head, state = receipt.receipt, host.state
    if head.table != host.table or head.hash == state.hash or head.hash in state.lost:
        return
    known = 0 < head.seq <= state.seq and await shelf.holds(
        host.store, host.table, head.seq, head.hash
    )
    if not known and receipt.is_signed_by(state.key):
        await host.scribe.record_break(LogBroken("lost", head.seq, head.hash))


async def _missed(host: Host, hello: Hello) -> tuple[list[bytes] | None, bool]:
    """The entries after the client's last, or None where it needs a snapshot; and `differs`."""
    gap = host.state.seq - hello.seq
    if not hello.seq or gap < 0:
        return None, gap < 0
    if gap == 0:
        return ([], False) if hello.hash == host.state.hash else (None, True)
    near = gap <= MISSED_ENTRIES
    found = await shelf.read(host.store, host.table, hello.seq - 1, gap + 1 if near else 1)
    if read_entry(found[0]).hash != hello.hash:
        return None, True
    fits = near and sum(map(len, found)) <= _WELCOME_BYTES
    return (found[1:] if fits else None), False


async def _tail(host: Host) -> list[bytes]:
    count = min(TAIL_ENTRIES, host.state.seq)
    tail = await shelf.read(host.store, host.table, host.state.seq - count, count)
    while len(tail) > 1 and sum(map(len, tail)) > _WELCOME_BYTES:
        del tail[0]
    return tail
