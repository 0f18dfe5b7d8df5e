"""How strongly dice speak against being fair.

Each figure is a likelihood ratio: how much better a spread of crooked dice explains the faces
than a fair die does. For a fair die its mean is 1, so it passes 1/p with a chance of at most p.
That holds for any number of dice, however few, and for a player who looks after every roll,
neither of which is true of a chi-squared test. All figures are natural logarithms.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import exp, expm1, lgamma, log, sqrt

# How many imagined fair throws of each face a crooked die starts from: from gross to slight.
_STUBBORNNESS = (1, 10, 100, 1000)
# How hard a crooked die leans to its high or its low faces.
_LEANS = tuple(sign * 2.0**power for sign in (1, -1) for power in range(-4, 3))


def against_faces(counts: Sequence[int], chances: Sequence[float]) -> float:
    """Evidence that some faces are favoured: any mix of them, or one alone."""
    total = sum(counts)
    one_alone = (
        _uneven((count, total - count), (chance, 1 - chance), len(counts))
        for count, chance in zip(counts, chances, strict=True)
    )
    return _mean([_uneven(counts, chances, len(counts)), _mean(one_alone)])


def against_height(height: float, dice: Mapping[int, int]) -> float:
    """Evidence that dice run high or low.

    `height` is the sum of all faces, each scaled from 0 to 1. `dice` counts them by their sides.
    """
    return _mean(
        lean * height - sum(count * _tilt(lean, sides) for sides, count in dice.items())
        for lean in _LEANS
    )


def usual_range(dice: int, chance: float) -> tuple[int, int]:
    """Where the count of a face lands at least 19 times in 20."""
    reach = 6 * sqrt(dice * chance * (1 - chance)) + 6
    first = max(0, int(dice * chance - reach))
    low, below = first, 0.0
    for count in range(first, dice + 1):
        ways = lgamma(dice + 1) - lgamma(count + 1) - lgamma(dice - count + 1)
        below += exp(ways + count * log(chance) + (dice - count) * log(1 - chance))
        if below <= 0.025:
            low = count + 1
        if below >= 0.975:
            return low, count
    return low, dice


def _uneven(counts: Sequence[int], chances: Sequence[float], faces: int) -> float:
    def dirichlet(weight: int) -> float:
        ratio = lgamma(weight) - lgamma(weight + sum(counts))
        for count, chance in zip(counts, chances, strict=True):
            ratio += lgamma(weight * chance + count) - lgamma(weight * chance) - count * log(chance)
        return ratio

    return _mean(dirichlet(throws * faces) for throws in _STUBBORNNESS)


def _tilt(lean: float, sides: int) -> float:
    """The logarithm of a fair die's mean of exp(lean * scaled face): a geometric series."""
    step = lean / (sides - 1)
    return log(expm1(step * sides) / expm1(step) / sides)


def _mean(logarithms: Iterable[float]) -> float:
    values = list(logarithms)
    top = max(values)
    return top + log(sum(exp(value - top) for value in values) / len(values))
