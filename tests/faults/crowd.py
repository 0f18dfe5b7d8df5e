"""Tables of real clients that keep rolling, with each table's seats spread over the nodes."""

import asyncio
import json
import secrets
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager

from msgspec.structs import replace

from rollbook_client import Client, Refusal, Server, Table
from rollbook_protocol.links import Link
from tests.faults.promises import Diary, check_promises

PATIENCE_S = 90


def at(url, link):
    return replace(Link.parse(link), server=url)


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():
            await asyncio.sleep(0.005)


async def rollbook(*words):
    command = [sys.executable, "-m", "rollbook_cli", *map(str, words), "--json"]
    return json.loads(await asyncio.to_thread(subprocess.check_output, command))


class Party:
    """A GM, Ana and Bo."""

    def __init__(self, links, seats):
        self.links = links
        self.seats = seats
        self.clients = self.gm, self.ana, self.bo = [client for client, _ in seats]

    async def check(self, *, may_lose=False):
        """Call it when nobody is typing."""
        await until(lambda: all(client.connected for client in self.clients))
        await self.gm.send(f"good night # {secrets.token_hex(6)}")
        while True:
            await until(lambda: len({(c.state.hash, c.unanswered) for c in self.clients}) == 1)
            head = self.gm.state.hash
            export = b"".join([piece async for piece in self.gm.table.export()])
            # A late dispute, or a late witness of a loss, may still add an entry.
            if head.encode() in export.splitlines()[-1] and self.gm.state.hash == head:
                return check_promises(export, self.seats, may_lose=may_lose)


@asynccontextmanager
async def party(urls, rules="freeform", **choices):
    links = await Server(urls[0]).open_table("Faults", rules, **choices)
    joined = [(await Table(links.invite).join(name)).link for name in ("Ana", "Bo")]
    async with AsyncExitStack() as stack:
        seats = []
        for number, link in enumerate([links.gm, *joined]):
            diary = Diary()
            client = Client(at(urls[number % len(urls)], link), listener=diary)
            seats.append((await stack.enter_async_context(client), diary))
        yield Party(links, seats)


class Crowd:
    def __init__(self, parties):
        self.parties = parties
        self._rolls = {client: 0 for each in parties for client in each.clients}
        self._rolling = True
        self._tasks = [asyncio.create_task(self._roll(client)) for client in self._rolls]

    async def plays_on(self, rolls=3):
        """Wait until every seat has had more rolls acknowledged."""
        goal = {client: count + rolls for client, count in self._rolls.items()}

        def reached():
            for task in self._tasks:
                if task.done():
                    task.result()
            return all(self._rolls[client] >= count for client, count in goal.items())

        await until(reached)

    async def check(self, *, may_lose=False):
        await self.plays_on()
        self._rolling = False
        await asyncio.gather(*self._tasks)
        return [await each.check(may_lose=may_lose) for each in self.parties]

    def stop(self):
        for task in self._tasks:
            task.cancel()

    async def _roll(self, client):
        while self._rolling:
            verb = "/gmroll" if self._rolls[client] % 4 == 3 else "/roll"
            try:
                await client.send(f"{verb} 3d6 # {secrets.token_hex(6)}")
                self._rolls[client] += 1
            except Refusal as refusal:
                # It comes only with a `log_broken`, which is judged at the end.
                if refusal.code != "roll_lost":
                    raise
            await asyncio.sleep(0.05)


@asynccontextmanager
async def crowd(urls, tables=4):
    async with AsyncExitStack() as stack:
        turned = [urls[n % len(urls) :] + urls[: n % len(urls)] for n in range(tables)]
        everyone = Crowd([await stack.enter_async_context(party(each)) for each in turned])
        stack.callback(everyone.stop)
        await everyone.plays_on()
        yield everyone
