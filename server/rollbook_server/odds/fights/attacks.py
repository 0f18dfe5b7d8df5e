"""One attack in each of many fights, in the order in which the table plays it."""

import numpy as np

from rollbook_server.odds.distribution import Ints
from rollbook_server.odds.fights.field import Field
from rollbook_server.odds.fights.fighter import STEADY, UNTESTED
from rollbook_server.odds.fights.tables import NO_GUARD
from rollbook_server.odds.tallies import TRIGGERS


def attack(
    field: Field,
    attackers: Ints,
    targets: Ints,
    more_dice: Ints | int,
    chance: np.random.Generator,
    is_counter: bool = False,
) -> Ints:
    """Both are places. Gives which of the attacks, by index, earned a further one."""
    tables = field.tables
    hand, whom = field.hand.take(attackers), targets // field.fights
    swing = tables.swing.take(hand)
    sizes = tables.dice.take(swing) + field.dice.take(attackers) + more_dice
    falls, successes = tables.roll(sizes, chance)
    beats = tables.hits[whom, successes]
    strain = tables.strains[swing, beats.view(np.int8), falls]
    field.hand.put(attackers, tables.then[hand, strain])
    if tables.terror.any():
        _terrify(field, targets, swing, chance)

    if tables.defends and not is_counter:
        guard = tables.guards[field.hand.take(targets), tables.shoots.take(swing)]
        met = np.flatnonzero(beats & (guard != NO_GUARD) & (field.actions.take(targets) > 0))
        defenders = targets[met]
        sizes = guard[met] + field.dice.take(defenders) + field.spend_action(defenders)
        own_falls, own_successes = tables.roll(sizes, chance)
        contest = successes[met], own_successes, TRIGGERS.take(own_falls)
        beats[met] = ~tables.holds[contest]
        in_hand = tables.swing.take(field.hand.take(defenders))
        close = (in_hand >= 0) & (tables.shoots[in_hand] + tables.shoots[swing[met]] == 0)
        if len(back := met[tables.counters[contest] & close]):
            attack(field, targets[back], attackers[back], 0, chance, is_counter=True)

    hits = np.flatnonzero(beats)
    swing, triggers = swing[hits], TRIGGERS.take(falls[hits])
    taken = field.taken.take(attackers[hits])
    points = tables.damage(swing, whom[hits], taken, triggers, chance)
    field.harm(targets[hits], tables.track.take(swing), points)
    smooth = hits[triggers >= tables.smooth.take(swing)]
    return np.asarray(smooth[tables.runs_on[hand[smooth], strain[smooth]]])


def _terrify(field: Field, targets: Ints, swing: Ints, chance: np.random.Generator) -> None:
    tables = field.tables
    first = (tables.terror.take(swing) > 0) & (field.nerve.take(targets) == UNTESTED)
    tested = targets[first]
    field.nerve.put(tested, STEADY)
    field.frighten(tested[~tables.steadies[swing[first], mental_defence(field, tested, chance)]])


def mental_defence(field: Field, places: Ints, chance: np.random.Generator) -> Ints:
    sizes = field.tables.mental_defence.take(places // field.fights) + field.dice.take(places)
    return field.tables.roll(sizes, chance)[1]
