"""Rollbook beside a bare relay and boardgame.io: python -m tests.benchmarks.serving"""

import argparse
import asyncio
import resource
import shutil
import tempfile
from collections import defaultdict
from functools import partial
from statistics import median

import uvloop

from tests.benchmarks.serving.contenders import SEATS, contender, install_peers, open_table
from tests.benchmarks.serving.loads import Figures, measure
from tests.benchmarks.serving.long_tables import costs

STEADY_RATE = 500


async def rolling(args, peers):
    entrants = [(name, store) for store in args.stores for name in ("relay", "rollbook")]
    entrants += [("boardgame.io", "memory")] if peers else []
    runs = defaultdict(list)
    prepare = partial(open_table, witness=args.witness)
    # In rounds, so that a slow spell of the machine falls on all alike.
    for _ in range(args.rounds):
        for name, store in entrants:
            async with contender(name, store, args.tables, peers=peers, prepare=prepare) as running:
                await running.seat(running.seating)
                await measure(running, 1)
                runs[name, store, "steady"].append(
                    await measure(running, args.seconds, STEADY_RATE)
                )
                runs[name, store, "full"].append(await measure(running, args.seconds))
    got = {key: Figures(*map(median, zip(*run, strict=True))) for key, run in runs.items()}
    for load, title in (("full", "as fast as they can"), ("steady", f"{STEADY_RATE} a second")):
        print(f"\n{args.tables} tables of {SEATS} seats, rolling {title}")
        print(f"{'':24}{'commands/s':>11}{'p50 ms':>9}{'p99 ms':>9}{'CPU ms':>9}")
        for name, store in entrants:
            rate, p50, p99, cpu = got[name, store, load]
            print(f"{f'{name}, {store}':24}{rate:11.0f}{p50:9.2f}{p99:9.2f}{cpu:9.3f}")
    print()
    for store in args.stores:
        ours = got["rollbook", store, "full"].per_second
        print(f"{store}: {ours / got['relay', store, 'full'].per_second:.2f} x the relay's rate")
        if peers:
            theirs = got["boardgame.io", "memory", "full"].per_second
            print(f"{store}: {ours / theirs:.2f} x boardgame.io's rate")
        p99 = got["rollbook", store, "steady"].p99_ms / got["relay", store, "steady"].p99_ms
        print(f"{store}: {p99:.2f} x the relay's p99 at {STEADY_RATE} a second")


async def idle(args):
    each = {}
    for name in ("relay", "rollbook"):
        async with contender(name, args.stores[0], args.sockets // SEATS + 1) as running:
            await running.seat(running.seating[:1])
            before = running.memory()
            await running.seat(running.seating[1:])
            await asyncio.sleep(1)
            each[name] = (running.memory() - before) / args.sockets / 1024
    print(f"\nMemory for each of {args.sockets} idle sockets, with its share of its table")
    print(", ".join(f"{name} {kib:.1f} KiB" for name, kib in each.items()), end=": ")
    print(f"{each['rollbook'] / each['relay']:.2f} x")


async def long(args):
    print(f"\nMedian ms at 100 entries, and at {args.entries}")
    for store in args.stores:
        short, large = await costs(store, 100), await costs(store, args.entries)
        for what, ms in short.items():
            print(f"{f'{store}, {what}':24}{ms:9.2f}{large[what]:9.2f}{large[what] / ms:8.2f} x")


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["rolling", "idle", "long"])
    parser.add_argument("--stores", nargs="+", default=["sqlite", "redis"])
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--witness", default="gm", choices=["gm", "all", "off"])
    parser.add_argument("--sockets", type=int, default=10_000)
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--no-peers", action="store_true", help="leave boardgame.io out")
    args = parser.parse_args()
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    if args.only in (None, "rolling"):
        with tempfile.TemporaryDirectory() as peers:
            if with_peers := not args.no_peers and shutil.which("npm"):
                install_peers(peers)
            await rolling(args, peers if with_peers else None)
    if args.only in (None, "idle"):
        await idle(args)
    if args.only in (None, "long"):
        await long(args)


uvloop.run(main())
