"""Samples fights in batches. A batch's dice follow from the seed and its number alone."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from multiprocessing import get_context, parent_process

import numpy as np

from rollbook_server.odds.fights.endings import Endings
from rollbook_server.odds.fights.fighter import fighters_of
from rollbook_server.odds.fights.matchup import Matchup
from rollbook_server.odds.fights.melee import play
from rollbook_server.odds.fights.tables import Tables
from rollbook_server.rules.degenesis.house import read_house

# Fighters times fights in a batch, which is what memory depends on. A seed's results do too.
_BATCH = 100_000
# Fewer batches are done before other processes could start.
_WORTH_SHARING = 12


@dataclass(frozen=True)
class Run:
    """How to sample, where a fight is sampled."""

    fights: int
    seed: int
    # Sample even where the odds could be exact.
    always: bool = False
    jobs: int = 1
    # Told the fights played so far. It answers whether to go on.
    progress: Callable[[int], bool] = lambda played: True


def sample(matchup: Matchup, run: Run) -> Endings:
    endings = Endings(len(matchup.everyone))
    with closing(_batches(matchup, run)) as batches:
        for batch in batches:
            endings.join(batch)
            if not run.progress(int(endings.results.sum())):
                break
    return endings


def _batches(matchup: Matchup, run: Run) -> Generator[Endings, None, None]:
    size = _BATCH // len(matchup.everyone)
    starts = range(0, run.fights, size)
    jobs = ((run.seed, n, min(size, run.fights - start)) for n, start in enumerate(starts))
    # Made here even for other processes, so that a refusal comes from this one.
    player = _Player(matchup)
    if run.jobs == 1 or len(starts) < _WORTH_SHARING:
        yield from (player.play(*job) for job in jobs)
        return
    workers = min(run.jobs, len(starts) // 4)
    with ProcessPoolExecutor(workers, get_context("spawn"), _settle_in, (matchup,)) as pool:
        waiting: deque[Future[Endings]] = deque()
        for job in jobs:
            waiting.append(pool.submit(_play, *job))
            if len(waiting) > workers:
                yield waiting.popleft().result()
        yield from (batch.result() for batch in waiting)


class _Player:
    def __init__(self, matchup: Matchup) -> None:
        self._matchup = matchup
        self._tables = Tables(fighters_of(matchup), read_house(matchup.house).one_die_at_least)

    def play(self, seed: int, batch: int, fights: int) -> Endings:
        return play(self._matchup, self._tables, fights, np.random.default_rng([batch, seed]))


_player: _Player


def _settle_in(matchup: Matchup) -> None:
    global _player
    # Ctrl-C is for the first process, which then stops handing out batches.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _player = _Player(matchup)
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _play(seed: int, batch: int, fights: int) -> Endings:
    return _player.play(seed, batch, fights)
