"""Three nodes on one Redis, with every table spread over all three, under load."""

import asyncio
from contextlib import AsyncExitStack

import httpx

from rollbook_client import Client
from rollbook_protocol.events import LogBroken
from tests.faults.crowd import crowd, until
from tests.faults.promises import Diary
from tests.support.wire import chat, wire


def assert_unbroken(logs):
    events = [event for log in logs for entry in log for event in entry.events]
    assert not any(isinstance(event, LogBroken) for event in events)


async def readiness(node):
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as http:
        return [(await http.get(node.url + path)).status_code for path in ("/healthz", "/readyz")]


async def test_nodes_are_killed_in_turn(nodes, urls):
    async with crowd(urls) as everyone:
        for node in nodes:
            node.kill()
            await asyncio.to_thread(node.start)
            await everyone.plays_on()
        assert_unbroken(await everyone.check())


async def test_redis_is_killed(redis, nodes, urls):
    async with crowd(urls) as everyone:
        for _ in range(2):
            redis.kill()
            assert await readiness(nodes[0]) == [200, 503]
            await asyncio.to_thread(redis.start)
            await everyone.plays_on()
        assert await readiness(nodes[0]) == [200, 200]
        assert_unbroken(await everyone.check())


async def test_redis_is_full_for_a_while(redis, urls):
    async with crowd(urls) as everyone:
        redis.call("CONFIG", "SET", "maxmemory", 1)
        try:
            async with wire(everyone.parties[0].ana.link) as seat:
                await seat.send(chat("anyone there?"))
                refused = await seat.next("refused")
        finally:
            redis.call("CONFIG", "SET", "maxmemory", 0)
        assert refused["code"] == "store_unavailable"
        assert "is full" in refused["message"]
        logs = await everyone.check()
        assert "anyone there?" not in str(logs)
        assert_unbroken(logs)


async def test_every_client_reconnects_at_once(nodes, urls):
    async with crowd(urls) as everyone, AsyncExitStack() as stack:

        async def watch(table):
            diary = Diary()
            watcher = Client(table.links.watch, listener=diary)
            table.seats.append((await stack.enter_async_context(watcher), diary))
            table.clients.append(watcher)

        await asyncio.gather(*map(watch, everyone.parties * 12))
        for node in nodes:
            node.kill()
        await until(lambda: not any(c.connected for t in everyone.parties for c in t.clients))
        await asyncio.gather(*(asyncio.to_thread(node.start) for node in nodes))
        assert_unbroken(await everyone.check())
