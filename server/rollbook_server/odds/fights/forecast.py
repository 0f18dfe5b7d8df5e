"""The odds of a fight, by whichever method fits it."""

from math import sqrt

import numpy as np

from rollbook_protocol.refusal import Refusal
from rollbook_server.odds.answers import Fate, Forecast
from rollbook_server.odds.fights.bodies import TooLarge
from rollbook_server.odds.fights.duel import duel
from rollbook_server.odds.fights.endings import DRAW, LOSE, STALEMATE, WIN, Endings
from rollbook_server.odds.fights.fighter import TRACKS, Fighter, fighters_of, left_out
from rollbook_server.odds.fights.limits import MAX_FIGHTS, MAX_SEED
from rollbook_server.odds.fights.matchup import Matchup
from rollbook_server.odds.fights.sampling import Run, sample
from rollbook_server.rules.degenesis.house import read_house

_Z_95 = 1.959964


def forecast(matchup: Matchup, run: Run) -> Forecast:
    if not 1 <= run.fights <= MAX_FIGHTS:
        raise Refusal("odds_too_large", f"The odds play from 1 to {MAX_FIGHTS:,} fights.")
    if not 0 <= run.seed <= MAX_SEED:
        raise Refusal("bad_number", f"A seed is a whole number from 0 to {MAX_SEED:,}.")
    fighters = fighters_of(matchup)
    why = "that was asked for" if run.always else _why_not_exact(matchup, fighters)
    if not why:
        try:
            endings = duel(fighters[0], fighters[1], read_house(matchup.house).one_die_at_least)
        except TooLarge:
            why = "the exact form would be too large"
    if why:
        endings = sample(matchup, run)
    return _summary(matchup, fighters, endings, why, run.seed)


def _why_not_exact(matchup: Matchup, fighters: list[Fighter]) -> str:
    if len(fighters) > 2:
        return "it is a group fight"
    if matchup.is_under_way:
        return "the round is under way"
    if any(hand.guards != (None, None) for fighter in fighters for hand in fighter.hands):
        return "active defence makes the exact form too large"
    for fighter in fighters:
        spares = list(dict.fromkeys(swing.blow.weapon for swing in fighter.swings))[1:]
        if any(weapon.quality("terrifying") for weapon in spares):
            return "a Terrifying spare weapon makes the exact form too large"
    return ""


def _summary(
    matchup: Matchup, fighters: list[Fighter], endings: Endings, why: str, seed: int
) -> Forecast:
    whole = float(endings.results.sum())
    results = (endings.results / whole).tolist()
    ended = endings.rounds / max(endings.rounds.sum(), 1e-300)
    fates = (
        Fate(
            combatant.name,
            "party" if who < len(matchup.party) else "foes",
            dies=min(1.0, float(endings.dead[who] / whole)),
            falls=min(1.0, float(endings.fallen[who] / whole)),
            left=dict(zip(TRACKS, (endings.left[:, who] / whole).tolist(), strict=True)),
            max=dict(zip(TRACKS, fighters[who].full, strict=True)),
        )
        for who, combatant in enumerate(matchup.everyone)
    )
    return Forecast(
        method="sampled" if why else "exact",
        why=why,
        win=results[WIN],
        lose=results[LOSE],
        draw=results[DRAW],
        stalemate=results[STALEMATE],
        margin=max(_margin(share, whole) for share in results) if why else 0.0,
        fights=int(whole) if why else 0,
        seed=seed if why else None,
        rounds=float((ended * np.arange(len(ended))).sum()),
        ends_in=tuple(np.trim_zeros(ended[1:].round(9), "b").tolist()),
        fighters=tuple(fates),
        left_out=left_out(matchup, fighters),
    )


def _margin(share: float, fights: float) -> float:
    """To the far end of Wilson's interval, which stays honest near 0 and 1."""
    pull = _Z_95**2 / fights
    middle = (share + pull / 2) / (1 + pull)
    half = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return abs(middle - share) + half
