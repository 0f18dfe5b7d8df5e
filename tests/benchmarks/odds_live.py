"""How long live rolls take on a server, idle and while a GM's large simulation runs."""

import asyncio
import tempfile
import time
from statistics import quantiles

import httpx

from rollbook_protocol import limits
from tests.support.server import ServerProcess
from tests.web.wire import Server

SPELLS, SECONDS = 6, 5
# Under a seat's rate limit, or its pacing is all that would be measured.
PAUSE = 1.1 / limits.COMMANDS_PER_SECOND
FIGHTS = 250_000


async def roll_while(socket, going):
    times = []
    while going():
        started = time.perf_counter()
        await socket.play("/roll 3d6")
        times.append(time.perf_counter() - started)
        await asyncio.sleep(PAUSE)
    return times


async def measure(server):
    war = await server.open_table("degenesis")
    gm = await server.sit(war["gm"])
    await gm.play("/add spit x4 side party")
    await gm.play("/add gendo x6")

    async def simulate(fights):
        response = await server.call("POST", war["gm"], "/odds/fight", json={"fights": fights})
        assert response.json()["fights"] == fights

    await simulate(1)
    roller = await server.sit((await server.open_table())["gm"])
    idle, busy = [], []
    # In turns, so that whatever else the machine does falls on both alike.
    for _ in range(SPELLS):
        until = time.monotonic() + SECONDS
        idle += await roll_while(roller, lambda until=until: time.monotonic() < until)
        running = asyncio.create_task(simulate(FIGHTS))
        busy += await roll_while(roller, lambda running=running: not running.done())
        await running
    return idle, busy


async def main():
    with tempfile.TemporaryDirectory() as folder, ServerProcess(folder) as process:
        async with httpx.AsyncClient(base_url=process.url, trust_env=False, timeout=150) as http:
            idle, busy = await measure(Server(process.url, http))
    print(f"{'':34}{'rolls':>7}{'p50 ms':>8}{'p99 ms':>8}")
    worst = []
    for name, times in (("idle", idle), (f"beside {FIGHTS:,} fights of 4 to 6", busy)):
        cuts = quantiles(times, n=100)
        worst.append(cuts[98])
        print(f"{name:34}{len(times):7}{cuts[49] * 1e3:8.2f}{cuts[98] * 1e3:8.2f}")
    print(f"p99 is {worst[1] / worst[0]:.2f} times its idle value")


if __name__ == "__main__":
    asyncio.run(main())
