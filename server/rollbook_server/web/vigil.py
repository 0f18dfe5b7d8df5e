"""The wait for a declared roll's witness. The table does nothing else meanwhile."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from rollbook_protocol import limits
from rollbook_protocol.entries import Entry
from rollbook_protocol.state import Declared
from rollbook_server.store import StoreError
from rollbook_server.table import Book, Dealer
from rollbook_server.web.scribe import RETRY_S, Scribe, now_ms


class Vigil:
    """One for each declaration, on every node: any of them may be the one that rolls."""

    def __init__(self, declared: Declared, scribe: Scribe, dealer: Dealer) -> None:
        self.declared = declared
        self._scribe = scribe
        self._dealer = dealer
        self._answer: bytes | None = None
        self._trouble = ""
        self._news = asyncio.Event()
        self._over = asyncio.Event()

    def answer(self, witness: bytes) -> None:
        self._answer = self._answer or witness
        self._news.set()

    def end(self) -> None:
        """The log has moved on."""
        self._trouble = ""
        self._news.set()
        self._over.set()

    async def over(self) -> None:
        """Raises StoreError while the dice cannot be stored, so that no seat waits in silence."""
        while not self._trouble:
            with suppress(TimeoutError):
                async with asyncio.timeout(RETRY_S):
                    await self._over.wait()
                    return
        raise StoreError(self._trouble)

    async def keep(self, own: bool, troubled: Callable[[StoreError], None]) -> None:
        # The node that asked gives up first. The others do so in case it has died.
        patience_s = limits.WITNESS_WAIT_MS / 1000 + (0 if own else 1)
        while not self._over.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(patience_s):
                    await self._news.wait()
            if self._over.is_set():
                return
            try:
                await self._roll()
            except StoreError as error:
                self._trouble = "" if self._over.is_set() else str(error)
                troubled(error)
                await asyncio.sleep(RETRY_S)

    async def _roll(self) -> None:
        if self._trouble and not self._answer:
            # Another node may hold the answer. Once the store takes writes, wait again for that.
            await self._scribe.keep_snapshot()
            self._trouble = ""
            return
        async with self._scribe.lock:
            await self._scribe.append_anyhow(self._dice)

    def _dice(self, book: Book) -> Entry | None:
        if book.state.declared != self.declared:
            return None
        return self._dealer.resolve(book, self._answer, now_ms())
