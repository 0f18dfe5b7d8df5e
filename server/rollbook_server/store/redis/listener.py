"""One subscribed connection. When it ends, for any reason, it reports its tables as lost."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from redis import exceptions
from redis.asyncio.connection import AbstractConnection

from rollbook_server.store.contract import StoreError
from rollbook_server.store.redis.layout import table_of
from rollbook_server.store.redis.link import (
    LINK_ERRORS,
    REPLY_TIMEOUT_S,
    Command,
    connect,
    pack_command,
)
from rollbook_server.store.redis.url import Address, RedisUrl

QUIET_S = 2


class Listener:
    def __init__(
        self,
        url: RedisUrl,
        address: Address,
        hear: Callable[[str, bytes], None],
        lose: Callable[[str], None],
    ) -> None:
        self._hear = hear
        self._lose = lose
        self._confirmed: dict[str, asyncio.Future[bool]] = {}
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._heard_at = time.monotonic()
        self._pinged_at: float | None = None
        self.task = asyncio.create_task(self._run(url, address))
        self.task.add_done_callback(self._ended)

    async def add(self, table: str, subscribe: Command) -> bool:
        if table not in self._confirmed:
            self._confirmed[table] = asyncio.get_running_loop().create_future()
            self._outbox.put_nowait(pack_command(subscribe))
        return await asyncio.shield(self._confirmed[table])

    def drop(self, table: str, unsubscribe: Command) -> None:
        if self._forget(table):
            self._outbox.put_nowait(pack_command(unsubscribe))

    def check(self) -> None:
        """A dead connection is as silent as a quiet one, until it is asked."""
        now = time.monotonic()
        if self._pinged_at is not None:
            if now - self._pinged_at > REPLY_TIMEOUT_S:
                self.task.cancel()
        elif now - self._heard_at > QUIET_S:
            self._pinged_at = now
            self._outbox.put_nowait(pack_command(("PING",)))

    async def _run(self, url: RedisUrl, address: Address) -> None:
        with suppress(StoreError, *LINK_ERRORS):
            connection = await connect(address, url.login, url.tls_files)
            sender = asyncio.create_task(self._send(connection))
            try:
                while True:
                    await self._receive(connection)
                    self._heard_at, self._pinged_at = time.monotonic(), None
            finally:
                sender.cancel()
                await connection.disconnect(nowait=True)

    async def _send(self, connection: AbstractConnection) -> None:
        with suppress(*LINK_ERRORS):
            while True:
                await connection.send_packed_command(await self._outbox.get(), check_health=False)
        self.task.cancel()

    async def _receive(self, connection: AbstractConnection) -> None:
        try:
            reply = await connection.read_response()
        except exceptions.ResponseError as error:
            # A Redis with a full disk answers PING like this, and still passes messages.
            if "MISCONF" in str(error):
                return
            raise
        match reply:
            case [b"message" | b"smessage", channel, message]:
                self._hear(table_of(channel), message)
            case [b"subscribe" | b"ssubscribe", channel, _]:
                confirmed = self._confirmed.get(table_of(channel))
                if confirmed and not confirmed.done():
                    confirmed.set_result(True)
            case [b"unsubscribe" | b"sunsubscribe", channel, _]:
                # We did not ask: its slot moved to another shard.
                table = table_of(channel)
                if table in self._confirmed and self._confirmed[table].done():
                    self._forget(table)
                    self._lose(table)

    def _forget(self, table: str) -> bool:
        confirmed = self._confirmed.pop(table, None)
        if confirmed and not confirmed.done():
            confirmed.set_result(False)
        return confirmed is not None

    def _ended(self, _: object) -> None:
        for table in list(self._confirmed):
            self._forget(table)
            self._lose(table)
