"""How large a forecast may be."""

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
# A server's work is counted in fighters, times fights, times the rows of a study.
MAX_WORK_AT_A_TABLE = 10_000_000
# The steps of a fight that a timeline follows.
MAX_STEPS = 500


def check_work(fighters: int, fights: int) -> None:
    """`fighters` counts those of every row of a study."""
    if fighters * fights > MAX_WORK_AT_A_TABLE:
        raise Refusal(
            "odds_too_large",
            f"A server plays at most {MAX_WORK_AT_A_TABLE // fighters:,} fights of this size. "
            "Ask for fewer, or use rollbook simulate.",
        )
