"""How large a forecast may be."""

from collections.abc import Iterable

from rollbook_protocol.refusal import Refusal

MAX_FIGHTERS = 100
MAX_POINTS = 500
MAX_POOL = 60
# A fight that is still on after this many rounds is a stalemate.
MAX_ROUNDS = 100
MAX_FIGHTS = 100_000_000
MAX_SEED = 2**53 - 1
# The most foes that a sweep counts up to.
MAX_SWEEP = 20
# About half a minute of one core.
MAX_WORK_AT_A_TABLE = 400_000_000
# The steps of a fight that a timeline follows.
MAX_STEPS = 500


def most_fights(sizes: Iterable[int]) -> int:
    """How many fights a server plays for each row of a study, with so many fighters in each."""
    # Each fighter acts, and each action looks over all of them.
    return MAX_WORK_AT_A_TABLE // sum(fighters * (fighters + 30) for fighters in sizes)


def check_work(sizes: Iterable[int], fights: int) -> None:
    if fights > (most := most_fights(sizes)):
        raise Refusal(
            "odds_too_large",
            f"A server plays at most {most:,} fights of this size. "
            "Ask for fewer, or use rollbook simulate.",
        )
