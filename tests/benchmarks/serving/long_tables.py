"""A command, a rejoin and a cold load, on a short table and on a long one."""

import asyncio
import secrets
import time
from statistics import median

from rollbook_server.store import open_store
from rollbook_server.web.lobby import Lobby
from tests.benchmarks.serving.contenders import contender, open_table


async def table_of(entries, lobby):
    table, tokens = await open_table(lobby)
    async with lobby.hosting(table) as host:
        seat = host.state.seats["s2"]
        while host.state.seq < entries:
            command = {"type": "line", "id": secrets.token_hex(8), "text": "/roll 3d6"}
            command["nonce"] = secrets.token_hex(16)
            command["commitment"] = host.state.lanes[seat.id].commitment
            await host.play(seat, command)
        while host.chores:
            await asyncio.sleep(0.01)
    return table, tokens


async def median_ms(step, times=41):
    spent = []
    for _ in range(times):
        started = time.perf_counter()
        await step()
        spent.append(time.perf_counter() - started)
    return median(spent) * 1e3


async def costs(store, entries):
    async with contender("rollbook", store, 1, prepare=lambda lobby: table_of(entries, lobby)) as c:
        [(name, tokens)] = c.seating
        opened = await open_store(**c.store)

        async def cold_load():
            lobby = Lobby(opened)
            async with lobby.hosting(name):
                pass
            await lobby.close()

        async def rejoin():
            (await c.connect(None, name, tokens[1])).transport.abort()

        async def command():
            done = asyncio.Event()
            c.tables[0].on_done = lambda *_: done.set()
            c.tables[0].roll()
            await done.wait()

        await c.seat(c.seating)
        figures = {"cold load": await median_ms(cold_load), "rejoin": await median_ms(rejoin)}
        await opened.close()
        return {"command": await median_ms(command), **figures}
