"""One against one, exactly: the chance of every state of the two, carried from round to round.

The chances are an array over one's body and hand, then the other's body and hand.
"""

from functools import cache
from itertools import product

import numpy as np

from rollbook_server.odds.distribution import Floats

from .bodies import Bodies, TooLarge
from .duellist import Duellist
from .endings import Endings
from .fighter import Fighter
from .limits import MAX_POOL, MAX_ROUNDS

# Past these, sampling is quicker: the side of a turn's matrix, and the products in a round.
_MAX_WIDTH = 330
_MAX_PRODUCTS = 1_500_000_000
# The fights that are still on when the sum stops.
_REST = 1e-13
_AHEAD = np.tri(MAX_POOL + 1, k=-1)
_LEVEL = np.eye(MAX_POOL + 1)


def duel(ours: Fighter, theirs: Fighter, one_die_at_least: bool) -> Endings:
    """Both must defend passively. Raises TooLarge."""
    mine = Bodies(ours, theirs, _MAX_WIDTH // len(theirs.hands))
    yours = Bodies(theirs, ours, _MAX_WIDTH // len(ours.hands))
    one, two = Duellist(mine, yours, one_die_at_least), Duellist(yours, mine, one_die_at_least)
    if _products(one, two) + _products(two, one) > _MAX_PRODUCTS:
        raise TooLarge
    chances = np.zeros((mine.count, one.hands, yours.count, two.hands))
    chances[0, 0, 0, 0] = 1
    both_stand = np.outer(mine.standing, yours.standing)[:, None, :, None]
    orders = cache(_orders)
    endings = Endings(2)
    for number in range(MAX_ROUNDS + 1):
        if number:
            before, chances = chances, np.zeros_like(chances)
            spending = product(mine.spend_ego(number == 1), yours.spend_ego(number == 1))
            for (ego, my_moves), (other_ego, your_moves) in spending:
                start = _swap(np.tensordot(my_moves, before, (0, 0)))
                start = _swap(np.tensordot(your_moves, start, (0, 0)))
                if not start.any():
                    continue
                first, second, level = orders(one, two, ego, other_ego)
                chances += _round(one, two, ego, other_ego, start, first, tied=False)
                chances += _round(one, two, ego, other_ego, start, level, tied=True)
                chances += _swap(_round(two, one, other_ego, ego, _swap(start), second, tied=False))
        is_last = number == MAX_ROUNDS or (chances * both_stand).sum() < _REST
        ended = (chances if number == MAX_ROUNDS else chances * ~both_stand).sum(axis=(1, 3))
        us, them = np.nonzero(ended)
        tracks = [[b.flesh[at], b.trauma[at], b.ego[at]] for b, at in ((mine, us), (yours, them))]
        endings.add(number, 1, np.array(tracks).swapaxes(0, 1), ended[us, them])
        if is_last:
            break
        chances *= both_stand
    return endings


def _products(one: Duellist, two: Duellist) -> int:
    rows = one.bodies.count * two.hands * two.most_actions * len(two.bodies.weaknesses)
    return rows * one.most_actions * one.width**2


def _swap(chances: Floats) -> Floats:
    return chances.transpose(2, 3, 0, 1)


def _orders(one: Duellist, two: Duellist, ego: int, other_ego: int) -> tuple[Floats, ...]:
    """The chances that one is first, that two is, and that they tie.

    Each is by the leader's weakness, the follower's actions, the leader's, the follower's weakness.
    """
    ours, theirs = one.initiative(ego), two.initiative(other_ego)
    cases = ((ours, _AHEAD, theirs), (theirs, _AHEAD, ours), (ours, _LEVEL, theirs))
    return tuple(
        np.tensordot(leader, order @ follower, (1, 1)).transpose(0, 3, 1, 2)
        for leader, order, follower in cases
    )


def _round(
    leader: Duellist,
    follower: Duellist,
    ego: int,
    other_ego: int,
    start: Floats,
    order: Floats,
    tied: bool,
) -> Floats:
    """The leader's turn, then the follower's.

    In a tie the follower acts as it was before it was hit, so its old weakness is carried along.
    """
    bodies, hands, other_bodies, other_hands = start.shape
    weakness, actions = follower.bodies.weakness, follower.most_actions
    was = np.eye(weakness.max() + 1)[:, weakness] if tied else np.ones((1, other_bodies))
    # By: the leader's body, the old weakness, the follower's hand and actions; then the leader's
    # actions and hand, and the follower's body.
    half = np.zeros((bodies, len(was), other_hands, actions, hands, other_bodies))
    laid_out = start.transpose(0, 3, 1, 2)[:, None, :, None, None]
    for own, group in leader.groups:
        weights = was[:, None, None, None, None] * order[own][..., None, weakness]
        turns = leader.turns(own, ego, tied)
        done = (laid_out[group] * weights).reshape(-1, len(turns)) @ turns
        half[group] = done.reshape(len(group), *half.shape[1:])
    # By: the old weakness, the follower's body, the leader's hand; then the follower's actions
    # and hand, and the leader's body.
    half = half.transpose(1, 5, 4, 3, 2, 0)
    end = np.zeros((other_bodies, hands, other_hands, bodies))
    if not tied:
        fallen = ~follower.bodies.standing
        end[fallen] = half[0, fallen].sum(axis=2)
    for own, group in follower.groups:
        turns = follower.turns(own, other_ego, tied)
        done = (half[own] if tied else half[0, group]).reshape(-1, len(turns)) @ turns
        end[slice(None) if tied else group] += done.reshape(-1, *end.shape[1:])
    return end.transpose(3, 1, 0, 2)
