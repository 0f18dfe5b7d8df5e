"""Exact odds of notation, beside icepool. Each side starts cold: no cache helps either."""

import time
from functools import partial

from icepool import Die

from rollbook_server.notation import parse
from rollbook_server.notation.parser import _parse
from rollbook_server.odds.expressions import distribution_of


def d(sides):
    # Not icepool.d, whose dice are shared and remember their sums.
    return Die(range(1, sides + 1))


LINES = {
    "1d20+5": lambda: d(20) + 5,
    "2d6": lambda: 2 @ d(6),
    "1d20+5>=15": lambda: d(20) + 5 >= 15,
    "4dF": lambda: 4 @ Die([-1, 0, 1]),
    "2d20kh1": lambda: d(20).highest(2, 1),
    "4d6dl1": lambda: d(6).highest(4, 3),
    "2d6ro<=2+3": lambda: 2 @ d(6).reroll([1, 2], depth=1) + 3,
    "12d6cs>=4": lambda: 12 @ (d(6) >= 4),
    "3d6!": lambda: 3 @ d(6).explode(depth=20),
    "5d10!kh3": lambda: d(10).explode_to_pool(5, depth=16).highest(3).sum(),
    "8d6/2": lambda: 8 @ d(6) // 2,
    "d20*d20": lambda: d(20) * d(20),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "100d6": lambda: 100 @ d(6),
    "30d100": lambda: 30 @ d(100),
}


def ours(line):
    _parse.cache_clear()
    return distribution_of(parse(line)).mean


def theirs(line):
    return float(LINES[line]().mean())


def best_seconds(work):
    """The least CPU time of the runs that fit in a quarter of a second."""
    times = []
    while sum(times) < 0.25 or len(times) < 2:
        started = time.thread_time()
        work()
        times.append(time.thread_time() - started)
    return min(times)


def main():
    print(f"{'line':14}{'rollbook ms':>12}{'icepool ms':>12}{'times as fast':>15}")
    for line in LINES:
        assert abs(ours(line) - theirs(line)) < 1e-9, line
        mine, peer = (best_seconds(partial(side, line)) for side in (ours, theirs))
        print(f"{line:14}{mine * 1e3:12.3f}{peer * 1e3:12.3f}{peer / mine:15.1f}")


if __name__ == "__main__":
    main()
