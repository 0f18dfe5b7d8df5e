"""What the odds answer, as the command line and the page get it. This loads no NumPy."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import fsum
from typing import Any, Literal, TypeVar

from msgspec import Struct

Method = Literal["exact", "sampled"]
Result = TypeVar("Result", bound=int | tuple[Any, ...])


def summed(pairs: Iterable[tuple[Result, float]]) -> dict[Result, float]:
    """The chance of each result, in rising order."""
    shares = defaultdict(list)
    for result, chance in pairs:
        shares[result].append(chance)
    return {result: min(1.0, fsum(shares[result])) for result in sorted(shares)}


def chance_of(chances: dict[Result, float], holds: Callable[[Result], bool]) -> float:
    return min(1.0, fsum(chance for result, chance in chances.items() if holds(result)))


def mean_of(chances: dict[int, float]) -> float:
    return fsum(value * chance for value, chance in chances.items())


class Figure(Struct, frozen=True):
    label: str
    chance: float


class RollOdds(Struct, frozen=True, kw_only=True):
    """The exact odds of one line."""

    reading: str
    # The chance to succeed or to hit. None where the line sets no target.
    success: float | None = None
    # What `mean` and `distribution` count.
    measure: Literal["total", "successes", "quality", "damage"]
    mean: float
    distribution: dict[int, float]
    # Each key of `distribution` stands for so many values, from itself upwards.
    bin: int = 1
    # Of a Degenesis pool: the chance of each number of Triggers that count.
    triggers: dict[int, float] | None = None
    figures: tuple[Figure, ...] = ()
    notes: tuple[str, ...] = ()

    def binned(self, most: int) -> tuple[dict[int, float], int]:
        """The distribution in at most so many bars, and how many values each holds."""
        if len(self.distribution) <= most:
            return self.distribution, 1
        # Tails that no chart could show are gathered into its first and last bar.
        faint = max(self.distribution.values()) / 500
        seen = [value for value, chance in self.distribution.items() if chance > faint]
        low, high = seen[0], seen[-1]
        width = -(-(high - low + 1) // most)
        bars = dict.fromkeys(range(low, high + 1, width), 0.0)
        for value, chance in self.distribution.items():
            bars[low + (min(max(value, low), high) - low) // width * width] += chance
        return bars, width


class Fate(Struct, frozen=True):
    """How a fight ends for one of its fighters."""

    name: str
    side: Literal["party", "foes"]
    dies: float
    # Dies or faints.
    falls: float
    # The mean points left on each track, and the track's size.
    left: dict[str, float]
    max: dict[str, int]


class Forecast(Struct, frozen=True, kw_only=True):
    """The odds of a fight. `win` is the party's."""

    method: Method
    # Why it was sampled.
    why: str = ""
    win: float
    lose: float
    # Both sides fall at once.
    draw: float
    # Both sides still stand after the last round that is played.
    stalemate: float
    # Each of those four is within this of the truth, 19 times in 20.
    margin: float = 0
    fights: int = 0
    seed: int | None = None
    # Of the fights that end: the mean length, and the chance to end in each round.
    rounds: float
    ends_in: tuple[float, ...]
    fighters: tuple[Fate, ...]
    left_out: tuple[str, ...] = ()


class Row(Struct, frozen=True):
    label: str
    method: Method
    win: float
    lose: float
    draw: float
    margin: float
    rounds: float
    # In `win`, against the study's base.
    change: float | None = None


class Study(Struct, frozen=True):
    """Several fights side by side."""

    title: str
    base: Forecast | None
    rows: tuple[Row, ...]
    notes: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


class Point(Struct, frozen=True):
    seq: int
    round: int
    win: float
    margin: float


class Turning(Struct, frozen=True):
    seq: int
    change: float


class Timeline(Struct, frozen=True):
    """The party's chance to win after each step of a past fight."""

    points: tuple[Point, ...]
    turning: Turning | None
    left_out: tuple[str, ...] = ()


Answer = RollOdds | Forecast | Study | Timeline
