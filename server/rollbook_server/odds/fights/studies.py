"""Plays the variants of a study, and the steps of a past fight."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import hypot

from rollbook_server.odds.answers import Forecast, Point, Row, Study, Timeline, Turning
from rollbook_server.odds.fights.forecast import forecast
from rollbook_server.odds.fights.matchup import Matchup
from rollbook_server.odds.fights.sampling import Run
from rollbook_server.odds.fights.steps import Step
from rollbook_server.odds.fights.variants import Variants

# Exact forecasts of the same fight differ by no more than this.
_NO_CHANGE = 1e-10


def study(variants: Variants, run: Run) -> Study:
    """Every variant gets the same seed. `run.progress` hears of all their fights together."""
    forecasts = _forecasts(variants.matchups, run)
    base = forecasts[0] if variants.base else None
    rows = [
        _row(label, odds, base)
        for (label, _), odds in zip(variants.rows, forecasts[bool(base) :], strict=False)
    ]
    notes, idle = [], list(variants.idle)
    if variants.ranked:
        idle += [row.label for row in rows if abs(row.change or 0) < _NO_CHANGE]
        rows = [row for row in rows if row.label not in idle]
        rows.sort(key=lambda row: -variants.ranked * round(row.change or 0, 10))
    if idle:
        notes.append(f"No effect: {', '.join(label.removesuffix(' +1') for label in idle)}.")
    if base and (noise := max((hypot(base.margin, row.margin) for row in rows), default=0)):
        notes.append(f"A change of less than {noise:.1%} may be the luck of the sample.")
    return Study(variants.title, base, tuple(rows), tuple(notes), _left_out(forecasts))


def _row(label: str, odds: Forecast, base: Forecast | None) -> Row:
    change = odds.win - base.win if base else None
    return Row(label, odds.method, odds.win, odds.lose, odds.draw, odds.margin, odds.rounds, change)


def timeline(steps: Sequence[Step], run: Run) -> Timeline:
    forecasts = _forecasts([step.matchup for step in steps], run)
    points = tuple(
        Point(step.seq, step.round, odds.win, odds.margin)
        for step, odds in zip(steps, forecasts, strict=True)
    )
    swings = [
        Turning(step.roll, after.win - before.win)
        for step, (before, after) in zip(steps[1:], pairwise(points), strict=True)
        if step.roll
        and abs(after.win - before.win) > hypot(before.margin, after.margin) + _NO_CHANGE
    ]
    won = bool(points) and points[-1].win >= 0.5
    turning = max(
        (swing for swing in swings if (swing.change > 0) == won),
        key=lambda swing: abs(swing.change),
        default=None,
    )
    return Timeline(points, turning, _left_out(forecasts))


def _forecasts(matchups: Sequence[Matchup], run: Run) -> list[Forecast]:
    """Fewer of them where the run is stopped."""
    forecasts: list[Forecast] = []

    def progress(played: int) -> bool:
        return run.progress(len(forecasts) * run.fights + played)

    for matchup in matchups:
        forecasts.append(forecast(matchup, replace(run, progress=progress)))
        if not progress(0):
            break
    return forecasts


def _left_out(forecasts: list[Forecast]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(note for odds in forecasts for note in odds.left_out))
