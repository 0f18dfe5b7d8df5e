"""Keeps a table's book in step with its stream, and appends to it."""

import asyncio
import time
from collections.abc import Callable, Mapping
from typing import Protocol

from rollbook_protocol.canon import canon
from rollbook_protocol.entries import Entry, read_entry
from rollbook_protocol.events import LogBroken
from rollbook_server.store import Record, Store
from rollbook_server.table import Book, Dealer, enter
from rollbook_server.web import metrics, shelf
from rollbook_server.web.chores import Chores, log
from rollbook_server.web.tokens import no_table

RETRY_S = 0.5


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Listener(Protocol):
    def entered(self, before: Book, entry: Entry, stored: bytes, own: bool) -> None:
        """The book has a new entry, which this node (`own`) or another stored."""

    def restarted(self) -> None:
        """The book went back to what the store still holds."""


class Scribe:
    """Hold `lock` around each of these calls, and the decision that leads to it."""

    def __init__(
        self, store: Store, table: str, dealer: Dealer, listener: Listener, chores: Chores
    ) -> None:
        self.lock = asyncio.Lock()
        self.book = Book()
        self._store = store
        self._table = table
        self._dealer = dealer
        self._listener = listener
        self._chores = chores
        # A loss that is known, and not yet in the log.
        self._unrecorded: LogBroken | None = None

    async def load(self) -> None:
        book = await shelf.load_book(self._store, self._table)
        if not book.state.seq:
            raise no_table()
        self.book = book

    async def append(
        self, entry: Entry, command: str = "", grants: Mapping[str, str] | None = None
    ) -> bool:
        """False where the stream has moved on, or holds the command already."""
        if self._unrecorded:
            return False
        return await self._append(entry, command, grants or {})

    async def append_anyhow(self, make: Callable[[Book], Entry | None]) -> None:
        """Decide again after each conflict, until the entry is stored or no longer wanted."""
        while (entry := make(self.book)) and not await self.append(entry):
            await self.catch_up()

    async def catch_up(self) -> bool:
        """Take in what other nodes stored, and notice what the store lost. True on any change."""
        start = self.book
        if not await self._read_on():
            state = self.book.state
            await self.load()
            self._unrecorded = LogBroken("lost", state.seq, state.hash)
            self._listener.restarted()
        if self._unrecorded:
            await self.record_break(self._unrecorded)
        return self.book is not start

    async def record_break(self, broken: LogBroken) -> None:
        """No other entry is stored before this one, as it could use a secret a second time."""
        self._unrecorded = broken
        while not (self.book.state.closed or broken.hash in self.book.state.lost):
            if await self._append(self._dealer.mark_broken(self.book, broken, now_ms()), "", {}):
                metrics.BREAKS.inc()
                log.warning("Table %s may have lost entries (%s).", self._table, broken.cause)
                break
            if not await self._read_on():
                await self.load()
                self._listener.restarted()
        self._unrecorded = None

    async def keep_snapshot(self) -> None:
        """This one needs no lock."""
        await self._store.keep_snapshot(self._table, shelf.snapshot(self.book))

    async def _append(self, entry: Entry, command: str, grants: Mapping[str, str]) -> bool:
        stored = canon(entry)
        # Folded first, so that nothing is stored which could not be opened again.
        after = enter(self.book, entry)
        record = Record(entry.seq, entry.prev, entry.hash, stored, command, grants)
        if not await self._store.append(self._table, record):
            metrics.CONFLICTS.inc()
            return False
        metrics.ENTRIES.inc()
        before, self.book = self.book, after
        self._listener.entered(before, entry, stored, True)
        if entry.seq % shelf.SNAPSHOT_EVERY == 0:
            self._chores.start(self.keep_snapshot())
        return True

    async def _read_on(self) -> bool:
        """False where the stream no longer holds the book's last entry."""
        while True:
            state = self.book.state
            # From that entry itself, so one read also shows that it is still there.
            page = await self._store.read(self._table, state.seq - 1, shelf.PAGE)
            if not page or read_entry(page[0]).hash != state.hash:
                return False
            for stored in page[1:]:
                entry = read_entry(stored)
                before, self.book = self.book, enter(self.book, entry)
                self._listener.entered(before, entry, stored, False)
            if len(page) < shelf.PAGE:
                return True
