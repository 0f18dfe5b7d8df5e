"""The tables that this node has in memory."""

import asyncio
import re
import secrets
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from rollbook_protocol.canon import canon
from rollbook_protocol.events import LogBroken
from rollbook_protocol.links import TABLE_ID
from rollbook_protocol.messages import NewTable
from rollbook_protocol.receipts import Signer
from rollbook_protocol.refusal import Refusal
from rollbook_server.store import Keys, Record, Store, StoreError
from rollbook_server.table import Dealer
from rollbook_server.web import metrics, tokens
from rollbook_server.web.demo import DEMO, Sparring
from rollbook_server.web.host import Host
from rollbook_server.web.scribe import now_ms

IDLE_S = 120
_ROUND_S = 10
_DRAIN_S = 5


class Lobby:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.draining = False
        self._node = secrets.token_hex(8)
        self._hosts: dict[str, Host] = {}
        self._visits: Counter[str] = Counter()
        self._left_at: dict[str, float] = {}
        # A table is loaded, or put away, by one task at a time.
        self._moving: dict[str, asyncio.Task[None]] = {}

    async def open_table(self, wish: NewTable, prefix: str = "") -> tuple[str, str]:
        """The new table's id, and the GM's token."""
        table, token = prefix + secrets.token_hex(6), tokens.new_token()
        keys = Keys(secrets.token_bytes(32), secrets.token_bytes(32))
        entry = Dealer(keys.seed).open(table, Signer(keys.signing_seed).key, wish, now_ms())
        grants = tokens.gm_grants(token)
        await self.store.create(
            table, keys, Record(1, entry.prev, entry.hash, canon(entry), "", grants)
        )
        return table, token

    @asynccontextmanager
    async def visit(self, table: str, token: str) -> AsyncIterator[tuple[Host, str]]:
        """The table and the token's holder. A wrong token loads nothing."""
        if self.draining:
            raise Refusal("shutting_down", "This server is stopping. Try again in a moment.")
        if not re.fullmatch(TABLE_ID, table):
            raise tokens.no_table()
        holder = tokens.holder_of(await self.store.grants(table), token)
        async with self.hosting(table) as host:
            yield host, holder

    @asynccontextmanager
    async def hosting(self, table: str) -> AsyncIterator[Host]:
        """The table, which stays in memory meanwhile."""
        self._visits[table] += 1
        try:
            while table in self._moving or table not in self._hosts or self._hosts[table].deleted:
                if table not in self._moving:
                    self._moving[table] = asyncio.create_task(self._move(table, load=True))
                await asyncio.shield(self._moving[table])
            yield self._hosts[table]
        finally:
            self._visits[table] -= 1
            if not self._visits[table]:
                del self._visits[table]
            if table in self._hosts:
                self._left_at[table] = asyncio.get_running_loop().time()

    async def mark_restored(self, table: str) -> None:
        """Tell the table that it comes from a backup, and move its lanes on."""
        async with self.hosting(table) as host, host.scribe.lock:
            await host.scribe.record_break(LogBroken("restored"))
        await self._move(table, load=False)

    async def tend(self) -> None:
        """For ever: put idle tables away, and keep other nodes told of who is here."""
        while True:
            await asyncio.sleep(_ROUND_S)
            idle_since = asyncio.get_running_loop().time() - IDLE_S
            for table, host in list(self._hosts.items()):
                if table in self._moving:
                    continue
                if table not in self._visits and self._left_at.get(table, 0) <= idle_since:
                    self._moving[table] = asyncio.create_task(self._move(table, load=False))
                elif host.room.shared:
                    host.room.forget_silent_nodes()
                    host.room.show_presence()
                    host.announce()

    async def drain(self) -> None:
        """Take no more commands, and let those under way reach the store."""
        self.draining = True
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_S):
                for host in list(self._hosts.values()):
                    while host.state.declared or host.scribe.lock.locked():
                        await asyncio.sleep(0.01)

    async def close(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_S):
                await asyncio.gather(
                    *(self._move(table, load=False) for table in list(self._hosts))
                )

    async def _move(self, table: str, *, load: bool) -> None:
        """Put the table away, and with `load` bring it in afresh."""
        try:
            if old := self._hosts.pop(table, None):
                self._left_at.pop(table, None)
                with suppress(StoreError):
                    await old.stop()
            if load:
                self._hosts[table] = await self._load(table)
        finally:
            self._moving.pop(table, None)
            metrics.TABLES.set(len(self._hosts))

    async def _load(self, table: str) -> Host:
        keys = await self.store.keys(table)
        if keys is None:
            raise tokens.no_table()
        host = Host(self.store, table, keys, self._node)
        try:
            await host.start()
        except Exception:
            await host.stop()
            raise
        if table.startswith(DEMO):
            host.on_entry = Sparring(host).wake
            host.on_entry()
        return host
