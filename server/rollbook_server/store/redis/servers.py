"""Which server holds a table, now: the only one, Sentinel's primary, or a cluster's shard."""

import asyncio
from bisect import bisect_right
from contextlib import suppress
from typing import Any

from redis import exceptions

from rollbook_server.store.contract import StoreError
from rollbook_server.store.redis.layout import SOURCES
from rollbook_server.store.redis.link import (
    CONNECT_TIMEOUT_S,
    Command,
    Link,
    Unreachable,
    explained,
)
from rollbook_server.store.redis.url import Address, RedisUrl

LOOK_AGAIN_S = 1
# How long a command waits while its slot moves between shards.
RESHARD_PAUSES_S = (0, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 1, 2)
RESHARDING = (exceptions.AskError, exceptions.TryAgainError)


class Servers:
    def __init__(self, url: RedisUrl) -> None:
        self.url = url
        self.links: dict[Address, Link] = {}
        # Sorted: the first slot of each range, and its server.
        self._starts: list[int] = []
        self._owners: list[Link] = []
        # Who can be asked where the data is. The last to answer comes first.
        self._guides = list(url.addresses)
        self._guide: Link | None = None
        self._looking: asyncio.Task[None] | None = None
        self._watcher: asyncio.Task[None] | None = None

    async def start(self) -> None:
        if self.url.kind == "single":
            await self._assign([(0, self.url.addresses[0])])
        else:
            await self.look_again()
            self._watcher = asyncio.create_task(self._watch())

    def holder(self, slot: int) -> Link:
        return self._owners[bisect_right(self._starts, slot) - 1]

    async def call(self, slot: int, command: Command) -> Any:
        pauses = iter(RESHARD_PAUSES_S)
        while True:
            link = self.holder(slot)
            try:
                reply = await link.send(command)
            except Unreachable:
                await self.look_again()
                if self.holder(slot) is link:
                    raise
                continue
            if not isinstance(reply, exceptions.ResponseError):
                return reply
            if isinstance(reply, exceptions.NoScriptError):
                command = ("EVAL", SOURCES[command[1]], *command[2:])
            elif isinstance(reply, RESHARDING) and (pause_s := next(pauses, None)) is not None:
                await asyncio.sleep(pause_s)
                await self.look_again()
            else:
                raise explained(reply, link.address)

    async def look_again(self) -> None:
        """All who ask at once share one look."""
        if self.url.kind == "single":
            return
        if not self._looking or self._looking.done():
            self._looking = asyncio.create_task(self._look())
        await asyncio.shield(self._looking)

    async def close(self) -> None:
        tasks = [task for task in (self._watcher, self._looking) if task]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for link in list(self.links.values()):
            await link.drain()
            await link.close()
        if self._guide:
            await self._guide.close()

    async def _watch(self) -> None:
        """A primary that was replaced may go on answering, so we do not wait for an error."""
        while True:
            await asyncio.sleep(LOOK_AGAIN_S)
            with suppress(StoreError):
                await self.look_again()

    async def _look(self) -> None:
        failures = []
        for address in list(self._guides):
            try:
                async with asyncio.timeout(CONNECT_TIMEOUT_S):
                    ranges = await self._ask(address)
            except (StoreError, TimeoutError) as error:
                failures.append(
                    error if isinstance(error, StoreError) else explained(error, address)
                )
                continue
            shards = [owner for _, owner in ranges] if self.url.kind == "cluster" else []
            self._guides = list(dict.fromkeys([address, *shards, *self.url.addresses]))
            await self._assign(ranges)
            return
        # Those that we know go on serving while nobody can name a better one.
        if not self._owners:
            raise min(failures, key=lambda failure: isinstance(failure, Unreachable))

    async def _ask(self, address: Address) -> list[tuple[int, Address]]:
        url = self.url
        if not self._guide or self._guide.address != address:
            if self._guide:
                await self._guide.close()
            login = url.sentinel_login if url.kind == "sentinel" else url.login
            self._guide = Link(address, login, url.tls_files)
        if url.kind == "sentinel":
            primary = await ask(self._guide, ("SENTINEL", "GET-MASTER-ADDR-BY-NAME", url.service))
            if not primary:
                raise StoreError(f"The Sentinel at {address} knows no service {url.service}.")
            return [(0, Address(primary[0].decode(), int(primary[1])))]
        slots = await ask(self._guide, ("CLUSTER", "SLOTS"))
        if not slots:
            raise StoreError(f"The cluster at {address} has no slots yet. Finish creating it.")
        return sorted(
            (first, Address(host.decode() if host else address.host, port))
            for first, _, (host, port, *_), *_ in slots
        )

    async def _assign(self, ranges: list[tuple[int, Address]]) -> None:
        before = self.links
        self.links = {
            address: before.get(address) or Link(address, self.url.login, self.url.tls_files)
            for address in {owner for _, owner in ranges}
        }
        self._starts = [first for first, _ in ranges]
        self._owners = [self.links[owner] for _, owner in ranges]
        for address in before.keys() - self.links.keys():
            await before[address].close()


async def ask(link: Link, command: Command) -> Any:
    """A command for one server, whichever tables it holds."""
    reply = await link.send(command)
    if isinstance(reply, exceptions.ResponseError):
        raise explained(reply, link.address)
    return reply
