"""The ways in which the tables roll."""

import asyncio
import time
from statistics import quantiles
from typing import NamedTuple


class Figures(NamedTuple):
    per_second: float
    p50_ms: float
    p99_ms: float
    cpu_ms: float


async def measure(contender, seconds, rate=None):
    """At `rate` commands a second, or with each table rolling again as soon as it can."""
    delays, tables = [], contender.tables
    started, cpu = time.perf_counter(), contender.cpu_s()

    def done(table, delay):
        delays.append(delay)
        if not rate and time.perf_counter() < started + seconds:
            table.roll()

    for table in tables:
        table.on_done = done
        if not rate:
            table.roll()
    for n in range(int((rate or 0) * seconds)):
        await asyncio.sleep(max(0, started + n / rate - time.perf_counter()))
        if not tables[n % len(tables)].waiting:
            tables[n % len(tables)].roll()
    await asyncio.sleep(max(0, started + seconds - time.perf_counter()))
    async with asyncio.timeout(60):
        while any(table.waiting for table in tables):
            await asyncio.sleep(0.001)
    elapsed, cpu = time.perf_counter() - started, contender.cpu_s() - cpu
    cuts = quantiles(delays, n=100)
    return Figures(len(delays) / elapsed, cuts[49] * 1e3, cuts[98] * 1e3, cpu / len(delays) * 1e3)
