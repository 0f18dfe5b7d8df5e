"""A table in memory: it takes commands one at a time, and sends nothing before it is stored."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import msgspec
from msgspec import Raw

from rollbook_protocol import limits
from rollbook_protocol.entries import Entry, copy_for, read_entry
from rollbook_protocol.events import RollDeclared
from rollbook_protocol.messages import Done, Witness
from rollbook_protocol.receipts import Head, Receipt, Signer
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import Seat, State
from rollbook_server.store import Keys, Store, StoreError
from rollbook_server.table import Book, Dealer, to_recall
from rollbook_server.web import shelf
from rollbook_server.web.chores import Chores, as_refusal
from rollbook_server.web.guest import CLOSE_TRY_AGAIN, Guest
from rollbook_server.web.pacing import Bucket
from rollbook_server.web.room import Attendance, Room
from rollbook_server.web.scribe import RETRY_S, Scribe, now_ms
from rollbook_server.web.vigil import Vigil

_ROLL_LOST = Refusal("roll_lost", "The server's store lost this roll before its dice. Roll again.")
_WENT_BACK = Refusal("log_differs", "The server's store lost its last entries. Connecting again.")


class Host:
    def __init__(self, store: Store, table: str, keys: Keys, node: str) -> None:
        self.store = store
        self.table = table
        self.dealer = Dealer(keys.seed)
        self.room = Room()
        self.chores = Chores()
        self.scribe = Scribe(store, table, self.dealer, self, self.chores)
        # Called after each entry. The demo's Gendo plays from here.
        self.on_entry: Callable[[], None] | None = None
        self.deleted = False
        self._node = node
        self._signer = Signer(keys.signing_seed)
        self._buckets: dict[str, Bucket] = {}
        self._vigil: Vigil | None = None
        # Who is told when the entry with this hash, or its witnessed dice, is in.
        self._ack: tuple[str, Guest, str] | None = None
        self._behind = False

    @property
    def state(self) -> State:
        return self.scribe.book.state

    async def start(self) -> None:
        async with self.scribe.lock:
            # Following first, so that nothing falls between the two.
            await self.store.follow(self.table, self)
            await self.scribe.load()
        self._await_witness()
        self.announce(asks=True)

    async def stop(self) -> None:
        self.chores.cancel()
        await self.store.unfollow(self.table)

    def receipt(self) -> Receipt:
        return self._signer.sign(Head(self.table, self.state.seq, self.state.hash))

    def bucket(self, seat: str) -> Bucket:
        """One for all of a seat's sockets."""
        if seat not in self._buckets:
            self._buckets[seat] = Bucket(limits.COMMANDS_PER_SECOND, limits.COMMAND_BURST)
        return self._buckets[seat]

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """The table to oneself, up to date, with no roll waiting."""
        while True:
            if self._vigil:
                await self._vigil.over()
            async with self.scribe.lock:
                await self.scribe.catch_up()
                if not self.state.declared:
                    yield
                    return

    async def play(self, seat: Seat, command: dict[str, str], guest: Guest | None = None) -> None:
        """Store the command's entry, once however often it comes. Raises Refusal or StoreError."""
        key = f"{seat.id}/{command['id']}"
        while True:
            if self._vigil:
                await self._vigil.over()
            async with self.scribe.lock:
                if self.state.declared:
                    continue
                refusal = None
                try:
                    if await self._try(seat, command, key, guest):
                        return
                except Refusal as refused:
                    refusal = refused
                except StoreError:
                    # The write may have gone through, and then the others must hear of it.
                    self.grew(0)
                    raise
                # The refusal may be this node's lag, or the command's own first run.
                seq = await self.store.find(self.table, key)
                stored = await self.store.read(self.table, seq - 1, 2) if seq else []
                if await self.scribe.catch_up():
                    continue
                if stored:
                    _repeat(seat, command, stored, guest)
                    return
                raise refusal if refusal and not seq else StoreError("It did not take the entry.")

    def witness(self, guest: Guest, answer: Witness) -> None:
        asked = self._vigil and (self._vigil.declared.seq, self._vigil.declared.witness_seat)
        if self._vigil and asked == (answer.declared, guest.seat.id):
            self._vigil.answer(bytes.fromhex(answer.witness))

    def announce(self, *, asks: bool = False) -> None:
        news = msgspec.json.encode(self.room.attendance(self._node, asks=asks))
        self.chores.start(self.store.announce(self.table, news))

    # What the store tells its follower.

    def grew(self, seq: int) -> None:
        if (seq == 0 or seq > self.state.seq) and not self._behind:
            self._behind = True
            self.chores.start(self._follow(lost_news=seq == 0))

    def heard(self, news: bytes) -> None:
        attendance = msgspec.json.decode(news, type=Attendance)
        is_new = self.room.heard(attendance)
        self.room.show_presence()
        if is_new or attendance.asks:
            self.announce()

    # What the scribe tells its listener.

    def entered(self, before: Book, entry: Entry, stored: bytes, own: bool) -> None:
        state, ack = self.state, None
        if state.declared or before.state.declared:
            self._await_witness(own)
        commanded = entry.prev if before.state.declared else entry.hash
        if self._ack and self._ack[0] == commanded and not state.declared:
            ack, self._ack = self._ack[1:], None
            if not entry.parts[0].seat:
                ack[0].refuse(_ROLL_LOST, ack[1])
                ack = None
        if self.room.guests:
            self.room.push(before.state, state, entry, stored, self.receipt(), ack)
        if before.state.declared and self.room.shared and any(g.stalled for g in self.room.guests):
            self.announce()
        if self.on_entry:
            self.on_entry()

    def restarted(self) -> None:
        self._await_witness()
        for guest in self.room.guests:
            guest.dismiss(_WENT_BACK, CLOSE_TRY_AGAIN)

    async def _try(
        self, seat: Seat, command: dict[str, str], key: str, guest: Guest | None
    ) -> bool:
        book = self.scribe.book
        recalled = {}
        if wanted := to_recall(book.state, command["text"]):
            found = await shelf.read(self.store, self.table, wanted[0] - 1, len(wanted))
            recalled = dict(zip(wanted, found, strict=True))
        seat = book.state.seats.get(seat.id, seat)
        entry = self.dealer.play(book, seat, command, now_ms(), self.room.witnesses, recalled)
        self._ack = (entry.hash, guest, command["id"]) if guest else None
        return await self.scribe.append(entry, key)

    async def _follow(self, *, lost_news: bool) -> None:
        while True:
            try:
                async with self.scribe.lock:
                    self._behind = False
                    await self.scribe.catch_up()
                break
            except StoreError:
                self._behind = True
                await asyncio.sleep(RETRY_S)
            except Refusal as refusal:
                self.deleted = True
                for guest in self.room.guests:
                    guest.dismiss(refusal)
                return
        if lost_news:
            self.announce(asks=True)

    def _await_witness(self, own: bool = False) -> None:
        declared = self.state.declared
        if self._vigil and self._vigil.declared != declared:
            self._vigil.end()
            self._vigil = None
        if declared and not self._vigil:
            self._vigil = Vigil(declared, self.scribe, self.dealer)
            self.chores.start(self._vigil.keep(own, self._dice_not_stored))

    def _dice_not_stored(self, error: StoreError) -> None:
        refusal = as_refusal(error)
        if self._ack and self._vigil:
            self._ack[1].refuse(refusal, self._ack[2])
            self._ack = None


def _repeat(seat: Seat, command: dict[str, str], stored: list[bytes], guest: Guest | None) -> None:
    """Answer a command from the entry that it made, and the one after."""
    entries = [read_entry(entry) for entry in stored]
    if entries[0].parts[0].command != command:
        raise Refusal("id_reused", "Another command had this id. Give each its own.")
    count = 2 if any(isinstance(event, RollDeclared) for event in entries[0].events) else 1
    if len(entries) < count or not entries[count - 1].parts[0].seat:
        raise Refusal(*_ROLL_LOST.args)
    if guest:
        copies = tuple(Raw(copy_for(seat.id, entry)) for entry in stored[:count])
        guest.send(Done(command["id"], entries[count - 1].seq, copies))
