"""The moments of a past fight at which the odds could change. This loads no NumPy."""

from contextlib import suppress

from msgspec import Struct

from rollbook_protocol.entries import Entry
from rollbook_protocol.events import Rolled
from rollbook_protocol.refusal import Refusal
from rollbook_protocol.state import State
from rollbook_server.odds.fights.limits import MAX_STEPS
from rollbook_server.odds.fights.matchup import Matchup, as_it_stands


class Step(Struct, frozen=True):
    seq: int
    round: int
    matchup: Matchup
    # The entry of the roll that led here. 0 where no dice did.
    roll: int


class Steps:
    def __init__(self, started: int) -> None:
        self._started = started
        self._roll = 0
        self.steps: list[Step] = []

    def add(self, entry: Entry, before: State, after: State) -> None:
        fight = after.board.fight
        if after.board is before.board or fight is None or fight.started != self._started:
            return
        if any(isinstance(event, Rolled) for event in entry.events):
            self._roll = self._roll or entry.seq
        # Until both sides have arrived there is no fight to forecast.
        with suppress(Refusal):
            matchup = as_it_stands(after.board)
            if matchup.asking:
                # The roll's outcome comes with the answer.
                return
            self.steps.append(Step(entry.seq, fight.round, matchup, self._roll))
        self._roll = 0
        if len(self.steps) > MAX_STEPS:
            raise Refusal(
                "odds_too_large", f"The odds follow at most {MAX_STEPS} steps of a fight."
            )
