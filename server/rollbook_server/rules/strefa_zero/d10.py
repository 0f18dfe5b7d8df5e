"""The arithmetic of a test: one d10, at or under the base."""

from collections.abc import Callable
from typing import NamedTuple

SIDES = 10
CRITICAL_FACES = (1, 10)


class Result(NamedTuple):
    """Success stands apart from quality: a 10 fails even where the quality stays positive."""

    success: bool
    quality: int
    critical: bool


def judge(base: int, face: int, extra: int = 0) -> Result:
    """`extra` is the second die of a critical, on which a 10 counts as zero."""
    if face == 1:
        return Result(True, base - face + extra % SIDES, True)
    if face == SIDES:
        return Result(False, base - face - extra % SIDES, True)
    return Result(face <= base, base - face, False)


def roll_test(base: int, draw: Callable[[int], int]) -> Result:
    face = draw(SIDES)
    return judge(base, face, draw(SIDES) if face in CRITICAL_FACES else 0)


def compare(one: Result, other: Result) -> int:
    """1 if `one` wins, -1 if `other` does, 0 for a tie. Success counts first, then quality."""
    mine, theirs = (one.success, one.quality), (other.success, other.quality)
    return (mine > theirs) - (mine < theirs)
